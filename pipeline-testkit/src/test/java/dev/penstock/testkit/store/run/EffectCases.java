package dev.penstock.testkit.store.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.boundary.Boundary;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.attempt.RunEffects;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.store.Effect;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Cases that show that an effect on another system happens once, or is recorded as unknown. */
public abstract class EffectCases extends StoreTestBase {
  private final List<String> sent = new CopyOnWriteArrayList<>();

  @Test
  void anEffectIsNotRepeatedByALaterAttemptOrRetryButIsByAReprocess() {
    fixture.setTime(NOON);
    closing(
        new PausedLaunch(withoutHeartbeats(), request(pipeline("notify"), 3).build(), this::mail));
    fixture.setTime(NOON.plus(LEASE));
    Job mailThenFail =
        run -> {
          mail(run);
          fails(FailureClass.BAD_DATA).run(run);
        };

    assertThat(run(pipeline("notify"), 3, mailThenFail).run().context().attempt()).isEqualTo(2);
    assertExit(run(pipeline("notify"), 3, this::mail), ExitCode.OK);
    assertThat(sent).hasSize(1);

    RunRequest resend = request(pipeline("notify"), 3).reprocess("resend").build();
    runtime.execute(resend, mailThenFail);
    assertExit(runtime.execute(resend, this::mail), ExitCode.OK);
    assertThat(sent).hasSize(2);
  }

  @Test
  void aCrashInMidSendIsOfUnknownOutcomeUntilItIsSettled() {
    for (boolean landed : List.of(true, false)) {
      RunRequest request = crashInMidSend();

      RunResult next = runtime.execute(request, this::mail);
      assertExit(next, ExitCode.FAILED);
      assertThat(next.summary()).contains("OUTCOME_UNKNOWN", "pipeline effects settle");
      assertThat(store.effects().unknown(10)).extracting(Effect::name).containsExactly("mail");

      String runId = next.run().runId();
      store.effects().settle(runId, "mail", landed, "asked the provider");
      store.effects().settle(runId, "mail", landed, "asked again");
      assertThatThrownBy(() -> store.effects().settle(runId, "mail", !landed, "guessed"))
          .hasMessageContaining("only one of unknown outcome");
      assertExit(runtime.execute(request, this::mail), ExitCode.OK);
      assertThat(sent).hasSize(landed ? 0 : 1);
      assertThat(store.effects().unknown(10)).isEmpty();
    }
  }

  @Test
  void aProbeSettlesWhatACrashLeftUnknown() {
    for (boolean landed : List.of(true, false)) {
      RunResult next =
          runtime.execute(
              crashInMidSend(),
              run ->
                  Boundary.of("smtp").in(run).effect("mail", () -> sent.add("mail"), () -> landed));

      assertExit(next, ExitCode.OK);
      assertThat(sent).hasSize(landed ? 0 : 1);
      assertThat(store.effects().list(next.run().runId(), 10))
          .extracting(Effect::state)
          .containsExactly(Effect.State.LANDED);
    }
  }

  @Test
  void aWorkerThatLostItsRunStartsNoEffect() {
    PausedLaunch cancelled = pause(request(pipeline("notify"), 3).build(), run -> {});
    store.runs().cancel(cancelled.runId(), "wrong day");

    assertExit(cancelled.finishWith(this::mail), ExitCode.CANCELLED);
    assertThat(sent).isEmpty();
  }

  @Test
  void losingTheFirstReplyToEachCommandSendsOnce() {
    RunResult result =
        runtime(FaultyNetwork.losingFirstReplies(store, ConcurrentHashMap.newKeySet()))
            .build()
            .execute(request(pipeline("notify"), 3).build(), this::mail);

    assertExit(result, ExitCode.OK);
    assertThat(sent).hasSize(1);
    assertThat(actions(result.run().runId())).containsOnlyOnce("effect.started", "effect.landed");
  }

  @Test
  void afterPublishRunsOnceOnWhatWasPublishedAndNeverOnWhatWasBlocked() throws IOException {
    Definition.Builder delivering =
        pipeline("orders")
            .output(daily(ASSET).contract(contract()))
            .afterPublish(script("cat \"$PIPELINE_OUTPUT_DIR\"/*"), false);

    assertExit(run(delivering, 3, writes("id,note\n1,a\n1,a\n")), ExitCode.BLOCKED);
    assertExit(run(delivering, 3, writes("id,note\n1,a\n")), ExitCode.OK);
    assertThat(run(delivering, 3, writes("again")).summary()).contains("nothing to do");

    assertThat(delivered()).containsExactly("id,note", "1,a");
  }

