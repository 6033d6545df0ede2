package dev.penstock.boundary;

import static dev.penstock.runtime.FailureClass.BAD_DATA;
import static dev.penstock.runtime.FailureClass.CONFLICT;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.FailureClass.UNCLASSIFIED;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.spi.FailureClassifier.Circumstances;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** What one try threw, and what that means. */
record FailedTry(Throwable thrown, FailureClass failureClass, boolean recognised) {
  static FailedTry of(Throwable thrown, TryProgress progress, BoundaryScope scope) {
    // An InterruptedException beneath one of these wrappers belongs to another thread.
    if (CauseChain.of(thrown).stream()
        .takeWhile(e -> !(e instanceof ExecutionException || e instanceof CompletionException))
        .anyMatch(InterruptedException.class::isInstance)) {
      Thread.currentThread().interrupt();
    }
    if (progress.isPartlyStored()) {
      return new FailedTry(thrown, OUTCOME_UNKNOWN, false);
    }
    Circumstances circumstances = Circumstances.of(progress.phase(), scope.isStopped());
    Optional<FailureClass> found =
        FailureAnalysis.classify(thrown, circumstances, scope.tuning().classifiers());
    return new FailedTry(
        thrown, found.orElse(circumstances.unlessCommitting(UNCLASSIFIED)), found.isPresent());
  }

  boolean isUnknown() {
    return failureClass == OUTCOME_UNKNOWN;
  }

  /** Whether the other system may be down or overloaded. */
  boolean isOutage() {
    return failureClass.isRetryable() || (isUnknown() && recognised);
  }

  boolean mayBeOwnWrite() {
    return failureClass == BAD_DATA || failureClass == CONFLICT;
  }

  /** The pause, or the one that the other side asked for if that is longer. */
  Duration atLeast(Duration pause) {
    return CauseChain.of(thrown).stream()
        .filter(JobFailure.class::isInstance)
        .flatMap(failure -> ((JobFailure) failure).retryAfter().stream())
        .findFirst()
        .filter(asked -> asked.compareTo(pause) > 0)
        .orElse(pause);
  }

  /** Describes the failure in a clause with no full stop. */
  String describe(BoundaryScope scope) {
    String text = FailureAnalysis.describe(thrown, scope.redactor(), scope.classification());
    return text.endsWith(".") ? text.substring(0, text.length() - 1) : text;
  }
}
