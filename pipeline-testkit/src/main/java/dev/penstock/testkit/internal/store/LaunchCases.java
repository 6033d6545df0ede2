package dev.penstock.testkit.internal.store;

import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cases for what a launch does when the same request has been launched before. */
public abstract class LaunchCases extends StoreTestBase {
  @Test
  void aRunThatIsDoneIsNotRunAgainUnlessReprocessed() {
    RunResult first = run(orders(), 3, writes("first"));
    RunResult repeat = run(orders(), 3, writes("repeat"));
    assertExit(repeat, ExitCode.OK);
    assertThat(repeat.wasExecuted()).isFalse();
    assertThat(repeat.summary()).contains("already published", "--reprocess");
    assertThat(visible(ASSET, 3)).contains("first");

    RunRecord again =
        runtime.execute(request(orders(), 3).reprocess("late data").build(), writes("again")).run();
    assertThat(again.context().reason()).isEqualTo(Reason.REPROCESSING);
    assertThat(again.parentRunId()).contains(first.run().runId());
    assertThat(again.outputs().get(0).supersedes())
        .contains(first.run().outputs().get(0).version());
    assertThat(visible(ASSET, 3)).contains("again");
  }

  @Test
  void aRetryableFailureIsTriedAgainUpToTheLimitAndThenAsANewRun() {
    Definition.Builder twice = orders().maxAttempts(2);
    RunResult first = run(twice, 3, fails(FailureClass.TRANSIENT));
    assertExit(first, ExitCode.RETRYABLE);
    assertThat(first.run().status()).isEqualTo(RunStatus.READY);

    RunResult second = run(twice, 3, fails(FailureClass.THROTTLED));
    assertExit(second, ExitCode.FAILED);
    assertThat(second.run().runId()).isEqualTo(first.run().runId());
    assertThat(second.run().attempts())
        .extracting(attempt -> attempt.failure().orElseThrow().failureClass())
        .containsExactly(FailureClass.TRANSIENT, FailureClass.THROTTLED);

    RunRecord third = run(twice, 3, writes("third")).run();
    assertThat(third.context().reason()).isEqualTo(Reason.RETRY);
    assertThat(third.parentRunId()).contains(first.run().runId());
  }

  @Test
  void aReprocessOfAKeyThatHasNoRunIsStillAReprocess() {
    RunResult first =
        runtime.execute(request(orders(), 3).reprocess("rebuild").build(), writes("x"));

    assertThat(first.run().context().reason()).isEqualTo(Reason.REPROCESSING);
  }

  @Test
  void anyOtherFailureEndsTheRun() {
    RunResult result = run(orders(), 3, fails(FailureClass.BAD_DATA));

    assertExit(result, ExitCode.FAILED);
    assertThat(result.run().status()).isEqualTo(RunStatus.FAILED);
    assertThat(result.summary()).contains("BAD_DATA: The supplier said no.");
  }

  @Test
  void aCancelledRunStaysCancelledUntilItIsRetried() {
    String runId = run(orders(), 3, fails(FailureClass.TRANSIENT)).run().runId();
    store.runs().cancel(runId, "wrong day");
    assertThat(store.runs().cancel(runId, "again").status()).isEqualTo(RunStatus.CANCELLED);
    assertExit(run(orders(), 3, writes("no")), ExitCode.CANCELLED);

    String retry = store.runs().retry(runId, "right day after all").runId();
    assertThat(store.runs().retry(runId, "again").runId()).isEqualTo(retry);
    assertThat(run(orders(), 3, writes("yes")).run().runId()).isEqualTo(retry);
    assertThat(visible(ASSET, 3)).contains("yes");
    assertThatThrownBy(() -> store.runs().cancel(retry, "late"))
        .hasMessageContaining("already ended");
    assertThatThrownBy(() -> store.runs().retry(retry, "why")).hasMessageContaining("--reprocess");
  }

  @Test
  void aRunKeepsTheDefinitionOfItsFirstClaim() {
    run(orders().version("1"), 3, fails(FailureClass.TRANSIENT));
    RunResult second = run(orders().version("2"), 3, fails(FailureClass.BAD_DATA));
    assertThat(second.run().context().pipelineVersion()).contains("1");

    store.runs().retry(second.run().runId(), "mended");
    assertThat(run(orders().version("2"), 3, writes("x")).run().context().pipelineVersion())
        .contains("2");
  }

