package dev.penstock.testkit.store.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.internal.command.CommandJob;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Materialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Cases for batch runs that read a streamed asset. */
public abstract class StreamReaderCases extends ReaderTestBase {
  @Test
  void aRunWaitsForTheConfirmedWatermarkAndPinsTheRangesOfItsInterval() {
    ScriptedStream stream = start();
    step(stream, at(1, 9), at(1, 9), at(1, 10));
    step(stream, at(2, 23), at(2, 1), at(2, 23));
    DecidedStep decided = stream.decide(stream.next(at(3, 0), at(3, 1)));
    RunResult early = run(reader(""), 2, writes(GOOD));
    assertExit(early, ExitCode.WAITING);
    assertThat(early.summary())
        .contains(
            "silver.cases (its watermark is 2026-07-02T23:00:00Z, and must reach 2026-07-03T00:00:00Z)");

    pass(Duration.ofMinutes(1));
    stream.confirm(decided);
    RunResult result = read(2);
    StreamPin pin = pin(result);
    assertThat(pin.describeRanges()).isEqualTo("0:2-4");
    assertThat(pin.interval()).contains(new Interval(at(2, 0), at(3, 0)));
    assertThat(List.of(pin.firstStep(), pin.step())).containsExactly(2L, 3L);
    assertThat(pin.watermark()).contains(at(3, 0));
    assertThat(result.run().context().toJson()).contains("\"eventTime\": \"at\"", "\"from\": 2");
    assertThat(pin(run(reader("mode: read_snapshot"), 9, writes(GOOD))).describeRanges())
        .isEqualTo("0:0-5");
  }

  @Test
  void onlyALateRowInItsIntervalMakesAReaderStaleAndARefreshMendsIt() {
    ScriptedStream stream = start();
    step(stream, at(4, 0), at(1, 5), at(2, 5), at(3, 5));
    read(1);
    String stale = read(2).run().runId();
    read(3);
    step(stream, at(5, 0), at(4, 0), at(4, 5));
    assertThat(store.assets().staleRuns(STREAMED)).isEmpty();

    step(stream, at(5, 1), at(2, 7), at(5, 1));
    assertState(1, AssetState.FRESH);
    assertState(3, AssetState.FRESH);
    assertThat(store.assets().status(ASSET, day(2)).cause())
        .isEqualTo("its input silver.cases got a late row");
    assertThat(store.assets().staleRuns(STREAMED))
        .extracting(it -> it.run().runId())
        .containsExactly(stale);
    assertThat(pin(runtime.refresh(stale, "late", writes(GOOD)).orElseThrow()).describeRanges())
        .isEqualTo("0:0-7");
    assertState(2, AssetState.FRESH);

    assertExit(
        runtime.execute(
            RunRequest.builder(reader("")).date(day(4).date()).build(),
            run -> {
              stream.commit(stream.next(at(5, 2), at(4, 23)));
              writes(GOOD).run(run);
            }),
        ExitCode.OK);
    assertState(4, AssetState.STALE);
  }

  @Test
  void whatCannotBeReadByIntervalIsRefusedSkippedOrFailed() {
    ScriptedStream stream = start();
    step(stream, at(2, 0), at(1, 5));
    assertThatThrownBy(() -> run(reader("partitions: {last: 2}"), 1, writes(GOOD)))
        .hasMessageContaining("Remove 'last'");
    assertThat(run(reader("partitions: {missing: fail}"), 3, writes(GOOD)).summary())
        .contains("its watermark is 2026-07-02T00:00:00Z");
    assertExit(run(reader("partitions: {missing: skip}"), 2, writes(GOOD)), ExitCode.OK);
    assertState(2, AssetState.PARTIAL);
    step(stream, at(3, 0));
    assertState(2, AssetState.STALE);
    pass(Duration.ofSeconds(70));
    assertExit(run(reader("freshness_required: 1m"), 1, writes(GOOD)), ExitCode.WAITING);
    stream.commit(stream.next(at(3, 1)));
    assertExit(run(reader("freshness_required: 1m"), 1, writes(GOOD)), ExitCode.OK);

    ScriptedStream timeless =
        ScriptedStream.started(
            store,
            yaml(ScriptedStream.YAML.replace("cases", "notes").replace(", event_time: at", "")));
    timeless.commit(timeless.next(at(9, 0)));
    assertThatThrownBy(
            () -> run(yaml("pipeline: n\ninputs: [{asset: silver.notes}]"), 1, run -> {}))
        .hasMessageStartingWith(
            "Cannot read silver.notes by interval: its stream declares no event_time");
  }

