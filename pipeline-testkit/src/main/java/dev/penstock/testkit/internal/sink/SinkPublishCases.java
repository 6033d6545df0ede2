package dev.penstock.testkit.internal.sink;

import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whatever the sink, readers see whole, gated output, and never an older run's over a newer. */
public abstract class SinkPublishCases extends SinkTestBase {

  protected SinkPublishCases(
      Function<Path, StoreFixture> stores, Function<Path, SinkFixture> sinks) {
    super(stores, sinks);
  }

  @BeforeEach
  void needsReplacing() {
    assumeTaken(sink.output(ASSET));
  }

  @Test
  void aRunReplacesAWholeAssetAndNothingShowsBeforeItEnds() {
    Definition.Builder whole = pipeline("orders").output(sink.output(ASSET));
    run(whole, 1, stages(row(1, 1, "old"), row(1, 2, "old")));
    PausedLaunch next = pause(request(whole, 2).build(), stages(row(2, 3, "new")));
    assertThat(sink.read(ASSET)).hasSize(2);

    assertExit(next.finish(), ExitCode.OK);

    assertThat(sink.read(ASSET)).containsExactly(row(2, 3, "new"));
  }

  @Test
  void overlappingRunsShareTheirPartitionsByAgeAndLeaveOthersAlone() {
    run(byDay(1), 9, stages(row(9, 1, "other")));
    PausedLaunch older =
        pause(
            request(byDay(3), 3).build(),
            stages(row(1, 1, "old"), row(2, 1, "old"), row(3, 1, "old")));
    run(byDay(3), 4, stages(row(2, 2, "new"), row(3, 2, "new"), row(4, 2, "new")));

    assertThat(older.finish().run().publication()).isEqualTo(Publication.PUBLISHED);

    assertThat(sink.read(ASSET))
        .containsExactlyInAnyOrder(
            row(1, 1, "old"),
            row(2, 2, "new"),
            row(3, 2, "new"),
            row(4, 2, "new"),
            row(9, 1, "other"));
  }

  @Test
  void outputThatFailedWasCancelledOrWasSupersededIsNeverSeenAndIsDeleted() {
    PausedLaunch cancelled = pause(another(byDay(1), 3), stages(row(3, 1, "cancelled")));
    PausedLaunch superseded = pause(another(byDay(1), 3), stages(row(3, 1, "superseded")));
    PausedLaunch failed = pause(another(byDay(1), 3), stages(row(3, 1, "failed")));
    run(byDay(1), 3, stages(row(3, 1, "good")));
    store.runs().cancel(cancelled.runId(), "wrong day");

    assertExit(cancelled.finish(), ExitCode.CANCELLED);
    assertThat(superseded.finish().run().publication()).isEqualTo(Publication.SUPERSEDED);
    assertExit(failed.finishWith(fails(FailureClass.BAD_DATA)), ExitCode.FAILED);

    assertThat(sink.read(ASSET)).containsExactly(row(3, 1, "good"));
    assertThat(sink.unpublished(ASSET, store)).isZero();
  }

  @Test
  void blockedOutputIsKeptAndNotSeen() {
    Definition.Builder gated =
        pipeline("orders").output(sink.output(ASSET).partitionKey("day").contract(contract()));
    RunResult good = run(gated, 3, stages(row(3, 1, "good"), row(3, 2, "good")));
    assertThat(good.run().outputs().get(0).recordCount()).as("%s", good).contains(2L);

    RunResult blocked =
        runtime.execute(another(gated, 3), stages(row(3, 1, "bad"), row(3, 1, "bad")));
    runtime.recover();

    assertExit(blocked, ExitCode.BLOCKED);
    assertThat(sink.read(ASSET)).containsExactlyInAnyOrder(row(3, 1, "good"), row(3, 2, "good"));
    assertThat(sink.unpublished(ASSET, store)).isEqualTo(1);
  }

  @Test
  void rowsOutsideTheRunsPartitionsFailIt() {
    assertExit(run(byDay(1), 3, stages(row(3, 1, "in"), row(4, 2, "out"))), ExitCode.FAILED);
    assertThat(sink.read(ASSET)).isEmpty();
  }

  @Test
  void aWorkerThatWasTakenOverPublishesNothing() {
    fixture.setTime(NOON);
    PausedLaunch stale =
        closing(
            new PausedLaunch(
                withoutHeartbeats(), request(byDay(1), 3).build(), stages(row(3, 1, "stale"))));
    fixture.setTime(NOON.plus(LEASE));
    run(byDay(1), 3, stages(row(3, 1, "successor")));

    assertExit(stale.finish(), ExitCode.BUSY);
    assertThat(sink.read(ASSET)).containsExactly(row(3, 1, "successor"));
    assertThat(sink.unpublished(ASSET, store)).isZero();
  }