  @Test
  void parametersArePartOfTheKeyAndACallersKeyIsBoundToItsRequest() {
    runtime.execute(request(orders(), 3).parameter("region", "eu").build(), writes("eu"));
    runtime.execute(request(orders(), 3).parameter("region", "us").build(), writes("us"));
    assertThat(visible(ASSET, 3)).contains("us");

    runtime.execute(request(orders(), 4).key("k").build(), writes("4"));
    assertThatThrownBy(() -> runtime.execute(request(orders(), 5).key("k").build(), writes("5")))
        .hasMessageContaining("Cannot use the key 'k'");
    assertThat(store.runs().list("orders", 10)).hasSize(3);
  }

  @Test
  void losingTheFirstReplyToEveryCommandChangesNothing() {
    Set<String> lost = ConcurrentHashMap.newKeySet();
    ControlPlane lossy = FaultyNetwork.losingFirstReplies(store, lost);
    Definition.Builder gated = pipeline("orders").output(daily(ASSET).contract(contract()));

    RunResult result =
        runtime(lossy).build().execute(request(gated, 3).build(), writes("id,note\n1,a\n"));

    assertExit(result, ExitCode.OK);
    assertThat(lost).contains("launch", "decide", "shown");
    assertThat(actions(result.run().runId()))
        .containsExactly("run.opened", "run.started", "run.published");
    assertThat(store.assets().history(ASSET, 10)).hasSize(1);
    assertThat(result.run().outputs().get(0).checks())
        .extracting(CheckResult::id)
        .doesNotHaveDuplicates();
    assertThat(visible(ASSET, 3)).isPresent();

    lost.clear();
    RunResult failed =
        runtime(lossy).build().execute(request(gated, 4).build(), fails(FailureClass.TRANSIENT));
    assertExit(failed, ExitCode.RETRYABLE);
    assertThat(actions(failed.run().runId()))
        .containsExactly("run.opened", "run.started", "run.attempt_failed");
  }

  @Test
  void manyLaunchesOfOneKeyMakeOneRun() throws Exception {
    List<PipelineRuntime> workers = workers();
    RunRequest request = request(orders(), 3).build();

    List<RunResult> results = together(32, i -> workers.get(i % 4).execute(request, writes("x")));

    assertThat(results).filteredOn(RunResult::wasExecuted).hasSize(1);
    assertThat(results).extracting(RunResult::exitCode).isSubsetOf(ExitCode.OK, ExitCode.BUSY);
    assertThat(store.runs().list(100)).hasSize(1);
  }

  @Test
  void manyLaunchesOfDistinctKeysAllSucceed() throws Exception {
    List<PipelineRuntime> workers = workers();

    List<RunResult> results =
        together(
            50, i -> workers.get(i % 4).execute(another(orders(), i % 25 + 1), writes("" + i)));

    results.forEach(result -> assertExit(result, ExitCode.OK));
    assertThat(store.runs().list(100)).hasSize(50);
    IntStream.rangeClosed(1, 25).forEach(day -> assertThat(visible(ASSET, day)).isPresent());
  }

  @Test
  void aDayIsCutInTheDefinitionsZone() {
    assertThat(stored("Asia/Singapore", "2026-07-03"))
        .hasToString("[2026-07-02T16:00:00Z, 2026-07-03T16:00:00Z)");
    assertThat(stored("America/New_York", "2024-03-10"))
        .hasToString("[2024-03-10T05:00:00Z, 2024-03-11T04:00:00Z)");
    assertThat(stored("America/New_York", "2024-11-03"))
        .hasToString("[2024-11-03T04:00:00Z, 2024-11-04T05:00:00Z)");
  }

  @Test
  void anEmptyOrMissingIntervalIsRefusedBeforeARunIsOpened() {
    RunRequest.Builder request = RunRequest.builder(orders().build());

    assertThatThrownBy(() -> runtime.execute(request.build(), writes("x")))
        .hasMessageContaining("no interval was given");
    assertThatThrownBy(
            () -> runtime.execute(request.interval(new Interval(NOON, NOON)).build(), writes("x")))
        .hasMessageContaining("it is empty");
    assertThat(store.runs().list(1)).isEmpty();
  }

  private Interval stored(String zone, String date) {
    Definition zoned = pipeline("zoned").timezone(ZoneId.of(zone)).build();
    runtime.execute(RunRequest.builder(zoned).date(LocalDate.parse(date)).build(), run -> {});
    assertThat(latestRun().context().date()).hasToString(date);
    return latestRun().context().interval();
  }

  private List<PipelineRuntime> workers() {
    return Stream.generate(() -> runtime(closing(fixture.connect())).build()).limit(4).toList();
  }
}
