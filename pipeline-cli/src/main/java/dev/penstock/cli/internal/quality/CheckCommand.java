package dev.penstock.cli.internal.quality;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.quality.Checker;
import dev.penstock.quality.Data;
import dev.penstock.quality.DataContract;
import dev.penstock.quality.QualityReport;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.view.RunViews;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Check a file against a contract, with no run and no store.")
public final class CheckCommand extends BaseCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "CONTRACT", description = "An ODCS contract.")
  private Path contractFile = Path.of("");

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "CSV, JSON Lines or Parquet, or a folder of such files.")
  private Path file = Path.of("");

  @Mixin private final DataFileOptions reading = new DataFileOptions();

  @Option(
      names = "--object",
      paramLabel = "NAME",
      description = "Which schema object to check, if there are several.")
  private Optional<String> object = Optional.empty();

  @Option(
      names = "--with",
      paramLabel = "OBJECT=FILE",
      description = "The data that a relationship points at.")
  private Map<String, Path> related = new LinkedHashMap<>();

  @Option(names = "--total", paramLabel = "NAME=NUMBER", description = "A control total.")
  private Map<String, BigDecimal> totals = new LinkedHashMap<>();

  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      description =
          "What freshness is measured against, such as 2026-07-04T06:00, in UTC unless it has an offset. Default: now.")
  private Optional<String> asOf = Optional.empty();

  @Option(names = "--skip", paramLabel = "ID", description = "Leave a rule out.")
  private List<String> skipped = new ArrayList<>();

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write the results as JUnit XML.")
  private Optional<Path> junit = Optional.empty();

  @Override
  public Integer call() throws IOException {
    DataContract contract = DataContract.load(contractFile);
    contract
        .warnings()
        .forEach(warning -> System.err.println("Warning: " + SafeText.line(warning)));
    Checker checker = contract.checker();
    Data data = reading.data(file);
    junit.ifPresent(this::requireNoInput);
    object.ifPresent(checker::object);
    asOf.ifPresent(
        time -> {
          ZoneId zone = TimeParser.offset(Stream.of(time)).orElse(ZoneOffset.UTC);
          checker.asOf(TimeParser.instant(time, zone).atZone(zone));
        });
    related.forEach((name, path) -> checker.related(name, reading.related(path)));
    totals.forEach(checker::controlTotal);
    skipped.forEach(checker::skip);
    QualityReport report;
    try (ReadProgress progress = new ReadProgress()) {
      report = checker.onProgress(progress).check(data);
    }
    print(
        new JsonObject()
            .with("status", report.status())
            .with("recordCount", report.recordCount())
            .with("checks", report.checks().stream().map(RunViews::check).toList()),
        text(report));
    if (junit.isPresent()) {
      JUnitXmlReport.write(report.checks(), file.toString(), junit.get());
    }
    return (report.status() == QualityStatus.FAILED ? ExitCode.BLOCKED : ExitCode.OK).value();
  }

  private void requireNoInput(Path target) {
    Stream<Path> inputs = Stream.concat(Stream.of(contractFile, file), related.values().stream());
    Path report = target.toAbsolutePath().normalize();
    if (inputs.anyMatch(input -> input.toAbsolutePath().normalize().equals(report))) {
      throw PipelineException.invalid(
          "Cannot write the report over %s, which the check reads. Give --junit another file."
              .formatted(target));
    }
  }

  private String text(QualityReport report) {
    List<CheckResult> failures = report.failedChecks();
    if (report.recordCount().isEmpty()) {
      return "FAILED. " + SafeText.line(failures.get(failures.size() - 1).message());
    }
    TextTable table = new TextTable("RESULT", "SEVERITY", "RULE", "FINDING");
    for (CheckResult result :
        failures.stream().sorted(Comparator.comparing(CheckResult::severity)).toList()) {
      String severity = result.severity().name().toLowerCase(Locale.ROOT);
      table.add(result.outcome(), severity, result.id(), result.message());
    }
    String summary =
        "%s: %s of %s passed on the %s of %s."
            .formatted(
                report.status(),
                report.checks().size() - failures.size(),
                SafeText.count(report.checks().size(), "rule"),
                SafeText.count(report.recordCount().get(), "row"),
                SafeText.line(file.toString()));
    return failures.isEmpty()
        ? summary
        : table.render("") + "\n\n" + summary + " Row 1 is the first row of data.";
  }
}
