package dev.penstock.runtime.internal.attempt;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the exception or stop that ended an attempt into a failure that is safe to store. */
record AttemptFailures(ClaimedAttempt claim) {
  static final StoredFailure EXITED =
      StoredFailure.of(
          FailureClass.CONFIG_OR_BUG,
          "The job called System.exit before its output was checked. Return from it, or throw.");

  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final int MAX_FRAMES = 40;

  StoredFailure of(StopSignal.StopCause cause) {
    return switch (cause) {
      case CANCELLED -> StoredFailure.of(FailureClass.CANCELLED, "The run was cancelled.");
      case LOST -> StoredFailure.of(FailureClass.CONFLICT, "The attempt lost its lease.");
      case CUT_OFF ->
          StoredFailure.of(
              FailureClass.TRANSIENT,
              "The store could not be reached for a whole lease, so the job gave up its place in the pool.");
      case SHUTDOWN ->
          StoredFailure.of(
              FailureClass.TRANSIENT, "The process was told to stop before the job was done.");
      case TIMEOUT ->
          StoredFailure.of(
              FailureClass.RESOURCE_EXHAUSTED,
              "The attempt ran past its timeout of %s. Raise runtime_config.timeout, or cover less."
                  .formatted(SafeText.duration(claim.spec().limits().timeout().orElseThrow())));
    };
  }

  /** Logs a stack trace only if the failure's class does not explain it. */
  StoredFailure of(Throwable thrown) {
    List<Throwable> chain = CauseChain.of(thrown);
    Optional<Throwable> stated = chain.stream().filter(CauseChain::isExplicit).findFirst();
    FailureClass found = classOf(thrown);
    if (found == FailureClass.CANCELLED && chain.stream().anyMatch(CauseChain::isInterrupt)) {
      return new StoredFailure(found, "The job's thread was interrupted.", true);
    }
    SecretRedactor redactor = claim.references().redactor();
    Classification classification = claim.spec().policies().classification();
    if ((found == FailureClass.UNCLASSIFIED || found == FailureClass.OUTCOME_UNKNOWN)
        && !chain.stream().allMatch(CauseChain::isExplicit)) {
      LOG.error(
          "The job failed:\n{}", trace(FailureAnalysis.redact(thrown, redactor, classification)));
    }
    String text = FailureAnalysis.describe(thrown, redactor, classification);
    if (stated.orElse(null) instanceof JobFailure failure && failure.failureClass() == found) {
      return new StoredFailure(found, text, failure.isRetryable());
    }
    boolean asItIs = stated.isPresent() || found == FailureClass.UNCLASSIFIED;
    return StoredFailure.of(found, asItIs ? text : "The job failed: " + text + ".");
  }

  /** We cannot know what the job was doing, so a lost connection may have been a commit. */
  private static FailureClass classOf(Throwable thrown) {
    return FailureAnalysis.classify(thrown, Phase.EXECUTE, false)
        .filter(FailureClass.CANCELLED::equals)
        .or(() -> FailureAnalysis.classify(thrown, Phase.COMMIT, false))
        .orElse(FailureClass.UNCLASSIFIED);
  }

  private static String trace(Throwable redacted) {
    return CauseChain.of(redacted).stream()
        .map(cause -> cause.getMessage() + frames(cause))
        .collect(joining("\nCaused by "));
  }

  private static String frames(Throwable cause) {
    return Stream.of(cause.getStackTrace())
        .limit(MAX_FRAMES)
        .map(frame -> "\n\tat " + frame)
        .collect(joining());
  }
}
