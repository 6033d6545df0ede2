package dev.penstock.quality.internal;

import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.files.TextFiles;
import dev.penstock.quality.internal.judge.Setting;
import dev.penstock.quality.internal.measure.Dataset;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.PartitionSpan;
import dev.penstock.quality.internal.model.Schema;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.sql.FileData;
import dev.penstock.quality.internal.sql.TableData;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.check.Contract;
import dev.penstock.runtime.internal.check.OutputCheck;
import dev.penstock.runtime.internal.check.Place;
import dev.penstock.runtime.internal.check.SealedOutput;
import dev.penstock.runtime.internal.check.Surroundings;
import dev.penstock.runtime.internal.model.quality.CsvLayout;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.view.LaunchReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Checks a run's sealed outputs against their contracts. It holds no state. */
public final class ContractCheck implements OutputCheck {
  @Override
  public List<String> validate(OutputSpec output) {
    Contract contract = output.contract().orElseThrow();
    Schema schema = OdcsLoader.load(contract);
    List<String> warnings = new ArrayList<>(schema.warnings());
    for (TableRule rule : rulesFor(output, schema).rules()) {
      if (rule.constraint() instanceof Constraint.Foreign foreign) {
        warnings.add(
            "%s line %s: the rule is for %s, so its result will be ERROR unless the output lists that engine under checked_elsewhere"
                .formatted(contract.name(), rule.line(), foreign.engine()));
      }
    }
    return warnings;
  }

  @Override
  public List<Report> check(SealedOutput output) throws InterruptedException {
    OutputSpec spec = output.spec();
    Surroundings run = output.surroundings();
    Optional<DataFile.Format> format = spec.format().map(DataFile.Format::parse);
    TextFiles text = TextFiles.of(spec.nullValues(), spec.encoding());
    List<Map<String, CsvLayout>> layouts = new ArrayList<>();
    List<Evaluation.Part> parts = new ArrayList<>();
    for (SealedOutput.Part part : output.parts()) {
      Map<String, CsvLayout> found = new TreeMap<>();
      layouts.add(found);
      TextFiles recording = new TextFiles(text.nulls(), text.encoding(), found::put);
      parts.add(
          new Evaluation.Part(() -> open(part.place(), format, recording), setting(output, part)));
    }
    List<Place> own = output.parts().stream().map(SealedOutput.Part::place).toList();
    List<Report> reports =
        new Evaluation(
                rulesFor(spec),
                key ->
                    key.own()
                        ? joined(own, format, text)
                        : joined(
                            run.related(key.targetNames()),
                            Optional.empty(),
                            TextFiles.of(
                                spec.nullValues(), run.relatedEncoding(key.targetNames()))),
                rows -> {})
            .run(parts);
    return IntStream.range(0, reports.size())
        .mapToObj(i -> reports.get(i).withLayouts(layouts.get(i)))
        .toList();
  }

  /** As {@link #check(SealedOutput)}, with an engine that finds all the data by itself. */
  public List<Report> check(SealedOutput output, Evaluation.Engine engine)
      throws InterruptedException {
    return new Evaluation(rulesFor(output.spec()), key -> Optional.empty(), rows -> {})
        .run(output.parts().stream().map(part -> setting(output, part)).toList(), engine);
  }

  private static Setting setting(SealedOutput output, SealedOutput.Part part) {
    Optional<PartitionSpan> span =
        part.partition().map(it -> PartitionSpan.of(it, part.interval(), output.zone()));
    Instant end =
        span.map(PartitionSpan::interval)
            .or(part::interval)
            .map(Interval::end)
            .orElseGet(Instant::now);
    return new Setting(
        span,
        !(part.place() instanceof Place.Table),
        end,
        output.zone(),
        output.sensitive(),
        output.surroundings()::total,
        Optional.of(output.surroundings()));
  }

  private static Table rulesFor(OutputSpec output) {
    return rulesFor(output, OdcsLoader.load(output.contract().orElseThrow()));
  }

  static Table rulesFor(OutputSpec output, Schema schema) {
    return schema
        .tableFor(BackfillIsolation.declared(output.asset()))
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot check %s: %s has the schema objects %s. Name exactly one of them like the asset."
                        .formatted(
                            output.asset(),
                            output.contract().orElseThrow().name(),
                            schema.names())))
        .keeping(
            rule ->
                !(rule.constraint() instanceof Constraint.Foreign foreign
                    && output.checkedElsewhere().stream()
                        .anyMatch(foreign.engine()::equalsIgnoreCase)));
  }

  private static Optional<RowSource> joined(
      List<Place> places, Optional<DataFile.Format> format, TextFiles text) {
    return places.isEmpty()
        ? Optional.empty()
        : Optional.of(
            batch -> {
              for (Place place : places) {
                open(place, format, text).read(batch);
              }
            });
  }

  private static Dataset open(Place place, Optional<DataFile.Format> format, TextFiles text)
      throws UnreadableDataException {
    if (place instanceof Place.Table table) {
      return new TableData(table);
    }
    if (!(place instanceof Place.Files || place instanceof Place.Location)) {
      throw new UnreadableDataException(
          "that data can be read only by Spark; write the output with SparkAssets");
    }
    return new FileData(
        place instanceof Place.Files files
            ? DataFile.among(files.directory(), files.files(), format)
            : DataFile.at(((Place.Location) place).path(), format),
        text);
  }
}
