package dev.penstock.boundary;

import static dev.penstock.boundary.Script.failureOf;
import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.BAD_DATA;
import static dev.penstock.runtime.FailureClass.CANCELLED;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.FailureClass.THROTTLED;
import static dev.penstock.runtime.FailureClass.TRANSIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;

class BoundaryTest {
  private final FakeTicker ticker = new FakeTicker();
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final Boundary.Builder builder = ticker.boundary("crm").meterRegistry(registry);
  private final Boundary boundary = builder.build();

  @AfterEach
  void clearThread() {
    Thread.interrupted();
    MDC.clear();
  }

  @ParameterizedTest
  @EnumSource
  void aWriteIsRepeatedOnlyIfNothingWasChanged(FailureClass failureClass) {
    Script script = Script.of(failureClass);
    if (failureClass.isRetryable()) {
      assertThat(boundary.write(script)).isEqualTo("done");
    } else {
      assertThat(failureOf(() -> boundary.write(script)).failureClass()).isEqualTo(failureClass);
      assertThat(script.calls()).isOne();
    }
  }

  @Test
  void aReadIsNotRepeatedOnAnUnrecognisedException() {
    IllegalStateException bug = new IllegalStateException("no such state");
    BoundaryFailure failure = failureOf(() -> boundary.read(new Script(bug)));

    assertThat(failure)
        .hasMessage("Cannot read from crm: java.lang.IllegalStateException: no such state.");
    assertThat(failure.original()).containsSame(bug);
    assertThat(failure.getCause().getStackTrace()).isEqualTo(bug.getStackTrace());
    assertThat(failure.tries()).isOne();
  }

  @Test
  void pausesDoubleUpToTheLongestAndVary() {
    Boundary patient =
        builder.maxTries(40).backOff(Duration.ofSeconds(1), Duration.ofSeconds(4)).build();
    Script down = Script.of(Collections.nCopies(40, TRANSIENT).toArray(FailureClass[]::new));

    assertThat(failureOf(() -> patient.read(down)))
        .hasMessage("Cannot read from crm after 40 tries: No. Try again later.");
    List<Long> millis = ticker.pauses.stream().map(Duration::toMillis).toList();
    assertThat(millis).hasSize(39);
    assertThat(millis.get(0)).isBetween(500L, 1000L);
    assertThat(millis.get(1)).isBetween(1000L, 2000L);
    assertThat(new HashSet<>(millis.subList(2, 39)))
        .hasSizeGreaterThan(1)
        .allSatisfy(pause -> assertThat(pause).isBetween(2000L, 4000L));
  }

  @Test
  void aPauseThatIsAskedForIsKeptUnlessItExceedsTheBudget() {
    Exception wait = JobFailure.throttled("Wait.", Duration.ofMinutes(3));
    BoundaryFailure failure = failureOf(() -> boundary.read(new Script(wait, wait)));

    assertThat(ticker.pauses).containsExactly(Duration.ofMinutes(3));
    assertThat(failure.failureClass()).isEqualTo(THROTTLED);
    assertThat(failure).hasMessageContaining("There is no time left to wait 3m.");
  }

  @Test
  void anIdempotentWriteIsRepeatedAndUnknownStaysUnknown() {
    assertThat(boundary.idempotentWrite(Script.of(OUTCOME_UNKNOWN))).isEqualTo("done");

    BoundaryFailure failure =
        failureOf(() -> boundary.idempotentWrite(Script.of(OUTCOME_UNKNOWN, AUTH)));
    assertThat(failure.failureClass()).isEqualTo(OUTCOME_UNKNOWN);
    assertThat(failure.isRetryable()).isFalse();
  }

  @Test
  void aProbeIsAskedAfterAPauseEvenWithNoTryLeft() {
    Script script = Script.of(OUTCOME_UNKNOWN);
    String result =
        builder
            .maxTries(1)
            .build()
            .write(script, () -> Optional.of("pauses: " + ticker.pauses.size()));

    assertThat(result).isEqualTo("pauses: 1");
    assertThat(script.calls()).isOne();
  }

  @ParameterizedTest
  @EnumSource(names = {"BAD_DATA", "CONFLICT"})
  void aProbeIsAskedAgainWhenTheFirstTryLandsLate(FailureClass duplicate) {
    Script script = Script.of(OUTCOME_UNKNOWN, duplicate);

    assertThat(boundary.write(script, () -> Optional.of("late").filter(s -> script.calls() == 2)))
        .isEqualTo("late");
  }

  @Test
  void aProbeDoesNotExcuseADuplicateOnTheFirstTry() {
    assertThat(
            failureOf(() -> boundary.write(Script.of(BAD_DATA), () -> Optional.of("theirs")))
                .failureClass())
        .isEqualTo(BAD_DATA);
  }

  @Test
  void aWriteIsNotRepeatedWhileItsProbeFails() {
    Script script = Script.of(OUTCOME_UNKNOWN);
    Script probe = Script.of(TRANSIENT, AUTH);
    BoundaryFailure failure =
        failureOf(() -> boundary.write(script, () -> Optional.of(probe.call())));

    assertThat(failure.failureClass()).isEqualTo(OUTCOME_UNKNOWN);
    assertThat(failure).hasMessageContaining("The probe failed too.");
    assertThat(List.of(script.calls(), probe.calls())).containsExactly(1, 2);
  }

  @Test
  void aProbeThatNeverSeesTheWriteDoesNotRepeatItForEver() {
    Script script = Script.of(OUTCOME_UNKNOWN, OUTCOME_UNKNOWN, OUTCOME_UNKNOWN);

    assertThat(failureOf(() -> builder.maxTries(2).build().write(script, Optional::empty)))
        .hasMessage(
            "Cannot write to crm after 2 tries: No. The probe has not seen it. It may have landed, so check before repeating it.");
  }

