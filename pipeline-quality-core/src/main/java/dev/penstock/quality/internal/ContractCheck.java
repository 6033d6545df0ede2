package dev.penstock.quality.internal;

import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.files.TextFiles;
import dev.penstock.quality.internal.judge.RuleContext;
import dev.penstock.quality.internal.measure.MeasurableData;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.LoadedContract;
import dev.penstock.quality.internal.model.PartitionSpan;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.sql.FileData;
import dev.penstock.quality.internal.sql.TableData;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.check.DefaultSealedOutput;
import dev.penstock.runtime.internal.model.quality.CsvLayout;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.quality.OutputCheck;
import dev.penstock.runtime.spi.quality.RunFacts;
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
    ContractText contract = output.contract().orElseThrow();
    LoadedContract schema = OdcsLoader.load(contract);
    List<String> warnings = new ArrayList<>(schema.warnings());
    for (TableRule rule : rulesFor(output, schema).rules()) {
      if (rule.constraint() instanceof RuleCondition.OtherEngine foreign) {
        warnings.add(
            "%s line %s: the rule is for %s, so its result will be ERROR unless the output lists that engine under checked_elsewhere"
                .formatted(contract.name(), rule.line(), foreign.engine()));
      }
    }
    return warnings;
  }

  @Override
  public List<ContractReport> check(DefaultSealedOutput output) throws InterruptedException {
    OutputSpec spec = output.spec();
    RunFacts run = output.surroundings();
    Optional<DataFile.FileFormat> format = spec.format().map(DataFile.FileFormat::parse);
    TextFiles text = TextFiles.of(spec.nullValues(), spec.encoding());
    List<Map<String, CsvLayout>> layouts = new ArrayList<>();
    List<ContractEvaluator.DataPart> parts = new ArrayList<>();
    for (DefaultSealedOutput.OutputPart part : output.parts()) {
      Map<String, CsvLayout> found = new TreeMap<>();
      layouts.add(found);
      TextFiles recording = new TextFiles(text.nulls(), text.encoding(), found::put);
      parts.add(
          new ContractEvaluator.DataPart(() -> open(part.place(), format, recording), setting(output, part)));
    }
    List<DataLocation> own = output.parts().stream().map(DefaultSealedOutput.OutputPart::place).toList();
    List<ContractReport> reports =
        new ContractEvaluator(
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
  public List<ContractReport> check(DefaultSealedOutput output, ContractEvaluator.OutputEngine engine)
      throws InterruptedException {
    return new ContractEvaluator(rulesFor(output.spec()), key -> Optional.empty(), rows -> {})
        .run(output.parts().stream().map(part -> setting(output, part)).toList(), engine);
  }

  private static RuleContext setting(DefaultSealedOutput output, DefaultSealedOutput.OutputPart part) {
    Optional<PartitionSpan> span =
        part.partition().map(it -> PartitionSpan.of(it, part.interval(), output.zone()));
    Instant end =
        span.map(PartitionSpan::interval)
            .or(part::interval)
            .map(Interval::end)
            .orElseGet(Instant::now);
    return new RuleContext(
        span,
        !(part.place() instanceof DataLocation.JdbcTable),
        end,
        output.zone(),
        output.sensitive(),
        output.surroundings()::total,
        Optional.of(output.surroundings()));
  }

  private static ContractTable rulesFor(OutputSpec output) {
    return rulesFor(output, OdcsLoader.load(output.contract().orElseThrow()));
  }

  static ContractTable rulesFor(OutputSpec output, LoadedContract schema) {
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
                !(rule.constraint() instanceof RuleCondition.OtherEngine foreign
                    && output.checkedElsewhere().stream()
                        .anyMatch(foreign.engine()::equalsIgnoreCase)));
  }

  private static Optional<RowSource> joined(
      List<DataLocation> places, Optional<DataFile.FileFormat> format, TextFiles text) {
    return places.isEmpty()
        ? Optional.empty()
        : Optional.of(
            batch -> {
              for (DataLocation place : places) {
                open(place, format, text).read(batch);
              }
            });
  }

  private static MeasurableData open(DataLocation place, Optional<DataFile.FileFormat> format, TextFiles text)
      throws UnreadableDataException {
    if (place instanceof DataLocation.JdbcTable table) {
      return new TableData(table);
    }
    if (!(place instanceof DataLocation.LocalFiles || place instanceof DataLocation.LocalPath)) {
      throw new UnreadableDataException(
          "that data can be read only by Spark; write the output with SparkAssets");
    }
    return new FileData(
        place instanceof DataLocation.LocalFiles files
            ? DataFile.among(files.directory(), files.files(), format)
            : DataFile.at(((DataLocation.LocalPath) place).path(), format),
        text);
  }
}
