package dev.penstock.testkit.store.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.controlplane.internal.calls.CallRelay;
import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.model.alert.AlertState;
import dev.penstock.runtime.internal.model.alert.StoredAlert;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.scheduling.DueRunDispatcher;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which changes of a run are told of, and in what words. */
public abstract class RunAlertCases extends AlertTestBase {
  @Test
  void aFailureIsSentBeforeTheLaunchReturns() {
    setChannel("PIPELINE_CONSOLE_URL", "https://penstock.example.com/");

    String id = run(orders().notify("oncall"), 3, FAILS).run().runId();

    assertThat(messages())
        .singleElement()
        .satisfies(
            message ->
                assertThat(message)
                    .containsEntry("title", "orders 2026-07-03: failed")
                    .containsEntry("occasion", "failed")
                    .containsEntry("pipeline", "orders")
                    .containsEntry("runId", id)
                    .containsEntry(
                        "interval",
                        Map.of("start", "2026-07-03T00:00:00Z", "end", "2026-07-04T00:00:00Z"))
                    .containsEntry(
                        "next", List.of("pipeline runs show " + id, "pipeline runs retry " + id))
                    .containsEntry("link", "https://penstock.example.com/runs/" + id));
    assertThat(alerts().list(5))
        .extracting(StoredAlert::id, StoredAlert::state)
        .containsExactly(tuple(received("id").get(0), AlertState.SENT));
  }

  @Test
  void whatAJobWroteStaysInTheStore() {
    Definition.Builder orders = orders().notify("oncall");
    run(
        orders,
        1,
        run -> {
          throw new IllegalStateException("no account for 4111-1111");
        });
    run(
        orders,
        2,
        run -> {
          throw new JobFailure(FailureClass.BAD_DATA, "Inputs are not published: 4111-1111");
        });

    assertThat(latestRun().failure().orElseThrow().message()).contains("4111-1111");
    assertThat(hook.accepted().toString()).doesNotContain("no account", "not published");
    assertThat(received("cause"))
        .containsExactly(
            "UNCLASSIFIED: The job threw java.lang.IllegalStateException. The message may quote data, so it stays in the store.",
            "BAD_DATA: Its data was not acceptable. The message may quote data, so it stays in the store.");
  }

  @Test
  void aBlockedRunMakesOneMessageForEachChannel() {
    setChannel("PIPELINE_CHANNEL_LEADS", hook.url());
    Definition.Builder orders =
        checked().notify("oncall", "blocked", "approval").notify("leads", "approval");

    run(orders, 1, FAILS);
    run(orders, 2, writes(REPEATED));

    assertThat(messages())
        .extracting(it -> it.get("channel"), it -> it.get("title"), it -> it.get("cause"))
        .containsExactlyInAnyOrder(
            tuple(
                "oncall",
                "orders 2026-07-02: blocked",
                "Its output failed the gate. It was blocked by primary_key."),
            tuple(
                "leads",
                "orders 2026-07-02: waiting for approval",
                "Its output failed the gate. It was blocked by primary_key."));
  }

  @Test
  void eachRequestForApprovalIsToldOfOnce() {
    Definition.Builder orders = orders().notify("oncall", "approval");
    RunRequest wide =
        RunRequest.builder(orders.build())
            .interval(new Interval(Instant.EPOCH, Instant.EPOCH.plus(Duration.ofDays(40))))
            .build();
    BackfillRequest year =
        BackfillRequest.builder(orders.build(), LocalDate.of(2025, 1, 1), LocalDate.of(2025, 3, 1))
            .build();
    deploy(checked().notify("oncall", "approval"));

    for (int i = 0; i < 2; i++) {
      runtime.execute(wide, writes(GOOD));
      runtime.backfill(year, writes(GOOD));
      // This one would also stop the telling.
      assertThatThrownBy(() -> deploy(orders())).hasMessageContaining("asks for an approval");
      watchAt(Duration.ZERO);
    }

    assertThat(titles())
        .containsExactly(
            "orders 1970-01-01 to 1970-02-09: waiting for approval",
            "orders backfill 2025-01-01 to 2025-03-01: waiting for approval",
            "orders: waiting for approval");
    assertThat(received("approvalId"))
        .containsExactlyInAnyOrderElementsOf(
            store.approvals().pending(5).stream().map(Approval::id).toList());
  }

