package dev.penstock.boundary;

import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.BAD_DATA;
import static dev.penstock.runtime.FailureClass.CANCELLED;
import static dev.penstock.runtime.FailureClass.CONFIG_OR_BUG;
import static dev.penstock.runtime.FailureClass.CONFLICT;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.FailureClass.RESOURCE_EXHAUSTED;
import static dev.penstock.runtime.FailureClass.THROTTLED;
import static dev.penstock.runtime.FailureClass.TRANSIENT;
import static dev.penstock.runtime.FailureClass.UNCLASSIFIED;
import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.attempt.TestHarness;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.FailureClassifier.Circumstances;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call through a boundary, from its first try to its result. Used by one thread, once. */
final class BoundaryCall<T extends @Nullable Object> {
  enum CallKind {
    READ("read from", Phase.EXECUTE),
    IDEMPOTENT_WRITE("write to", Phase.COMMIT),
    WRITE("write to", Phase.COMMIT);

    private final String verb;
    private final Phase phase;

    CallKind(String verb, Phase phase) {
      this.verb = verb;
      this.phase = phase;
    }
  }

  /** The work of one try. */
  interface CallStep<T extends @Nullable Object> {
    T run(TryProgress progress) throws Exception;

    static CallStep<Boolean> of(Boundary.Action action) {
      return progress -> {
        action.run();
        return true;
      };
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Boundary.class);
  private static final Duration LEASE_POLL = Duration.ofMillis(100);

  private final BoundaryScope scope;
  private final CallKind kind;
  private final CallStep<T> step;
  private final @Nullable CallStep<Optional<T>> probe;

  private long startedAt;
  private int tries;
  private boolean unknown;
  private boolean sentBefore;
  private boolean isProbe;
  private @Nullable String effect;
  private @Nullable FailedTry last;
  private @Nullable Function<Throwable, Optional<Duration>> pauses;

  BoundaryCall(
      BoundaryScope scope, CallKind kind, CallStep<T> step, @Nullable CallStep<Optional<T>> probe) {
    this.scope = scope.onThisThread();
    this.kind = kind;
    this.step = step;
    this.probe = probe;
  }

  /** Notes that an earlier attempt sent this write, which could still land late. */
  void markSentBefore() {
    sentBefore = true;
  }

  void markEffect(String name) {
    effect = name;
  }

  T make() {
    startedAt = scope.now();
    CircuitBreaker threshold = scope.threshold();
    try (BoundaryLogIds.MdcScope ids = scope.logIds().enter()) {
      if (!threshold.admits(startedAt)) {
        throw failure(TRANSIENT, threshold.refusal(), "Try again later.");
      }
      T result = tryUntilDone();
      if (kind == CallKind.WRITE) {
        TryProgress.landed();
      }
      threshold.answered();
      scope.meters().succeeded(scope.now() - startedAt);
      return result;
    } catch (BoundaryFailure e) {
      if (last != null && !scope.isStopped()) {
        if (last.isOutage()) {
          threshold.failed(scope.now());
        } else {
          threshold.answered();
        }
      }
      scope.meters().failed(e.failureClass(), scope.now() - startedAt);
      throw e;
    } catch (Error e) {
      FailureClass found = e instanceof OutOfMemoryError ? RESOURCE_EXHAUSTED : UNCLASSIFIED;
      scope.meters().failed(found, scope.now() - startedAt);
      throw e;
    }
  }

  private T tryUntilDone() {
    while (true) {
      awaitTurn();
      if (last != null) {
        scope.meters().retried(last.failureClass());
      }
      tries++;
      TryProgress progress = new TryProgress(kind.phase, unknown);
      try {
        TestHarness harness = scope.harness();
        return harness == null
            ? tryOnce(progress)
            : harness.intercept(
                scope.tuning().name(),
                kind == CallKind.WRITE,
                Optional.ofNullable(effect),
                () -> tryOnce(progress));
      } catch (Exception e) {
        Optional<T> landed = recover(FailedTry.of(e, progress, scope));
        if (landed.isPresent()) {
          return landed.get();
        }
      }
    }
  }

  private T tryOnce(TryProgress progress) throws Exception {
    return progress
        .timer()
        .run(
            timeForTry(),
            () -> kind == CallKind.WRITE ? progress.asWrite(step) : step.run(progress),
            scope::isStopped,
            progress::isWhole,
            () -> overdue(progress));
  }

  /**
   * How long one try may take. A write and a probe each get the whole budget, since cutting either
   * short would leave an outcome unknown.
   */
  private Duration timeForTry() {
    return kind == CallKind.WRITE || isProbe
        ? scope.tuning().budget()
        : scope.budgetLeft(startedAt);
  }

  private JobFailure overdue(TryProgress progress) {
    return new JobFailure(
        Circumstances.of(progress.phase(), scope.isStopped()).lostContact(),
        "the try was interrupted at the boundary's budget of %s; set a longer budget if it needs more time"
            .formatted(SafeText.duration(scope.tuning().budget())));
  }

  private void awaitTurn() {
    if (scope.isStopped()) {
      throw stopped();
    }
    while (kind == CallKind.WRITE && scope.isLeaseInDoubt()) {
      if (!scope.hasTimeFor(LEASE_POLL, startedAt)) {
        throw failure(
            TRANSIENT,
            "the run's lease is in doubt, so another worker may be making the same call",
            "Check that the store can be reached.");
      }
      sleep(LEASE_POLL);
    }
  }