  @Test
  void aTriggeredReaderRunsOnceForEachCompletedIntervalAndAgainAfterALateRow() {
    store.deployments().deploy(List.of(reader("", "schedule: {type: asset}")));
    ScriptedStream stream = start();
    step(stream, at(1, 5), at(1, 5));
    assertThat(daysRun()).isEmpty();
    step(stream, at(4, 1), at(3, 5));
    step(stream, at(4, 2), at(4, 2));
    assertThat(daysRun()).containsExactly(1, 2, 3);
    step(stream, at(4, 3), at(2, 1));
    step(stream, at(4, 4), at(2, 2));
    assertThat(daysRun()).containsExactly(2);
    assertState(2, AssetState.FRESH);

    step(stream, Instant.parse("9000-01-01T00:00:00Z"));
    assertThat(daysRun()).containsExactly(4, 5, 6, 7, 8, 9);
    pass(Duration.ofDays(1));
    assertThat(daysRun()).containsExactly(10);
  }

  @Test
  @Tag("long")
  void aJumpOfTheWatermarkPassesOverOldIntervalsWithoutRows() {
    store.deployments().deploy(List.of(reader("", "schedule: {type: asset}")));
    ScriptedStream stream = start();
    step(stream, Instant.EPOCH, Instant.EPOCH);
    step(stream, at(2, 0), Instant.parse("2001-02-03T04:05:06Z"));
    DispatchStore dispatch = RuntimeStore.of(store).dispatch();
    assertThat(List.of(dispatch.openDue(), dispatch.openDue(), dispatch.openDue()))
        .containsExactly(1, 1, 0);
    assertThat(
            store.runs().list(500).stream()
                .filter(run -> run.context().hasInterval())
                .map(run -> run.context().date().toString()))
        .hasSize(102)
        .contains("1970-01-01", "2001-02-03", "2026-07-01");
  }

  @Test
  void aScheduledReaderIsWoken() {
    store.deployments().deploy(List.of(reader("", "schedule: {expression: '0 2 * * *'}")));
    pass(Duration.ofDays(1));
    ScriptedStream stream = start();
    step(stream, at(10, 23), at(10, 5));
    assertThat(daysRun()).isEmpty();
    step(stream, at(11, 0));
    assertThat(daysRun()).containsExactly(10);
  }

  @Test
  void anInvalidationReachesWhatWasMadeFromAnyStep() {
    ScriptedStream stream = start();
    step(stream, at(2, 0), at(1, 5));
    read(1);
    ScriptedStream below =
        ScriptedStream.started(
            store,
            yaml(
                """
        pipeline: below
        runtime: kafka
        inputs: [{asset: silver.cases}]
        outputs: [{asset: gold.cases, topic: gold, connection: main}]
        """));
    below.commit(below.next(at(2, 0), at(1, 5)));
    step(stream, at(3, 0), at(1, 6), at(2, 5));
    assertThat(store.assets().statuses("gold.cases", 1).get(0).state()).isEqualTo(AssetState.FRESH);
    read(2);
    stream.commit(stream.next(at(4, 0), at(3, 5)));

    store.assets().invalidateAll(STREAMED, "wrong");
    assertThat(store.assets().status(ASSET, day(2)).cause())
        .isEqualTo("its input silver.cases was invalidated");
    assertThat(store.assets().statuses("gold.cases", 1).get(0).state())
        .isEqualTo(AssetState.INVALID);
    assertThat(below.submit(below.next(at(3, 0))).ended()).isPresent();
    step(stream, at(4, 1));
    assertExit(run(reader(""), 3, writes(GOOD)), ExitCode.WAITING);

    store.assets().revalidateAll(STREAMED, "right after all");
    assertState(2, AssetState.FRESH);
    read(3);
  }

  @Test
  @Tag("long")
  void aPinOutlivesMergingPruningAndAnExport() throws IOException {
    ScriptedStream stream = start();
    step(stream, at(2, 0), at(1, 5));
    RunResult result = read(1);
    step(stream, at(2, 1), at(1, 6));
    stream.finish();
    pass(Duration.ofDays(40));
    ScriptedStream later = start();
    later.commit(later.next(at(2, 2), at(2, 2)));
    later.finish();
    store.maintenance().prune(Duration.ofDays(1));
    store.maintenance().exportTo(folder.resolve("export"));
    ControlPlane copy = closing(closing(newStore("copy")).connect());
    copy.maintenance().importFrom(folder.resolve("export"));

    assertThat(copy.assets().status(ASSET, day(1)).state()).isEqualTo(AssetState.STALE);
    assertThat(copy.runs().find(result.run().runId()).orElseThrow().context().toJson())
        .isEqualTo(result.run().context().toJson());
    assertThat(copy.assets().history(STREAMED, 10))
        .extracting(Materialization::version)
        .contains(result.run().context().inputAssets().get(0).version().orElseThrow());
  }

