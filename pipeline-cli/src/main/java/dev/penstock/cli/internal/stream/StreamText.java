package dev.penstock.cli.internal.stream;

import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.kafka.internal.operation.StreamOperations;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.stream.LogPosition;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.StreamViews;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Describes streams and their steps for people. */
final class StreamText {
  static final String NO_LETTERS = "No dead letter waits for a replay.";

  private static final int MAX_PARTITIONS = 50;

  private StreamText() {}

  static String list(List<StreamStatus> streams) {
    TextTable table =
        new TextTable("STREAM", "HEALTH", "LAG", "WATERMARK", "STEP", "LAST STEP", "DEAD LETTERS");
    for (StreamStatus each : streams) {
      table.add(
          each.pipelineId(),
          each.health(),
          StreamViews.lag(each),
          each.watermark(),
          each.head(),
          each.headAt(),
          each.totals().letters());
    }
    return table.render("No stream has been launched.");
  }

  /** The health, and what to do about it. */
  static String brief(StreamStatus stream) {
    return headline(stream)
        + line("Savepoint", stream.savepoint().orElse(""))
        + line("Next", stream.next());
  }

  /**
   * @param blocked the versions of the step that holds the stream up, if one does
   */
  static String whole(StreamStatus stream, List<StepRecord> blocked) {
    StreamState.StreamTotals totals = stream.totals();
    StringBuilder text =
        new StringBuilder(headline(stream))
            .append(line("Run", stream.runId()))
            .append(line("Writes", String.join(", ", stream.outputs())))
            .append(line("Lag", StreamViews.lag(stream)))
            .append(line("Watermark", stream.watermark().map(StreamText::time).orElse("none yet")))
            .append(
                line(
                    "Step",
                    stream
                        .head()
                        .map(step -> step + ", at " + time(stream.headAt().orElseThrow()))
                        .orElse("none yet")))
            .append(
                line(
                    "In all",
                    "%s, %s, %s"
                        .formatted(
                            SafeText.count(totals.steps(), "step"),
                            SafeText.count(totals.read(), "record"),
                            SafeText.count(totals.letters(), "dead letter"))));
    text.append(line("Savepoint", stream.savepoint().orElse("")));
    if (stream.decidedSteps() > 0 && !stream.health().isHeld()) {
      text.append(
          line(
              "In doubt",
              SafeText.count(stream.decidedSteps(), "step")
                  + ", which the next launch settles, or: pipeline streams release "
                  + stream.pipelineId()));
    }
    for (StepRecord step : blocked) {
      step.version().checks().stream()
          .filter(
              check -> check.outcome() != CheckOutcome.PASSED && check.severity() == Severity.ERROR)
          .forEach(
              check ->
                  text.append(
                      line(
                          "Blocked",
                          "step %s, by %s in %s: %s"
                              .formatted(
                                  step.steps().lastStep(),
                                  check.id(),
                                  step.version().asset(),
                                  check.message()))));
    }
    return text
        + line("Next", stream.next())
        + LogPosition.in(stream.position())
            .map(log -> log(log, stream))
            .orElseGet(() -> partitions(StreamViews.partitions(stream)));
  }

  static String history(List<StepRecord> records, int limit) {
    TextTable table =
        new TextTable(
            "STEPS",
            "ASSET",
            "OUTCOME",
            "QUALITY",
            "ENDED",
            "RECORDS",
            "ROWS",
            "DEAD LETTERS",
            "WATERMARK");
    for (StepRecord each : records) {
      StepRange steps = each.steps();
      table.add(
          StreamViews.numbers(steps),
          each.version().asset(),
          StreamViews.outcome(each),
          each.version().quality(),
          each.endedAt(),
          steps.read(),
          each.version().recordCount(),
          steps.letters(),
          steps.watermark());
    }
    return table.render("No steps.", limit);
  }

  static String letters(List<StreamOperations.LetterGroup> waiting) {
    TextTable table = new TextTable("LETTERS", "ASSET", "FIRST FROM", "CAUSE");
    waiting.forEach(
        group ->
            table.add(
                group.letters(),
                group.asset(),
                group.first(),
                SafeText.shorten(group.reason(), 200)));
    return table.render(NO_LETTERS);
  }

  private static String log(LogPosition log, StreamStatus stream) {
    TextTable table = new TextTable("TABLES", "SNAPSHOT", "LSN", "END OF LOG");
    table.add(
        log.tables(),
        SafeText.count(log.copiedRows(), "row") + (log.copied() ? "" : " so far"),
        LogPosition.notation(log.lsn()),
        stream
            .lag()
            .flatMap(lag -> LogPosition.in(lag.ends()))
            .map(end -> LogPosition.notation(end.lsn()))
            .orElse("unknown"));
    return "\n\n" + table.render("");
  }

  private static String partitions(List<StreamViews.PartitionProgress> all) {
    TextTable table = new TextTable("TOPIC", "PARTITION", "OFFSET", "END", "LAG");
    all.stream()
        .limit(MAX_PARTITIONS)
        .forEach(
            each ->
                table.add(
                    each.topic(),
                    each.partition(),
                    each.offset(),
                    each.end(),
                    each.lag().map(String::valueOf).orElse("unknown")));
    int more = all.size() - MAX_PARTITIONS;
    return all.isEmpty()
        ? ""
        : "\n\n" + table.render("") + (more > 0 ? "\nand " + more + " more; --json lists all" : "");
  }

  private static String headline(StreamStatus stream) {
    return SafeText.line(stream.pipelineId() + ": " + stream.health() + ", " + stream.cause());
  }

  private static String time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static String line(String label, String value) {
    return value.isEmpty() ? "" : "\n  %-9s %s".formatted(label, SafeText.line(value));
  }
}