  @Test
  void aDeliveryThatIsLeftToDoIsFinishedByTheNextLaunch() throws IOException {
    Definition.Builder delivering =
        orders().afterPublish(script("test -e up || exit 75; echo sent"), false);
    assertThatThrownBy(
            () -> dyingAfter("decide").execute(request(delivering, 3).build(), writes("x")))
        .hasMessage("died");

    RunResult down = run(delivering, 3, writes("y"));
    assertExit(down, ExitCode.RETRYABLE);
    assertThat(down.summary()).contains("published, but not delivered");

    Files.createFile(folder.resolve("up"));
    assertExit(run(delivering, 3, writes("z")), ExitCode.OK);
    assertThat(delivered()).containsExactly("sent");
    assertThat(visible(ASSET, 3)).contains("x");
  }

  @Test
  void aDeliveryThatBrokeOffIsRepeatedOnlyIfItIsIdempotent() throws IOException {
    fixture.setTime(NOON);
    Definition.Builder once = orders().afterPublish(script("echo once"), false);
    Definition.Builder anyTimes = orders().afterPublish(script("echo repeated"), true);
    for (RunRequest request : List.of(request(once, 1).build(), request(anyTimes, 2).build())) {
      assertThatThrownBy(() -> dyingAfter("beginDelivery").execute(request, writes("x")))
          .hasMessage("died");
      assertExit(runtime.execute(request, writes("x")), ExitCode.BUSY);
    }
    fixture.setTime(NOON.plus(LEASE));

    assertExit(run(anyTimes, 2, writes("x")), ExitCode.OK);
    RunResult unknown = run(once, 1, writes("x"));
    assertExit(unknown, ExitCode.FAILED);
    assertThat(delivered()).containsExactly("repeated");

    store.effects().settle(unknown.run().runId(), "after_publish", false, "not in the inbox");
    assertExit(run(once, 1, writes("x")), ExitCode.OK);
    assertThat(delivered()).containsExactly("repeated", "once");
  }

  @Test
  void aLateDeliveryLeavesOutPartitionsThatHaveSinceBeenReplaced() throws IOException {
    Definition.Builder delivering =
        pipeline("orders")
            .output(daily(ASSET).lastPartitions(2))
            .afterPublish(script("test -e up || exit 75; ls \"$PIPELINE_OUTPUT_DIR\""), false);
    run(delivering, 2, writes("old"));
    run(delivering, 3, writes("new"));
    Files.createFile(folder.resolve("up"));

    assertExit(run(delivering, 2, writes("old")), ExitCode.OK);
    assertThat(delivered()).containsExactly("day=2026-07-01");
  }

  @Test
  void aDeliveryThatFailsHasAnUnknownOutcome() throws IOException {
    Definition.Builder delivering = orders().afterPublish(script("echo half; exit 1"), false);

    assertExit(run(delivering, 3, writes("x")), ExitCode.FAILED);
    assertThat(run(delivering, 3, writes("x")).summary())
        .contains("it is not known whether it landed");
    assertThat(delivered()).containsExactly("half");
  }

  private void mail(Run run) {
    Boundary.of("smtp").in(run).effect("mail", () -> sent.add("mail"));
  }

  /** Leaves a run whose worker recorded an effect's start, and was not heard from again. */
  private RunRequest crashInMidSend() {
    fixture.setTime(NOON);
    RunRequest request = another(pipeline("notify"), 3);
    closing(
        new PausedLaunch(
            withoutHeartbeats(),
            request,
            run -> {
              RunEffects effects = RunServices.of(run).ledger();
              effects.begin("mail");
            }));
    assertThat(store.effects().unknown(10)).isEmpty();
    fixture.setTime(NOON.plus(LEASE));
    return request;
  }

  private List<String> script(String commands) {
    return List.of(
        "sh", "-c", "cd \"$0\" && exec >>delivered && { " + commands + "; }", folder.toString());
  }

  private List<String> delivered() throws IOException {
    return Files.readAllLines(folder.resolve("delivered"));
  }
}
