package dev.penstock.runtime.internal.run;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.failure.Causes;
import dev.penstock.runtime.internal.failure.Failures;
import dev.penstock.runtime.internal.model.Fault;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.internal.text.Redactor;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what ended an attempt into what may be stored of it. */
final class Faults {
  static final Fault EXITED =
      Fault.of(
          FailureClass.CONFIG_OR_BUG,
          "The job called System.exit before its output was checked. Return from it, or throw.");

  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final int MAX_FRAMES = 40;

  private final Claim claim;

  Faults(Claim claim) {
    this.claim = claim;
  }

  Fault of(Stop.Cause cause) {
    return switch (cause) {
      case CANCELLED -> Fault.of(FailureClass.CANCELLED, "The run was cancelled.");
      case LOST -> Fault.of(FailureClass.CONFLICT, "The attempt lost its lease.");
      case SHUTDOWN ->
          Fault.of(FailureClass.TRANSIENT, "The process was told to stop before the job was done.");
      case TIMEOUT ->
          Fault.of(
              FailureClass.RESOURCE_EXHAUSTED,
              "The attempt ran past its timeout of %s. Raise runtime_config.timeout, or cover less."
                  .formatted(Plain.duration(claim.spec().limits().timeout().orElseThrow())));
    };
  }

  /** A stack is logged only where the class does not explain the failure. */
  Fault of(Throwable thrown) {
    List<Throwable> chain = Causes.of(thrown);
    Optional<Throwable> stated = chain.stream().filter(Causes::isExplicit).findFirst();
    FailureClass found = classOf(thrown);
    if (found == FailureClass.CANCELLED && chain.stream().anyMatch(Causes::isInterrupt)) {
      return new Fault(found, "The job's thread was interrupted.", true);
    }
    Redactor redactor = claim.references().redactor();
    Classification classification = claim.spec().policies().classification();
    if ((found == FailureClass.UNCLASSIFIED || found == FailureClass.OUTCOME_UNKNOWN)
        && !chain.stream().allMatch(Causes::isExplicit)) {
      LOG.error("The job failed:\n{}", trace(Failures.redact(thrown, redactor, classification)));
    }
    String text = Failures.describe(thrown, redactor, classification);
    if (stated.orElse(null) instanceof JobFailure failure && failure.failureClass() == found) {
      return new Fault(found, text, failure.isRetryable());
    }
    boolean asItIs = stated.isPresent() || found == FailureClass.UNCLASSIFIED;
    return Fault.of(found, asItIs ? text : "The job failed: " + text + ".");
  }

  /** Nobody knows what the job was doing, so a lost contact may have been a commit. */
  private static FailureClass classOf(Throwable thrown) {
    return Failures.classify(thrown, Phase.EXECUTE, false)
        .filter(FailureClass.CANCELLED::equals)
        .or(() -> Failures.classify(thrown, Phase.COMMIT, false))
        .orElse(FailureClass.UNCLASSIFIED);
  }

  private static String trace(Throwable redacted) {
    return Causes.of(redacted).stream()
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
