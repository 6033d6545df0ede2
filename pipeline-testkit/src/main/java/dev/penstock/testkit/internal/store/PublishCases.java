package dev.penstock.testkit.internal.store;

import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Cases for which output wins a slot, what readers see meanwhile, and what is deleted afterwards.
 */
public abstract class PublishCases extends StoreTestBase {
  @Test
  void anOlderRunThatFinishesLaterIsSuperseded() throws IOException {
    PausedLaunch older = pause(another(orders(), 3), writes("older"));
    runtime.execute(another(orders(), 3), writes("newer"));

    RunResult result = older.finish();

    assertExit(result, ExitCode.OK);
    assertThat(result.run().publication()).isEqualTo(Publication.SUPERSEDED);
    assertThat(visible(ASSET, 3)).contains("newer");
    assertThat(onDisk(ASSET)).containsExactly("newer");
  }

  @Test
  void aRunKeepsItsOrderOverAttempts() {
    RunRequest older = another(orders(), 3);
    runtime.execute(older, fails(FailureClass.TRANSIENT));
    runtime.execute(another(orders(), 3), writes("newer"));

    assertThat(runtime.execute(older, writes("older")).run().publication())
        .isEqualTo(Publication.SUPERSEDED);
  }

  @Test
  void anEarlierDayThatFinishesLaterIsPublished() {
    PausedLaunch first = pause(request(orders(), 1).build(), writes("first"));
    run(orders(), 2, writes("second"));

    assertThat(first.finish().run().publication()).isEqualTo(Publication.PUBLISHED);
    assertThat(visible(ASSET, 1)).contains("first");
    assertThat(visible(ASSET, 2)).contains("second");
  }

  @Test
  void runsThatOverlapShareTheirSlotsByAge() throws IOException {
    Definition.Builder late = pipeline("orders").output(daily(ASSET).lastPartitions(3));
    PausedLaunch older = pause(request(late, 3).build(), writes("older"));
    run(late, 4, writes("newer"));

    assertThat(older.finish().run().publication()).isEqualTo(Publication.PUBLISHED);
    assertThat(IntStream.rangeClosed(1, 4).mapToObj(day -> visible(ASSET, day).orElseThrow()))
        .containsExactly("older", "newer", "newer", "newer");
    assertThat(onDisk(ASSET)).hasSize(4);
  }

  @Test
  void aBackfillCannotReplaceTodayInAnUnpartitionedAsset() {
    Definition.Builder whole = pipeline("orders").output(Output.of(ASSET));
    run(whole, 5, writes("today"));

    assertThat(run(whole, 1, writes("backfill")).run().publication())
        .isEqualTo(Publication.SUPERSEDED);
    assertThat(read(location(ASSET).resolve("current"))).contains("today");
    runtime.execute(another(whole, 5), writes("corrected"));
    assertThat(read(location(ASSET).resolve("current"))).contains("corrected");
  }

  @Test
  void runsThatNameTheirOutputsInOppositeOrdersDoNotDeadlock() throws Exception {
    // The runtime would repeat a command that the database broke off, and so hide a deadlock.
    List<String> broken = new CopyOnWriteArrayList<>();
    PipelineRuntime watched =
        runtime(
                FaultyNetwork.to(
                    store,
                    (command, arguments, send) -> {
                      try {
                        return send.send();
                      } catch (StoreUnavailable e) {
                        broken.add(command + ": " + e.getMessage());
                        throw e;
                      }
                    }))
            .build();
    List<RunResult> results =
        together(
            16,
            i -> {
              Definition.Builder both = pipeline("both");
              (i % 2 == 0 ? List.of("x", "y") : List.of("y", "x"))
                  .forEach(asset -> both.output(daily(asset)));
              return watched.execute(another(both, 3), writes("run " + i));
            });

    results.forEach(result -> assertExit(result, ExitCode.OK));
    assertThat(broken).isEmpty();
    assertThat(visible("x", 3)).isPresent().isEqualTo(visible("y", 3));
  }

