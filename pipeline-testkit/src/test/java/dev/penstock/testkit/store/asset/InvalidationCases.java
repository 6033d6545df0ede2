package dev.penstock.testkit.store.asset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.store.StaleRun;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cases that show that no run builds on an invalidated version, however far upstream it is. */
public abstract class InvalidationCases extends StoreTestBase {

  private static final String WAITS_FOR_SILVER =
      "gold day=2026-07-03 (made from silver day=2026-07-03, which was invalidated)";

  private final Definition.Builder silver = pipeline("silver").output(daily("silver"));
  private final Definition.Builder gold = step("gold", "silver");
  private final Definition.Builder report = step("report", "gold");

  @Test
  void aReaderWaitsAtAnyDepthUntilEverythingInBetweenIsRebuilt() {
    Definition.Builder board = step("board", "report");
    Stream.of(2, 3).forEach(day -> publish(day, silver, gold, report));
    store.assets().invalidate("silver", day(3), "wrong");

    RunResult held = run(board, 3, writes("no"));
    assertExit(held, ExitCode.WAITING);
    assertThat(held.summary()).contains("made from silver day=2026-07-03", "assets refresh");
    assertExit(run(board, 2, writes("another day")), ExitCode.OK);

    run(silver, 3, writes("corrected"));
    for (StaleRun stale : store.assets().staleRuns("silver")) {
      assertExit(run(board, 3, writes("no")), ExitCode.WAITING);
      assertExit(
          runtime.refresh(stale.run().runId(), "corrected", writes("rebuilt")).orElseThrow(),
          ExitCode.OK);
    }
    assertExit(run(board, 3, writes("yes")), ExitCode.OK);
    assertThat(visible("board", 3)).contains("yes");
  }

  @Test
  void aWaitingRunIsWokenOnlyOnceTheInvalidationIsUndone() {
    Map<String, Job> jobs = Map.of("report", writes("woken"));
    fixture.setTime(NOON.minus(Duration.ofDays(7)));
    deploy(step("report", "gold").cron("0 2 * * *"));
    publish(3, silver, gold);
    store.assets().invalidateAll("silver", "a scare");
    fixture.setTime(NOON.minus(Duration.ofDays(6)));

    assertThat(runtime.runDue(jobs)).isEmpty();
    assertThat(runtime.runDue(jobs)).isEmpty();
    assertThat(latestRun().waitingFor()).containsExactly(WAITS_FOR_SILVER);

    store.assets().revalidateAll("silver", "checked");
    runtime.runDue(jobs);
    assertThat(visible("report", 3)).contains("woken");

    store.assets().invalidateAll("silver", "wrong after all");
    assertExit(run(step("board", "report"), 3, writes("no")), ExitCode.WAITING);
  }

  @Test
  void aRunThatIsRunningRetriedOrBlockedIsNotPublished() {
    Definition.Builder gated =
        pipeline("gated").input(Input.of("gold")).output(daily("gated").contract(contract()));
    Definition.Builder retried = step("retried", "gold");
    publish(3, silver, gold);
    PausedLaunch running = pause(request(report, 3).build(), writes("no"));
    run(retried, 3, fails(FailureClass.TRANSIENT));
    String blocked = run(gated, 3, writes(REPEATED)).run().runId();

    store.assets().invalidateAll("silver", "wrong");

    assertThat(running.finish().summary()).contains("failed", "made from silver day=2026-07-03");
    assertThat(run(report, 3, writes("no")).run().waitingFor()).containsExactly(WAITS_FOR_SILVER);
    assertExit(run(retried, 3, writes("no")), ExitCode.WAITING);
    assertThatThrownBy(() -> as("ann").approve(blocked, "known"))
        .hasMessageContaining("made from silver day=2026-07-03");
    assertThat(Stream.of("report", "retried", "gated"))
        .allMatch(asset -> visible(asset, 3).isEmpty());
  }

  @Test
  void anOwedDeliveryIsHeldBack() throws IOException {
    String script = "cd \"$0\"; test -e up || exit 75; echo sent >>delivered";
    report.afterPublish(List.of("sh", "-c", script, folder.toString()), false);
    publish(3, silver, gold);
    assertExit(run(report, 3, writes("owed")), ExitCode.RETRYABLE);
    Files.createFile(folder.resolve("up"));
    store.assets().invalidateAll("silver", "a scare");

    RunResult held = run(report, 3, writes("no"));

    assertExit(held, ExitCode.WAITING);
    assertThat(held.summary()).contains("not delivered", "made from silver day=2026-07-03");
    assertThat(folder.resolve("delivered")).doesNotExist();
    store.assets().revalidateAll("silver", "checked");
    assertExit(run(report, 3, writes("no")), ExitCode.OK);
    assertThat(folder.resolve("delivered")).hasContent("sent");
  }

  @Test
  void aPipelineThatReadsItsEarlierDaysIsRebuiltOldestFirst() {
    Definition.Builder totals =
        step("totals", "silver")
            .input(Input.of("totals").lastPartitions(2).onMissing(OnMissing.SKIP));
    Stream.of(1, 2, 3).forEach(day -> publish(day, silver, totals));
    publish(4, silver);
    store.assets().invalidate("silver", day(1), "wrong");
    run(silver, 1, writes("corrected"));

    assertThat(run(totals, 4, writes("no")).run().waitingFor())
        .containsExactly(
            "totals day=2026-07-03 (made from silver day=2026-07-01, which was invalidated)");
    for (StaleRun stale : store.assets().staleRuns("silver")) {
      assertExit(
          runtime.refresh(stale.run().runId(), "corrected", writes("rebuilt")).orElseThrow(),
          ExitCode.OK);
    }
    assertExit(run(totals, 4, writes("yes")), ExitCode.OK);
  }

  @Test
  void pipelinesThatReadEachOtherDoNotWaitForEver() {
    Definition.Builder left =
        step("left", "silver").input(Input.of("right").onMissing(OnMissing.SKIP));
    Definition.Builder right = step("right", "left");
    publish(3, silver, left, right);
    store.assets().invalidateAll("silver", "wrong");
    run(silver, 3, writes("corrected"));

    assertExit(runtime.execute(another(left, 3), writes("rebuilt")), ExitCode.OK);
    assertExit(run(step("board", "right"), 3, writes("no")), ExitCode.WAITING);
    assertExit(runtime.execute(another(right, 3), writes("rebuilt")), ExitCode.OK);
    assertExit(run(step("board", "right"), 3, writes("yes")), ExitCode.OK);
  }

  @Test
  void pruningDoesNotForgetWhatWasInvalid() {
    fixture.setTime(NOON);
    Definition.Builder brief = pipeline("silver").output(daily("silver").retain(1, Duration.ZERO));
    publish(3, brief, gold);
    store.assets().invalidateAll("silver", "wrong");
    run(brief, 3, writes("corrected"));
    fixture.setTime(NOON.plus(Duration.ofDays(90)));
    store.maintenance().prune(Duration.ofDays(1));

    assertThat(run(report, 3, writes("no")).run().waitingFor()).containsExactly(WAITS_FOR_SILVER);
  }

  private static Definition.Builder step(String name, String input) {
    return pipeline(name).input(Input.of(input)).output(daily(name));
  }

  private void publish(int day, Definition.Builder... steps) {
    for (Definition.Builder step : steps) {
      assertExit(run(step, day, writes("first")), ExitCode.OK);
    }
  }
}