  @Test
  void aRetryableAttemptIsToldOfOnlyIfNobodyRetriesIt() {
    Definition.Builder orders = orders().notify("oncall");
    run(orders, 1, fails(FailureClass.TRANSIENT));
    String left = run(orders, 2, fails(FailureClass.TRANSIENT)).run().runId();
    run(orders, 1, writes(GOOD));
    watchAt(Duration.ofMinutes(14));
    assertThat(titles()).isEmpty();
    assertThat(alerts().list(5))
        .extracting(StoredAlert::state)
        .containsExactly(AlertState.DEFERRED);

    watchAt(Duration.ofMinutes(15));

    assertThat(titles()).containsExactly("orders 2026-07-02: failed");
    assertThat(received("text").get(0))
        .contains("nobody has done so", "Next: pipeline runs launch " + left);
  }

  @Test
  void aDeadWorkerIsToldOfByWhoeverFindsItUnlessThatTakesOver() {
    Definition.Builder orders = orders().notify("oncall");
    for (int day : List.of(1, 2)) {
      assertThatThrownBy(
              () -> dyingAfter("launch").execute(request(orders, day).build(), writes(GOOD)))
          .hasMessage("died");
    }
    fixture.setTime(NOON.plus(LEASE));
    assertExit(run(orders, 1, writes(GOOD)), ExitCode.OK);
    assertThat(titles()).isEmpty();

    runtime.recover();

    assertThat(titles()).containsExactly("orders 2026-07-02: failed");
    assertThat(received("cause").get(0)).startsWith("TRANSIENT: The lease of attempt 1 ran out");
  }

  @Test
  void aRunThatFailsBeforeItStartsIsToldOf() {
    run(
        orders().input(Input.of("rates").onMissing(OnMissing.FAIL)).notify("oncall"),
        1,
        writes(GOOD));

    assertThat(received("cause"))
        .singleElement()
        .asString()
        .startsWith("BAD_DATA: Inputs are not published: rates");
  }

  @Test
  void aDueRunThatPolicyRefusesIsAFailure() {
    deploy(orders().cron("0 2 * * *").notify("oncall"));
    store.policies().apply("gate: {from: public}", "all is gated");
    fixture.setTime(NOON.plus(Duration.ofDays(1)));

    runtime.runDue(Map.of("orders", writes(GOOD)));

    assertThat(received("cause"))
        .containsExactly("CONFIG_OR_BUG: Cannot run orders: policy version 1 refuses.");
  }

  @Test
  void aVoidPublicationIsAFailure() {
    String id = run(checked().notify("oncall", "failed"), 1, writes(REPEATED)).run().runId();
    RuntimeStore.of(closing(fixture.connect("bo"))).consent().approve(id, "known repeats", false);

    RuntimeStore.of(store)
        .upkeep()
        .abandon(id, StoredFailure.of(FailureClass.BAD_DATA, "Key (id)=(4111) exists."));
    watchAt(Duration.ZERO);

    assertThat(received("text"))
        .singleElement()
        .asString()
        .contains("orders 2026-07-01: failed", "Its output could not be published. BAD_DATA")
        .doesNotContain("(4111)");
  }

  @Test
  void aTimeoutIsAFailure() {
    run(
        orders().timeout(Duration.ofSeconds(1)).notify("oncall"),
        1,
        run -> new CountDownLatch(1).await());

    assertThat(received("cause"))
        .containsExactly("RESOURCE_EXHAUSTED: The attempt ran past its timeout of 1s.");
  }

