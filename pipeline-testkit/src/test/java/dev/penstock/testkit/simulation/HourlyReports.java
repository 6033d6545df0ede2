package dev.penstock.testkit.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.testkit.store.stream.StreamTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/**
 * A batch pipeline that counts each hour's rows of the simulated stream, through the ranges that
 * its run has pinned. A report must count all confirmed rows of its hour, and be STALE just if
 * there are more by now.
 */
final class HourlyReports {
  private static final String YAML =
      """
      pipeline: report
      owner: data
      schedule: {grain: hour}
      inputs: [{asset: silver.cases}]
      outputs: [{asset: gold.report, partition_key: hour}]
      """;

  private final SimulationWorkbench bench;
  private final ModelTopics topics;
  private final Instant firstHour;
  private final Consumer<String> events;
  private final Map<Interval, Long> counted = new HashMap<>();
  private final Map<Interval, Partition> partitions = new HashMap<>();
  private int confirmedRows;

  HourlyReports(
      SimulationWorkbench bench, ModelTopics topics, Instant start, Consumer<String> events) {
    this.bench = bench;
    this.topics = topics;
    this.events = events;
    firstHour = start.truncatedTo(ChronoUnit.HOURS);
  }

  /** Launches the report of one of the first hours, anew if it has run before. */
  void launch(RuntimeStore store, Random random) throws IOException {
    Instant start = firstHour.plus(Duration.ofHours(random.nextInt(3)));
    Interval hour = new Interval(start, start.plus(Duration.ofHours(1)));
    RunRequest.Builder request = RunRequest.builder(bench.definition(YAML)).interval(hour);
    if (counted.containsKey(hour)) {
      request.reprocess("late rows");
    }
    RunResult result =
        PipelineRuntime.builder(store)
            .home(bench.folder.resolve("home"))
            .build()
            .execute(request.build(), run -> count(run, hour));
    boolean passed =
        store
            .streams()
            .status(StreamTestBase.STREAM)
            .watermark()
            .filter(it -> !it.isBefore(hour.end()))
            .isPresent();
    assertThat(result.exitCode())
        .as(result.summary())
        .isEqualTo(passed ? ExitCode.OK : ExitCode.WAITING);
    if (passed) {
      events.accept("reported");
      assertThat(counted.get(hour))
          .as("the rows of " + hour)
          .isEqualTo(rowsIn(hour, 0, confirmedRows));
      partitions.put(hour, result.run().outputs().get(0).partition().orElseThrow());
    }
  }

  /**
   * Compares each report's state with the first {@code rows} of the output, which are confirmed.
   */
  void check(RuntimeStore store, int rows) {
    confirmedRows = rows;
    counted.forEach(
        (hour, count) -> {
          AssetState expected =
              count == rowsIn(hour, 0, rows) ? AssetState.FRESH : AssetState.STALE;
          assertThat(store.assets().status("gold.report", partitions.get(hour)).state())
              .as("the report of " + hour)
              .isEqualTo(expected);
          if (expected == AssetState.STALE) {
            events.accept("stale");
          }
        });
  }

  private void count(Run run, Interval hour) throws IOException {
    StreamPin pin = ((DefaultRunContext) run.context()).pins().get(0).stream().orElseThrow();
    counted.put(
        hour,
        pin.ranges().stream().mapToLong(range -> rowsIn(hour, range.from(), range.to())).sum());
    Files.writeString(
        run.output("gold.report").directory().resolve("count.txt"), counted.get(hour).toString());
  }

  private long rowsIn(Interval hour, long from, long to) {
    return topics.output.subList((int) from, (int) to).stream()
        .filter(row -> !row.time().isBefore(hour.start()) && row.time().isBefore(hour.end()))
        .count();
  }
}
