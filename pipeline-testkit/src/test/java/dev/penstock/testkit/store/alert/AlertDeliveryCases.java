package dev.penstock.testkit.store.alert;

import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.alert.AlertDelivery;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.model.alert.AlertState;
import dev.penstock.runtime.internal.model.alert.StoredAlert;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.support.LineageBackend;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How queued alerts reach their channels, and how many are made into one. */
public abstract class AlertDeliveryCases extends AlertTestBase {
  private final Definition.Builder orders = orders().notify("oncall", "failed", "recovered");

  @Test
  void aChannelThatIsDownDelaysAMessageAndKeepsItsId() {
    hook.answer(body -> 503);
    assertExit(run(orders, 1, FAILS), ExitCode.FAILED);
    watchAt(Duration.ofSeconds(1));
    watchAt(Duration.ofSeconds(2));
    watchAt(Duration.ofSeconds(5));
    StoredAlert waiting = alerts().list(5).get(0);
    assertThat(hook.posts()).hasSize(2);
    assertThat(waiting.lastError()).contains("it answered with HTTP status 503");

    hook.answer(body -> 200);
    watchAt(Duration.ofSeconds(6));

    assertThat(received("id")).containsExactly(waiting.id());
    assertThat(hook.posts())
        .extracting(post -> post.headers().getFirst("Idempotency-Key"))
        .containsOnly(waiting.id());
  }

  @Test
  void aRecoveryDoesNotOvertakeItsFailure() {
    hook.answer(body -> 503);
    run(orders, 1, FAILS);
    hook.answer(body -> 200);

    assertExit(run(orders, 1, writes(GOOD)), ExitCode.OK);

    assertThat(received("occasion")).containsExactly("failed", "recovered");
  }

  @Test
  void neitherADeadChannelNorARefusedMessageHoldsUpAnother() throws IOException {
    setChannel("PIPELINE_CHANNEL_DEAD", LineageBackend.down() + "/s3cr3t-path");
    Definition.Builder both = orders().notify("dead").notify("oncall");
    hook.answer(body -> body.contains("2026-07-01") ? 400 : 200);

    run(both, 1, FAILS);
    run(both, 3, FAILS);

    assertThat(titles()).containsExactly("orders 2026-07-03: failed");
    assertThat(alerts().list(5))
        .filteredOn(alert -> alert.channel().equals("dead"))
        .extracting(alert -> alert.lastError().orElseThrow())
        .containsExactly("it refused the connection", "it refused the connection");
    store.maintenance().exportTo(folder.resolve("export"));
    assertThat(Files.readString(folder.resolve("export")))
        .contains("it refused the connection")
        .doesNotContain("s3cr3t");
  }

  @Test
  void ofManySendersOneSendsWhatAnotherProcessQueued() throws Exception {
    PipelineRuntime mute = withoutChannels();
    for (String name : List.of("a", "b", "c", "d")) {
      mute.execute(request(pipeline(name).notify("oncall"), 1).build(), FAILS);
    }
    assertThat(hook.posts()).isEmpty();

    together(4, i -> new AlertDelivery(RuntimeStore.of(store), variables).sendAll());

    assertThat(received("pipeline")).containsExactlyInAnyOrder("a", "b", "c", "d");
  }

  @Test
  void aMessageWhoseSenderDiedIsSentAgain() {
    withoutChannels().execute(request(orders, 1).build(), FAILS);
    StoredAlert taken = alerts().take("oncall", Set.of(), 0, false).orElseThrow();
    watchAt(Duration.ofSeconds(59));
    assertThat(titles()).isEmpty();

    watchAt(Duration.ofSeconds(60));

    assertThat(received("id")).containsExactly(taken.id());
  }

  @Test
  void aChannelThatComesBackGetsASummary() {
    hook.answer(body -> 503);
    IntStream.rangeClosed(1, 7).forEach(day -> run(orders, day, FAILS));
    hook.answer(body -> 200);

    watchAt(Duration.ofHours(1));

    assertThat(titles()).containsExactly("orders: 7 failed");
    assertThat(received("text").get(0))
        .contains(
            "For: 2026-07-01, 2026-07-02, 2026-07-03, 2026-07-04, 2026-07-05 and 2 more",
            "Latest: 2026-07-07, failed");
  }

  @Test
  void aBackfillsFailuresMakeOneMessage() {
    Definition checked = checked().notify("oncall", "failed", "blocked", "recovered").build();
    Job mixed =
        run -> {
          int day = run.context().date().getDayOfMonth();
          (day == 2 ? writes(REPEATED) : day % 3 == 0 ? writes(GOOD) : FAILS).run(run);
        };

    Backfill backfill =
        runtime.backfill(
            BackfillRequest.builder(checked, day(1).date(), day(9).date()).parallelism(2).build(),
            mixed);

    assertThat(titles()).containsExactly("orders backfill: 5 failed, 1 blocked");
    assertThat(received("next").get(0))
        .contains("pipeline backfills resume " + backfill.id() + " --retry-failed");
  }