  @Test
  void aFailedDeliveryIsAFailure() {
    Definition orders =
        yaml(
            """
            pipeline: orders
            outputs: [{asset: gold.orders, partition_key: day}]
            after_publish: {command: ['false']}
            notify: [{channel: oncall}]
            """);

    run(orders, 1, writes(GOOD));

    assertThat(received("text"))
        .singleElement()
        .asString()
        .contains("its after_publish command failed", "pipeline effects settle");
  }

  @Test
  void aPipelineRecoversOnlyOnceItsDeliveryLands() {
    Definition orders =
        yaml(
            """
      pipeline: orders
      outputs: [{asset: gold.orders, partition_key: day}]
      after_publish: {command: [sh, -c, 'test $PIPELINE_DATE = 2026-07-03']}
      notify: [{channel: oncall, when: [failed, recovered]}]
      """);

    IntStream.rangeClosed(1, 3).forEach(day -> run(orders, day, writes(GOOD)));

    assertThat(received("occasion")).containsExactly("failed", "failed", "recovered");
  }

  @Test
  void aDueRunThatNoWorkerCanLaunchIsToldOfOnce() {
    deploy(orders().cron("0 13 * * *").notify("oncall"));
    for (int minutes = 60; minutes < 70; minutes += 2) {
      fixture.setTime(NOON.plus(Duration.ofMinutes(minutes)));
      new DueRunDispatcher(
              RuntimeStore.of(store),
              order -> LaunchReport.refusal(ExitCode.INVALID, "Its jar is missing."))
          .schedule(Set.of(), 1, true);
      watchAt(Duration.ofMinutes(minutes));
    }

    assertThat(received("cause")).singleElement().asString().contains("no worker can launch it");
  }

  @Test
  void aSchedulerFindsTheDeadWorkerOfAPipelineThatTellsOfFailures() {
    closing(
        new PausedLaunch(
            withoutHeartbeats(), request(orders().notify("oncall"), 1).build(), run -> {}));
    PausedLaunch silent =
        closing(
            new PausedLaunch(
                withoutHeartbeats(), request(pipeline("silent"), 1).build(), run -> {}));

    watchAt(LEASE);

    assertThat(received("cause")).singleElement().asString().contains("its worker died");
    assertExit(silent.finish(), ExitCode.OK);
  }

  @Test
  void aRunSendsOnlyTheAlertsOfItsOwnPipeline() {
    withoutChannels().execute(request(pipeline("theirs").notify("oncall"), 1).build(), FAILS);

    run(orders().notify("oncall"), 1, FAILS);

    assertThat(received("pipeline")).containsExactly("orders");
  }

  @Test
  void aRecoveryIsSentOnceAndNotForAnEarlierInterval() {
    Definition.Builder orders = checked().notify("oncall", "failed", "recovered");
    run(orders, 1, writes(GOOD));
    run(orders, 4, FAILS);
    run(orders, 2, writes(GOOD));
    run(orders, 5, writes(GOOD));
    run(orders, 4, writes(GOOD));
    as("bo").approve(run(orders, 6, writes(REPEATED)).run().runId(), "known repeats");

    assertThat(titles())
        .containsExactly(
            "orders 2026-07-04: failed",
            "orders 2026-07-05: recovered",
            "orders 2026-07-06: recovered");
  }

  @Test
  void aDefinitionWithoutNotifyAsksTheStoreNothingAboutAlerts() {
    List<String> calls = new CopyOnWriteArrayList<>();
    CallRelay counting =
        (call, arguments) -> {
          calls.add(call.name());
          return call.invoke((StoreCalls) store, arguments);
        };

    runtime(counting.asStore(() -> {})).build().execute(request(orders(), 1).build(), FAILS);

    assertThat(calls).isNotEmpty().noneMatch(name -> name.startsWith("alerts."));
    assertThat(alerts().list(5)).isEmpty();
  }
}
