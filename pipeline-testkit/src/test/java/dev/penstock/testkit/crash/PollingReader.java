package dev.penstock.testkit.crash;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testkit.SinkFixture;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;

/** Reads an asset over and over, as its users would, and keeps each different thing that it saw. */
final class PollingReader implements AutoCloseable {
  private final SinkFixture sink;
  private final List<List<String>> seen = new ArrayList<>();
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> polling;

  PollingReader(SinkFixture sink) {
    this.sink = sink;
    polling = thread.scheduleWithFixedDelay(this::look, 0, 150, MILLISECONDS);
  }

  synchronized List<String> look() {
    List<String> rows = sink.read(CrashWorkload.ASSET).stream().sorted().toList();
    if (seen.isEmpty() || !seen.get(seen.size() - 1).equals(rows)) {
      seen.add(rows);
    }
    return rows;
  }

  /** Each partition is whole, and goes through the given workers' output in that order only. */
  synchronized void assertReplacedInOrder(CrashWorkload workload, List<String> workers) {
    assertThat(polling).isNotDone();
    List<String> days =
        workload.kind() == CrashWorkload.Kind.DIRECTORY
            ? List.of("2026-07-02", "2026-07-03")
            : List.of("");
    for (String day : days) {
      List<List<String>> allowed =
          workers.stream().map(worker -> of(day, workload.snapshot(worker))).toList();
      assertThat(seen.stream().map(rows -> allowed.indexOf(of(day, rows))).toList())
          .as("where %s stands among the output of %s", seen, workers)
          .doesNotContain(-1)
          .isSorted();
    }
  }

  /** The table only ever holds whole increments, each once, and ends with all of them. */
  synchronized void assertGrewTo(CrashWorkload workload, int increments) {
    assertThat(polling).isNotDone();
    List<List<String>> allowed =
        IntStream.rangeClosed(1, increments)
            .mapToObj(n -> of("", workload.afterIncrements(n)))
            .toList();
    assertThat(seen.stream().map(allowed::indexOf).toList())
        .as("where %s stands among %s increments", seen, increments)
        .doesNotContain(-1)
        .isSorted()
        .endsWith(increments - 1);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private static List<String> of(String day, List<String> rows) {
    return rows.stream().filter(row -> row.startsWith(day)).sorted().toList();
  }
}
