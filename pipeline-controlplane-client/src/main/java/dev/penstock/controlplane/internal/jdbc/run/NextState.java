package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The state that a run moves to, with the rule for what follows a failed attempt.
 *
 * @param dueIn when a run that workers are offered is next offered; empty for never
 */
record NextState(
    RunStatus status,
    Publication publication,
    Optional<StoredFailure> fault,
    List<String> waitingFor,
    Optional<Duration> dueIn) {
  /** How long the worker that ended a run has to show its output, before another is asked to. */
  private static final Duration WRAP_UP = Duration.ofSeconds(10);

  private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);

  /** A retry waits twice as long each time, except after a lost lease, which was a wait already. */
  static NextState afterFailure(
      int attempt, int maxAttempts, Attempt.Outcome outcome, StoredFailure fault) {
    if (!fault.isRetryable()) {
      return failed(fault);
    }
    if (attempt >= maxAttempts) {
      String last = " That was the last of " + SafeText.count(maxAttempts, "attempt") + ".";
      return failed(new StoredFailure(fault.failureClass(), fault.message() + last, false));
    }
    return ready(
        Optional.of(fault),
        outcome == Attempt.Outcome.LOST
            ? Duration.ZERO
            : FIRST_PAUSE.multipliedBy(1L << Math.min(attempt - 1, 6)));
  }

  static NextState ready(Optional<StoredFailure> fault, Duration pause) {
    return new NextState(RunStatus.READY, Publication.NONE, fault, List.of(), Optional.of(pause));
  }

  static NextState waiting(List<String> missing) {
    return new NextState(
        RunStatus.WAITING, Publication.NONE, Optional.empty(), missing, Optional.of(Duration.ZERO));
  }

  static NextState succeeded(Publication publication) {
    return new NextState(
        RunStatus.SUCCEEDED, publication, Optional.empty(), List.of(), Optional.of(WRAP_UP));
  }

  /** A run that failed for a reason that may pass stays due, so that a new run can follow it. */
  static NextState failed(StoredFailure fault) {
    Optional<Duration> dueIn = Optional.of(Duration.ZERO).filter(now -> fault.isRetryable());
    return new NextState(RunStatus.FAILED, Publication.NONE, Optional.of(fault), List.of(), dueIn);
  }

  static NextState cancelled(Publication publication, String message) {
    Optional<StoredFailure> fault = Optional.of(StoredFailure.of(FailureClass.CANCELLED, message));
    return new NextState(RunStatus.CANCELLED, publication, fault, List.of(), Optional.empty());
  }
}
