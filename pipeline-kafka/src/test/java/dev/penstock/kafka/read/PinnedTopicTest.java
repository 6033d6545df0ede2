package dev.penstock.kafka.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.kafka.Streaming;
import dev.penstock.kafka.Topics;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.AssetState;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A daily job reads what the plain engine has written. */
class PinnedTopicTest extends TopicReadTestBase {
  public record Case(int n, Instant at) {}

  private final List<Integer> read = new ArrayList<>();

  private final Job count =
      run -> {
        read.clear();
        try (Stream<Case> cases = Topics.read(run, "silver.cases", Case.class)) {
          cases.forEach(each -> read.add(each.n()));
        }
        Files.writeString(
            run.output("gold.daily").directory().resolve("n.csv"), "n\n" + read.size() + "\n");
      };

  @BeforeEach
  void createTopics() throws Exception {
    create("-raw", 1);
    create("-cases", 2);
  }

  @Test
  void aLateRowMakesTheDayStaleAndARefreshReadsIt() throws Exception {
    stream(2, event(1, "01T23:59:59"), event(2, "02T00:00:00"));
    assertExit(daily(2), ExitCode.WAITING);
    stream(5, event(3, "03T00:00:00"), event(4, "02T23:59:59"), event(5, "03T01:00:00"));
    RunResult first = daily(2);
    assertExit(first, ExitCode.OK);
    assertThat(read).containsExactlyInAnyOrder(2, 4);

    stream(6, event(6, "03T02:00:00"));
    assertThat(state()).isEqualTo(AssetState.FRESH);
    stream(7, event(7, "02T12:00:00"));
    assertThat(state()).isEqualTo(AssetState.STALE);
    assertExit(runtime().refresh(first.run().runId(), "late", count).orElseThrow(), ExitCode.OK);
    assertThat(read).containsExactlyInAnyOrder(2, 4, 7);
    assertThat(state()).isEqualTo(AssetState.FRESH);
  }

  @Test
  void anExpiredRangeOrANewTopicFailsTheRunAndNamesTheOffsets() throws Exception {
    recreate("-cases", 1);
    stream(3, event(1, "01T10:00:00"), event(2, "02T10:00:00"), event(3, "03T10:00:00"));
    expire("-cases", 0, 1);
    assertFails(
        daily(1),
        "Cannot read the offsets 0:0-1 of the topic " + id + "-cases: they have expired.");
    recreate("-cases", 1);
    assertFails(daily(2), "of the topic " + id + "-cases: they were in an earlier topic");
  }

  /** Sends records, and runs the stream until it has committed so many in all. */
  private void stream(long total, String... records) throws Exception {
    send("-raw", 0, records);
    Definition definition =
        yaml(
            """
        pipeline: ID
        runtime: kafka
        stream: {step: 20ms, lateness: 0s, window: 1s}
        inputs: [{asset: raw.cases, topic: ID-raw, connection: main, event_time: at}]
        outputs: [{asset: silver.cases, topic: ID-cases, connection: main, event_time: at}]
        """);
    Job copy =
        Streaming.job(
            stream ->
                stream.each(
                    "raw.cases", Case.class, (each, out) -> out.write("silver.cases", each)));
    CompletableFuture<RunResult> running =
        CompletableFuture.supplyAsync(
            () -> runtime().execute(RunRequest.builder(definition).build(), copy));
    await(
        () ->
            running.isDone()
                || (store.assets().find("silver.cases").isPresent()
                    && store.assets().history("silver.cases", 100).stream()
                            .flatMap(version -> version.recordCount().stream())
                            .mapToLong(rows -> rows)
                            .sum()
                        == total));
    RuntimeStore.of(store).streams().stop(id, "enough");
    assertExit(running.get(), ExitCode.OK);
  }

  private RunResult daily(int day) {
    Definition definition =
        Definition.builder("daily", "data-team")
            .input(Input.of("silver.cases"))
            .output(Output.of("gold.daily").partitionKey("day"))
            .build();
    return runtime()
        .execute(RunRequest.builder(definition).date(LocalDate.of(2026, 7, day)).build(), count);
  }

  private AssetState state() {
    return store.assets().status("gold.daily", new Partition("day", "2026-07-02")).state();
  }

  private static String event(int n, String time) {
    return "{'n':%s,'at':'2026-07-%sZ'}".formatted(n, time);
  }
}