  /** Returns the result of a write that proves to have landed, or empty to try again. */
  private Optional<T> recover(FailedTry failed) {
    last = failed;
    unknown |= failed.isUnknown();
    if (failed.isUnknown() && kind == CallKind.WRITE) {
      return settle(failed);
    }
    if (failed.isUnknown() || failed.failureClass().isRetryable()) {
      Duration pause = nextPause(failed).orElseThrow(() -> gaveUp(failed, ""));
      if (!scope.hasTimeFor(pause, startedAt)) {
        throw gaveUp(failed, "There is no time left to wait " + SafeText.duration(pause) + ". ");
      }
      backOff(failed, pause, "trying again");
      return Optional.empty();
    }
    if (probe != null && (unknown || sentBefore) && failed.mayBeOwnWrite()) {
      return Optional.of(ask(probe, failed).orElseThrow(() -> gaveUp(failed, "")));
    }
    throw gaveUp(failed, "");
  }

  /**
   * Asks the probe about a write of unknown outcome. It is asked even when no try is left, since
   * its answer may be a success.
   */
  private Optional<T> settle(FailedTry failed) {
    if (probe == null) {
      throw gaveUp(failed, "");
    }
    Optional<Duration> pause = nextPause(failed).filter(time -> scope.hasTimeFor(time, startedAt));
    backOff(failed, pause.orElse(scope.tuning().backOff().first()), "asking the probe");
    Optional<T> landed = ask(probe, failed);
    if (landed.isEmpty() && pause.isEmpty()) {
      throw gaveUp(failed, "The probe has not seen it. ");
    }
    return landed;
  }

  private Optional<T> ask(CallStep<Optional<T>> question, FailedTry failed) {
    CallStep<Optional<T>> checked =
        progress -> requireNonNull(question.run(progress), "the probe returned null");
    BoundaryCall<Optional<T>> asking = new BoundaryCall<>(scope, CallKind.READ, checked, null);
    asking.startedAt = startedAt;
    asking.isProbe = true;
    try {
      return asking.tryUntilDone();
    } catch (BoundaryFailure e) {
      unknown = true;
      throw gaveUp(failed, "The probe failed too. " + e.getMessage() + " ");
    }
  }

  private Optional<Duration> nextPause(FailedTry failed) {
    if (pauses == null) {
      pauses = scope.tuning().backOff().start();
    }
    return pauses.apply(failed.thrown()).map(failed::atLeast);
  }

  private void backOff(FailedTry failed, Duration pause, String next) {
    if (scope.isStopped()) {
      throw stopped();
    }
    LOG.warn(
        "Try {} to {} {} ended as {}; {} in {}: {}.",
        tries,
        kind.verb,
        scope.tuning().name(),
        failed.failureClass(),
        next,
        SafeText.duration(pause),
        failed.describe(scope));
    sleep(pause);
  }

  private void sleep(Duration time) {
    if (!scope.sleep(time)) {
      throw stopped();
    }
  }

  private BoundaryFailure stopped() {
    boolean byRun = scope.run().map(RunServices::isStopped).orElse(false);
    return failure(CANCELLED, byRun ? "the run has stopped" : "the thread was interrupted", "");
  }

  private BoundaryFailure gaveUp(FailedTry failed, String remark) {
    return failure(failed.failureClass(), failed.describe(scope), remark + wayOut(failed));
  }

  private String wayOut(FailedTry failed) {
    return switch (unknown ? OUTCOME_UNKNOWN : failed.failureClass()) {
      case TRANSIENT, THROTTLED -> "Try again later.";
      case AUTH -> "Check the credentials and what they permit.";
      case CONFLICT -> "Read the current state before trying again.";
      case OUTCOME_UNKNOWN, BAD_DATA, CONFIG_OR_BUG, RESOURCE_EXHAUSTED, CANCELLED, UNCLASSIFIED ->
          "";
    };
  }

  private BoundaryFailure failure(FailureClass latest, String cause, String wayOut) {
    FailureClass found = unknown ? OUTCOME_UNKNOWN : latest;
    boolean repeatable = kind != CallKind.WRITE;
    String doubt =
        repeatable
            ? " It may have landed, and is safe to repeat."
            : " It may have landed, so check before repeating it.";
    String message =
        "Cannot %s %s%s: %s. %s"
                .formatted(
                    kind.verb,
                    scope.tuning().name(),
                    tries > 1 ? " after " + tries + " tries" : "",
                    cause,
                    wayOut)
                .strip()
            + (unknown && kind != CallKind.READ ? doubt : "");
    boolean retryable =
        found.isRetryable() || (unknown && repeatable && last != null && last.isOutage());
    Throwable original = last == null ? null : last.thrown();
    return new BoundaryFailure(found, retryable, message, tries, standIn(found), original);
  }

  private @Nullable Throwable standIn(FailureClass found) {
    // This cause tells the runtime that the host interrupted the thread, after which the run may be
    // tried again.
    if (found == CANCELLED && Thread.currentThread().isInterrupted()) {
      return new InterruptedException();
    }
    return last == null
        ? null
        : FailureAnalysis.redact(last.thrown(), scope.redactor(), scope.classification());
  }
}