  @Test
  void whatIsMeantForBatchOutputsIsRefused() {
    step(start(), at(2, 0), at(1, 5));
    assertThatThrownBy(() -> runtime.verify(STREAMED))
        .hasMessageStartingWith("Cannot verify silver.cases: a stream writes it");
    assertThatThrownBy(() -> runtime.adopt(AdoptionRequest.of(STREAMED, "mine")))
        .hasMessageStartingWith("Cannot adopt silver.cases: a stream writes it");
    assertThatThrownBy(() -> store.assets().record(Arrival.of(STREAMED, "/data")))
        .hasMessageContaining("it is produced by cases");
    assertThat(store.assets().deprecate(STREAMED, "going").status().state())
        .isEqualTo(AssetState.DEPRECATED);
  }

  private List<Integer> daysRun() {
    return runtime.runDue(Map.of("orders", writes(GOOD))).stream()
        .filter(RunResult::wasExecuted)
        .map(result -> result.run().context().date().getDayOfMonth())
        .toList();
  }

  @Test
  void rowsInATopicThatWasMadeAnewStayPinnedUntilTheirInputIsReadAgain() {
    ScriptedStream stream = start();
    step(stream, at(2, 0), at(1, 5));
    for (long offset : List.of(1L, 0L)) {
      stream.finish();
      as("ann")
          .approve(
              streams().reset(STREAM, ResetTarget.of(ResetTarget.ResetKind.EARLIEST), "anew").id(),
              "agreed");
      stream = start();
      streams().confirm(stream.lease(), stream.decide(stream.resetTo(offset)).number(), Map.of());
      DecidedStep step = stream.decide(stream.next(at(2, 0), at(1, 5)));
      streams()
          .confirm(
              stream.lease(),
              step.number(),
              Map.of(
                  STREAMED,
                  new OffsetRanges("cases", "new", Map.of(0, 1 - offset), Map.of(0, 2 - offset))));

      RunResult result =
          runtime.execute(
              RunRequest.builder(reader("")).date(day(1).date()).key("k" + offset).build(),
              writes(GOOD));
      assertThat(pin(result).topicId()).contains(offset == 1 ? "id" : "new");
    }
  }

  @Test
  void aWrappedCommandIsGivenThePin() throws IOException {
    step(start(), at(2, 0), at(1, 5), at(1, 6));
    Path script =
        Files.writeString(
            folder.resolve("job.sh"),
            "echo $PIPELINE_INPUT_SILVER_CASES $PIPELINE_OFFSETS_SILVER_CASES $PIPELINE_EVENT_TIME_SILVER_CASES > $PIPELINE_OUTPUT_DIR/data.csv");

    assertExit(
        run(
            reader("", "command: [sh, " + script + "]"),
            1,
            new CommandJob(folder, List.of(), true)),
        ExitCode.OK);
    assertThat(visible(ASSET, 1)).contains("cases 0:0-2 at\n");
  }

  @Test
  void rowsWhoseStepsARestoreHasLostAreStillPinned() {
    ScriptedStream stream = start();
    step(stream, at(2, 0), at(1, 5));
    read(1);
    stream.finish();
    as("ann")
        .approve(
            streams()
                .reset(STREAM, ResetTarget.of(ResetTarget.ResetKind.COMMITTED), "restored")
                .id(),
            "agreed");
    ScriptedStream restored = new ScriptedStream(store, definition());
    restored.settle(
        Optional.of(new StepMarker("store", 40, "lost", ScriptedStream.at(30), Map.of())));
    restored.commit(restored.resetTo(30));
    step(restored, at(4, 0), at(3, 5));

    assertState(1, AssetState.STALE);
    assertThat(pin(read(2)).describeRanges()).isEqualTo("0:1-30");
    assertThat(pin(read(3)).describeRanges()).isEqualTo("0:1-31");
  }

  @Test
  void aRelationshipToATopicIsRefused() {
    step(start(), at(2, 0), at(1, 5));
    Definition related =
        pipeline("orders")
            .input(Input.of(STREAMED))
            .output(
                daily(ASSET)
                    .contractText(
                        """
        apiVersion: v3.1.0
        kind: DataContract
        id: orders
        version: 1.0.0
        status: active
        schema:
          - name: orders
            properties:
              - {name: id, relationships: [{to: cases.id}]}
              - {name: note}
        """))
            .build();

    RunResult result = run(related, 1, writes(GOOD));
    assertThat(result.summary()).contains("Cannot check a relationship to silver.cases");
    assertThat(visible(ASSET, 1)).isEmpty();
  }

  @Test
  void aBackfillGoesAsFarAsTheWatermarkAndOnWhenThatMoves() {
    ScriptedStream stream = start();
    step(stream, at(2, 0), at(1, 5));
    String id =
        runtime
            .backfill(
                BackfillRequest.builder(reader(""), day(1).date(), day(2).date()).build(),
                writes(GOOD))
            .id();
    assertState(1, AssetState.FRESH);
    assertState(2, AssetState.UNKNOWN);
    step(stream, at(3, 0));
    runtime.backfill(id, writes(GOOD));
    assertState(2, AssetState.FRESH);
  }
}