  @Test
  void aWorkerThatFrozeAfterItsDecisionDoesNotLinkOverANewerOne() {
    ControlPlane slow =
        FaultyNetwork.to(
            store,
            (command, arguments, send) -> {
              Object reply = send.send();
              if (command.equals("dirtySlots")) {
                runtime.execute(another(orders(), 3), writes("newer"));
              }
              return reply;
            });

    assertExit(runtime(slow).build().execute(another(orders(), 3), writes("older")), ExitCode.OK);
    assertThat(visible(ASSET, 3)).contains("newer");
  }

  @Test
  void aLinkThatAWorkerDidNotLiveToMakeIsMadeByRecoveryOrTheNextLaunch() {
    List<Runnable> repairs = List.of(runtime::recover, () -> run(orders(), 2, writes("repeat")));

    for (int day = 1; day <= 2; day++) {
      RunRequest request = request(orders(), day).build();
      assertThatThrownBy(() -> dyingAfter("decide").execute(request, writes("decided")))
          .hasMessage("died");
      assertThat(read(location(ASSET).resolve("current/" + day(day)))).isEmpty();
      repairs.get(day - 1).run();
      assertThat(visible(ASSET, day)).contains("decided");
    }
  }

  @Test
  void replacedVersionsGoOnceTheyAreNeitherRecentNorAmongTheNewest() throws IOException {
    Definition.Builder brief =
        pipeline("orders").output(daily(ASSET).retain(2, Duration.ofDays(1)));
    fixture.setTime(NOON);
    Stream.of("a", "b", "c").forEach(text -> runtime.execute(another(brief, 3), writes(text)));
    assertThat(onDisk(ASSET)).containsExactlyInAnyOrder("a", "b", "c");

    fixture.setTime(NOON.plus(Duration.ofDays(1)));
    runtime.recover();

    assertThat(onDisk(ASSET)).containsExactlyInAnyOrder("b", "c");
    assertThat(store.assets().history(ASSET, day(3), 10))
        .extracting(Materialization::isCurrent, Materialization::isDeleted)
        .containsExactly(tuple(true, false), tuple(false, false), tuple(false, true));
  }

  @Test
  void aRunThatKeepsAnOldDefinitionDoesNotShortenRetention() throws IOException {
    run(
        pipeline("orders").output(daily(ASSET).retain(1, Duration.ZERO)),
        1,
        fails(FailureClass.TRANSIENT));
    Stream.of("a", "b").forEach(text -> runtime.execute(another(orders(), 2), writes(text)));

    run(orders(), 1, writes("old"));

    assertThat(onDisk(ASSET)).containsExactlyInAnyOrder("a", "b", "old");
  }

  @Test
  void aSlotThatCannotBeLinkedHoldsUpNoOther() throws IOException {
    Path inTheWay = location(ASSET).resolve("current/" + day(1));
    ControlPlane meddled =
        FaultyNetwork.to(
            store,
            (command, arguments, send) -> {
              if (command.equals("decide")) {
                assertThat(inTheWay.toFile().mkdirs()).isTrue();
              }
              return send.send();
            });
    assertExit(
        runtime(meddled).build().execute(another(orders(), 1), writes("stuck")), ExitCode.FAILED);

    assertExit(run(orders(), 2, writes("second")), ExitCode.OK);
    assertThat(visible(ASSET, 2)).contains("second");
    assertThatThrownBy(runtime::recover).hasMessageContaining("move it aside");
    Files.delete(inTheWay);
    runtime.recover();
    assertThat(visible(ASSET, 1)).contains("stuck");
  }

  @Test
  void filesOutsideTheRunsPartitionsFailIt() {
    RunResult asked = run(orders(), 3, run -> run.output(ASSET).directory(day(9)));
    assertExit(asked, ExitCode.FAILED);
    assertThat(asked.summary()).contains("this run covers day=2026-07-03");

    RunResult written =
        run(
            orders(),
            3,
            run -> {
              Path other = run.output(ASSET).directory().resolve(day(9).toString());
              Files.writeString(Files.createDirectory(other).resolve("data.csv"), "stray");
            });
    assertExit(written, ExitCode.FAILED);
    assertThat(written.summary()).contains("'day=2026-07-09', which is no partition of this run");
  }
}