  @ParameterizedTest
  @EnumSource(names = {"TRANSIENT", "THROTTLED"})
  void anInterruptDuringBackOffCancelsAndIsKept(FailureClass first) {
    Boundary slow =
        Boundary.builder("crm")
            .backOff(Duration.ofHours(1), Duration.ofHours(1))
            .budget(Duration.ofDays(1))
            .build();
    Script script = Script.of(first);
    Thread caller = Thread.currentThread();
    new Thread(
            () -> {
              while (script.calls() == 0 || caller.getState() != Thread.State.TIMED_WAITING) {
                Thread.onSpinWait();
              }
              caller.interrupt();
            })
        .start();

    BoundaryFailure failure = failureOf(() -> slow.write(script));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(failure.failureClass()).isEqualTo(CANCELLED);
    assertThat(script.calls()).isOne();
  }

  @Test
  void anInterruptedWriteIsUnknownAndNoFurtherCallStarts() {
    Script script = new Script(new InterruptedException());

    assertThat(failureOf(() -> boundary.idempotentWrite(script)).failureClass())
        .isEqualTo(OUTCOME_UNKNOWN);
    assertThat(failureOf(() -> boundary.read(script)))
        .hasMessage("Cannot read from crm: the thread was interrupted.");
    assertThat(script.calls()).isOne();
  }

  @Test
  void anotherThreadsInterruptIsNotTakenForOurs() {
    failureOf(() -> boundary.read(new Script(new ExecutionException(new InterruptedException()))));

    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void theThresholdRestsADeadSystemAndThenLetsOneCallThrough() {
    Boundary guarded = builder.maxTries(1).failureThreshold(2, Duration.ofMinutes(1)).build();
    Script script = Script.of(TRANSIENT, BAD_DATA, TRANSIENT, TRANSIENT, TRANSIENT);
    for (int i = 0; i < 4; i++) {
      assertThat(failureOf(() -> guarded.read(script)).tries()).isOne();
    }
    assertThat(failureOf(() -> guarded.read(script)))
        .hasMessage(
            "Cannot read from crm: 2 calls in a row failed, so it is left alone for 1m. Try again later.");

    ticker.advance(Duration.ofMinutes(1));
    assertThat(failureOf(() -> guarded.read(script)).tries()).isOne();
    assertThat(failureOf(() -> guarded.read(script)).tries()).isZero();

    ticker.advance(Duration.ofMinutes(1));
    assertThat(List.of(guarded.read(script), guarded.read(script))).containsOnly("done");
  }

  @Test
  void aUsersClassifierComesFirstAndABrokenOneIsSkipped() {
    Boundary patient =
        builder
            .classifier((thrown, circumstances) -> null)
            .classifier(
                (thrown, circumstances) ->
                    Optional.of(TRANSIENT).filter(c -> thrown instanceof NoSuchFileException))
            .build();

    assertThat(patient.read(new Script(new UncheckedIOException(new NoSuchFileException("late")))))
        .isEqualTo("done");
  }

  @Test
  void anErrorIsCountedAndPassesThrough() {
    OutOfMemoryError error = new OutOfMemoryError();

    assertThatThrownBy(
            () ->
                boundary.read(
                    () -> {
                      throw error;
                    }))
        .isSameAs(error);
    assertThat(
            registry
                .get("pipeline.boundary.calls")
                .tag("class", "RESOURCE_EXHAUSTED")
                .timer()
                .count())
        .isOne();
  }

  @Test
  void callsAndRetriesAreCounted() {
    boundary.read(Script.of(THROTTLED, THROTTLED));

    assertThat(
            registry
                .get("pipeline.boundary.calls")
                .tags("boundary", "crm", "class", "NONE")
                .timer()
                .count())
        .isOne();
    assertThat(
            registry.get("pipeline.boundary.retries").tag("class", "THROTTLED").counter().count())
        .isEqualTo(2);
  }

  @Test
  void aBrokenRegistryChangesNoResult() {
    registry
        .config()
        .meterFilter(
            MeterFilter.deny(
                id -> {
                  throw new IllegalStateException();
                }));

    assertThat(boundary.read(Script.of(TRANSIENT))).isEqualTo("done");
    assertThat(failureOf(() -> boundary.read(Script.of(AUTH))).failureClass()).isEqualTo(AUTH);
  }

  @Test
  void nestedBoundariesRestoreTheMdc() {
    String seen =
        boundary.read(
            () -> Boundary.of("inner").read(() -> MDC.get("boundary")) + " " + MDC.get("boundary"));

    assertThat(seen).isEqualTo("inner crm");
    assertThat(MDC.get("boundary")).isNull();
  }

  @Test
  void misuseIsRefused() {
    assertThatThrownBy(() -> Boundary.of("a b"))
        .hasMessageStartingWith("Cannot use the boundary name 'a b'");
    assertThatThrownBy(() -> builder.maxTries(0))
        .hasMessage("Cannot set maxTries of the boundary crm: the number must be at least 1.");
    assertThatThrownBy(() -> builder.budget(Duration.ZERO)).hasMessageContaining("from 1 ms");
    assertThatThrownBy(() -> builder.backOff(Duration.ofHours(2), Duration.ofHours(1)))
        .hasMessageContaining("must not exceed");
    assertThatThrownBy(() -> boundary.effect("mail", () -> {}))
        .hasMessage(
            "Cannot carry out the effect 'mail': the boundary crm is not in a run. Use boundary.in(run).");
  }
}
