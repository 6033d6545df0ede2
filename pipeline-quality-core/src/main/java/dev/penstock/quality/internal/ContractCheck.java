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
import dev.penstock.runtime.internal.check.ContractReport;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.model.quality.CsvLayout;
import dev.penstock.runtime.spi.quality.CheckReport;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.quality.OutputCheck;
import dev.penstock.runtime.spi.quality.SealedOutput;
import dev.penstock.runtime.spi.quality.SealedPart;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Checks a sealed output against its contract. */
public final class ContractCheck implements OutputCheck {
  private final String file;
  private final LoadedContract contract;
  private final ContractTable table;

  /**
   * Loads the contract of an asset, without the custom rules that are checked {@code elsewhere}.
   *
   * @throws PipelineException listing every mistake with its line
   */
  public ContractCheck(String asset, ContractText text, List<String> elsewhere) {
    file = text.name();
    contract = OdcsLoader.load(text);
    table = contract.rulesFor(asset, file, elsewhere);
  }

  @Override
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(contract.warnings());
    for (TableRule rule : table.rules()) {
      if (rule.constraint() instanceof RuleCondition.OtherEngine foreign) {
        warnings.add(
            "%s line %s: the rule is for %s, so its result will be ERROR unless the output lists that engine under checked_elsewhere"
                .formatted(file, rule.line(), foreign.engine()));
      }
    }
    return warnings;
  }

  @Override
  public List<CheckReport> check(SealedOutput output) throws InterruptedException {
    Optional<DataFile.FileFormat> format = output.format().map(DataFile.FileFormat::parse);
    TextFiles text = TextFiles.of(output.nullValues(), output.encoding());
    List<Map<String, CsvLayout>> layouts = new ArrayList<>();
    List<ContractEvaluator.DataPart> parts = new ArrayList<>();
    for (SealedPart part : output.parts()) {
      Map<String, CsvLayout> found = new TreeMap<>();
      layouts.add(found);
      TextFiles recording = new TextFiles(text.nulls(), text.encoding(), found::put);
      parts.add(
          new ContractEvaluator.DataPart(
              () -> open(part.location(), format, recording), context(output, part)));
    }
    List<DataLocation> own = output.parts().stream().map(SealedPart::location).toList();
    List<ContractReport> reports =
        new ContractEvaluator(
                table,
                key -> key.own() ? joined(own, format, text) : related(output, key.targetNames()),
                rows -> {})
            .run(parts);
    return IntStream.range(0, reports.size())
        .<CheckReport>mapToObj(i -> reports.get(i).withLayouts(layouts.get(i)))
        .toList();
  }

  /** As {@link #check(SealedOutput)}, with an engine that finds all the data by itself. */
  public List<CheckReport> check(SealedOutput output, ContractEvaluator.OutputEngine engine)
      throws InterruptedException {
    List<RuleContext> parts = output.parts().stream().map(part -> context(output, part)).toList();
    return List.copyOf(
        new ContractEvaluator(table, key -> Optional.empty(), rows -> {}).run(parts, engine));
  }

  private static RuleContext context(SealedOutput output, SealedPart part) {
    Optional<PartitionSpan> span =
        part.partition().map(it -> PartitionSpan.of(it, part.interval(), output.zone()));
    Instant end =
        span.map(PartitionSpan::interval)
            .or(part::interval)
            .map(Interval::end)
            .orElseGet(Instant::now);
    return new RuleContext(
        span,
        !(part.location() instanceof DataLocation.JdbcTable),
        end,
        output.zone(),
        output.isSensitive(),
        output.run()::total,
        Optional.of(output.run()));
  }

  private static Optional<RowSource> related(SealedOutput output, List<String> names) {
    TextFiles text = TextFiles.of(output.nullValues(), output.run().relatedEncoding(names));
    return joined(output.run().related(names), Optional.empty(), text);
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

  private static MeasurableData open(
      DataLocation place, Optional<DataFile.FileFormat> format, TextFiles text)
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
