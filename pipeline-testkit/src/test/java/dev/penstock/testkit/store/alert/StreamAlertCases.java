package dev.penstock.testkit.store.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.testkit.store.stream.ScriptedStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What a channel hears of a stream's health. */
public abstract class StreamAlertCases extends AlertTestBase {
  private static final String ALL = "[failed, blocked, down, stalled, lagging, recovered]";

  private Duration clock = Duration.ZERO;
  private Definition definition;
  private ScriptedStream stream;

  @Test
  void aDeadStreamIsToldOfOnceAndThenItsRecovery() {
    start(", when: " + ALL);
    keepUp(1);
    idle(10);
    assertThat(titles()).containsExactly("cases: down");
    assertThat(received("next").get(0)).contains("pipeline streams show cases");

    stream = ScriptedStream.started(store, definition);
    keepUp(4);
    assertThat(titles()).hasSize(1);
    keepUp(4);
    assertThat(titles()).containsExactly("cases: down", "cases: recovered");
  }

  @Test
  void aStreamThatDiesAgainWhileItCatchesUpIsToldOfAgain() {
    start("");
    idle(5);
    stream = ScriptedStream.started(store, definition);
    fallBehind(7);
    idle(5);

    assertThat(titles()).containsExactly("cases: down", "cases: lagging", "cases: down");
  }

  @Test
  void aShortRestartAndAStopAreNoNews() {
    start(", when: " + ALL);
    for (int restart = 0; restart < 2; restart++) {
      stream.fail();
      idle(1);
      stream = ScriptedStream.started(store, definition);
      keepUp(3);
    }
    RuntimeStore.of(store).streams().stop("cases", "upkeep");
    stream.finish();
    idle(4);

    assertThat(titles()).isEmpty();
  }

  @Test
  void aStreamThatFlapsIsToldOfOnceUnderTheDefaults() {
    start("");
    for (int flap = 0; flap < 2; flap++) {
      fallBehind(5);
      keepUp(2);
    }
    assertThat(titles()).containsExactly("cases: lagging");

    for (int minute = 0; minute < 8; minute++) {
      minute(() -> stream.report(position() + 1));
    }
    assertThat(titles()).containsExactly("cases: lagging", "cases: stalled");
  }

  @Test
  void aCrashLoopIsOneFailure() {
    start("");
    for (int crash = 0; crash < 3; crash++) {
      RuntimeStore.of(store)
          .workers()
          .fail(
              stream.lease(), StoredFailure.of(FailureClass.BAD_DATA, "No."), AttemptProgress.NONE);
      idle(2);
      stream = ScriptedStream.started(store, definition);
    }

    assertThat(titles()).containsExactly("cases: failed");
  }

  @Test
  void aBlockedStreamRecoversByRunningAndNotByItsApproval() {
    start(", when: [blocked, recovered]");
    stream.submit(stream.next(NOON, ScriptedStream.breaking(2, Optional.empty())));
    as("steward").approve(stream.runId(), "fine");
    idle(1);
    assertThat(received("cause"))
        .containsExactly(
            "A step failed the gate, so the stream has stopped. It was blocked by few_nulls, at step 1.");

    stream = ScriptedStream.started(store, definition);
    keepUp(7);
    assertThat(titles()).containsExactly("cases: blocked", "cases: recovered");
  }

  private void start(String when) {
    definition = yaml(ScriptedStream.YAML + "notify: [{channel: oncall" + when + "}]\n");
    stream = ScriptedStream.started(store, definition);
  }

  private void keepUp(int minutes) {
    for (int i = 0; i < minutes; i++) {
      minute(
          () -> {
            int waiting = (int) stream.state().position().distanceTo(stream.state().lag().ends());
            stream.commit(
                stream.next(NOON, Collections.nCopies(waiting + 1, NOON).toArray(Instant[]::new)));
            stream.report(position());
          });
    }
  }

  private void fallBehind(int minutes) {
    for (int i = 0; i < minutes; i++) {
      minute(
          () -> {
            stream.commit(stream.next(NOON, NOON));
            stream.report(position() + 20);
          });
    }
  }

  private void idle(int minutes) {
    for (int i = 0; i < minutes; i++) {
      clock = clock.plusMinutes(1);
      watchAt(clock);
    }
  }

  /** A minute passes, at whose end the job renews its lease and does some work. */
  private void minute(Runnable work) {
    clock = clock.plusMinutes(1);
    fixture.setTime(NOON.plus(clock));
    RuntimeStore.of(store).workers().renew(stream.lease(), AttemptProgress.NONE);
    work.run();
    watchAt(clock);
  }

  private long position() {
    return ScriptedStream.offset(stream.state().position());
  }
}