  @Test
  void aBackfillThatIsCancelledOrAbandonedIsToldOf() {
    String cancelled = failTwoOfThree("a");
    failTwoOfThree("b");
    watchAt(Duration.ofMinutes(9));
    assertThat(titles()).isEmpty();

    store.backfills().cancel(cancelled, "hopeless");
    watchAt(Duration.ofMinutes(9));
    assertThat(titles()).containsExactly("a backfill: 2 failed");

    watchAt(Duration.ofMinutes(10));
    assertThat(titles()).containsExactly("a backfill: 2 failed", "b backfill: 2 failed");
  }

  @Test
  void aBackfillThatStopsShortIsToldOfBeforeItsLauncherReturns() {
    store.policies().apply("prices: {currency: USD, figures: {credits: 1}}", "prices");
    String id =
        store
            .backfills()
            .open(
                BackfillRequest.builder(orders.build(), day(1).date(), day(9).date())
                    .parallelism(1)
                    .build())
            .id();
    RuntimeStore.of(store).costs().setBudget(id, BigDecimal.valueOf(2));

    Backfill stopped =
        runtime.backfill(
            id,
            run -> {
              run.usage("credits", 1);
              FAILS.run(run);
            });

    assertThat(stopped.status()).isEqualTo(Backfill.Status.OPEN);
    assertThat(titles()).containsExactly("orders backfill: 2 failed");
  }

  @Test
  void aBackfillThatGoesOnIsToldOfAfterSixHours() {
    List<Integer> sentBefore = new CopyOnWriteArrayList<>();
    Definition slow = orders().lease(Duration.ofDays(1)).notify("oncall").build();

    runtime.backfill(
        BackfillRequest.builder(slow, day(1).date(), day(4).date()).parallelism(1).build(),
        run -> {
          int day = run.context().date().getDayOfMonth();
          watchAt(Duration.ofHours(3L * day));
          sentBefore.add(titles().size());
          (day < 3 ? FAILS : writes(GOOD)).run(run);
        });

    assertThat(sentBefore).containsExactly(0, 0, 1, 1);
    assertThat(titles()).containsExactly("orders backfill: 2 failed");
  }

  @Test
  void aCatchUpAfterDowntimeMakesOneMessage() {
    deploy(orders().cron("0 2 * * *").notify("oncall"));
    fixture.setTime(NOON.plus(Duration.ofDays(5)));
    runtime.runDue(Map.of("orders", FAILS));
    fixture.setTime(NOON.plus(Duration.ofDays(6)));
    runtime.runDue(Map.of("orders", FAILS));

    assertThat(titles()).containsExactly("orders: 5 failed", "orders 2026-07-15: failed");
  }

  @Test
  void discardingIsAuditedAndEndedAlertsAreDeletedAfterAMonth() {
    withoutChannels().execute(request(orders, 1).build(), FAILS);
    withoutChannels().execute(request(orders, 2).build(), FAILS);
    String first = alerts().list(5).get(0).id();

    assertThat(alerts().discard(Optional.of(first), Optional.empty(), "known")).isEqualTo(1);
    assertThat(alerts().discard(Optional.empty(), Optional.of("OnCall"), "retired")).isEqualTo(1);

    assertThatThrownBy(() -> alerts().discard(Optional.of(first), Optional.empty(), "again"))
        .hasMessageContaining("none with the id " + first + " is waiting");
    assertThat(store.audit().action("alerts.discarded").list(5))
        .extracting(AuditEntry::detail)
        .containsExactly("1 alert for oncall: retired", "1 alert with the id " + first + ": known");
    watchAt(Duration.ofDays(31));
    assertThat(hook.posts()).isEmpty();
    run(orders, 3, FAILS);
    assertThat(alerts().list(5)).extracting(StoredAlert::state).containsExactly(AlertState.SENT);
  }

  /** Works through a backfill as a process would that then dies. */
  private String failTwoOfThree(String name) {
    Definition definition = pipeline(name).notify("oncall").build();
    String id =
        store
            .backfills()
            .open(BackfillRequest.builder(definition, day(1).date(), day(3).date()).build())
            .id();
    DispatchStore.RunQueue queue = new DispatchStore.RunQueue(Optional.of(id), Set.of(), false);
    for (int i = 0; i < 2; i++) {
      LaunchableRun order =
          RuntimeStore.of(store).dispatch().offer(queue, Set.of()).order().orElseThrow();
      ((DefaultPipelineRuntime) runtime).execute(order, FAILS);
    }
    return id;
  }
}