  @Test
  void aDecisionIsRolledForwardByRecoveryByTheNextLaunchOrByANewerRun() {
    for (int day = 1; day <= 3; day++) {
      RunRequest request = request(byDay(1), day).build();
      Job job = stages(row(day, 1, "decided"));
      assertThatThrownBy(() -> dyingAfter("decide").execute(request, job)).hasMessage("died");
      switch (day) {
        case 1 -> runtime.recover();
        case 2 -> assertExit(runtime.execute(request, stages()), ExitCode.OK);
        default ->
            assertExit(
                runtime.execute(another(byDay(1), 3), stages(row(3, 1, "newer"))), ExitCode.OK);
      }
      assertThat(sink.read(ASSET))
          .contains(row(day, 1, day < 3 ? "decided" : "newer"))
          .hasSize(day);
    }
    assertThat(store.runs().list(10))
        .extracting(RunRecord::publication)
        .containsOnly(Publication.PUBLISHED);
  }

  @Test
  void aWorkerThatWakesAfterANewerPublicationDoesNotUndoIt() {
    ControlPlane slow =
        FaultyNetwork.to(
            store,
            (command, arguments, send) -> {
              Object reply = send.send();
              if (command.equals("dirtySlots")
                  || (command.equals("pending") && !Optional.empty().equals(reply))) {
                runtime.execute(another(byDay(1), 3), stages(row(3, 1, "newer")));
              }
              return reply;
            });

    assertExit(
        runtime(slow).build().execute(another(byDay(1), 3), stages(row(3, 1, "older"))),
        ExitCode.OK);
    assertThat(sink.read(ASSET)).containsExactly(row(3, 1, "newer"));
  }

  @Test
  void runsThatRaceLeaveTheirOutputsInStep() throws Exception {
    List<String> assets = sink.takesSeveralOutputs() ? List.of("x", "y") : List.of("x");
    Definition.Builder both = pipeline("both");
    for (String asset : assets) {
      both = both.output(sink.output(asset));
    }
    Definition definition = both.build();

    List<RunResult> results =
        together(
            8,
            i ->
                runtime.execute(
                    RunRequest.builder(definition).key("run " + i).build(),
                    run -> {
                      for (String asset : assets) {
                        sink.stage(run, asset, List.of(row(1, i, "run")));
                      }
                    }));

    results.forEach(result -> assertExit(result, ExitCode.OK));
    assertThat(assets.stream().map(sink::read).distinct())
        .singleElement()
        .satisfies(rows -> assertThat(rows).hasSize(1));
  }

  @Test
  void afterARestoreFromAnOlderBackupTheSlotStopsAndNothingIsLost() {
    run(byDay(1), 3, stages(row(3, 1, "before")));
    Runnable restore = fixture.backUp();
    runtime.execute(another(byDay(1), 3), stages(row(3, 1, "after")));
    reconnectAfter(restore);

    RunResult stopped = runtime.execute(another(byDay(1), 3), stages(row(3, 1, "restored")));

    assertExit(stopped, ExitCode.FAILED);
    assertThat(stopped.summary()).contains("restored from an older backup");
    assertThat(stopped.run().publication()).isEqualTo(Publication.NONE);
    assertExit(run(byDay(1), 3, stages()), ExitCode.FAILED);
    runtime.adopt(AdoptionRequest.of(ASSET, "restored"));
    assertExit(run(byDay(1), 4, stages(row(4, 1, "next"))), ExitCode.OK);
    assertThat(sink.read(ASSET)).containsExactlyInAnyOrder(row(3, 1, "after"), row(4, 1, "next"));
  }

  @Test
  void aBackupTakenInMidPublicationDoesNotUndoWhatCameAfter() {
    RunRequest first = request(byDay(1), 3).build();
    assertThatThrownBy(() -> dyingAfter("decide").execute(first, stages(row(3, 1, "first"))))
        .hasMessage("died");
    Runnable restore = fixture.backUp();
    runtime.execute(another(byDay(1), 3), stages(row(3, 1, "second")));
    reconnectAfter(restore);

    assertThatThrownBy(runtime::recover).hasMessageContaining("restored from an older backup");
    assertExit(runtime.execute(first, stages()), ExitCode.FAILED);
    assertThat(sink.read(ASSET)).containsExactly(row(3, 1, "second"));
  }

  @Test
  void anotherStoreCannotPublishOverOurs() throws IOException {
    run(byDay(1), 3, stages(row(3, 1, "ours")));
    PipelineRuntime other = runtime(closing(closing(newStore("other")).connect())).build();

    assertExit(
        other.execute(request(byDay(1), 3).build(), stages(row(3, 1, "theirs"))), ExitCode.FAILED);
    assertThat(sink.read(ASSET)).containsExactly(row(3, 1, "ours"));
  }

  private Definition.Builder byDay(int lastPartitions) {
    return pipeline("orders")
        .output(sink.output(ASSET).partitionKey("day").lastPartitions(lastPartitions));
  }
}
