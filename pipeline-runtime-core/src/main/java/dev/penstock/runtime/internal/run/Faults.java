package dev.penstock.runtime.internal.run;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.Fault;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.Plain;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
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
  private static final int MAX_CAUSES = 20;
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

  /** The outermost cause that is recognised decides. Anything else is logged with its stack. */
  Fault of(Throwable thrown) {
    List<Throwable> chain =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES).toList();
    for (Throwable cause : chain) {
      if (cause instanceof InterruptedException || cause instanceof ClosedByInterruptException) {
        return new Fault(FailureClass.CANCELLED, "The job's thread was interrupted.", true);
      }
      FailureClass known = classOf(cause);
      if (known != FailureClass.UNCLASSIFIED || cause instanceof JobFailure) {
        return Fault.of(known, describe(cause));
      }
    }
    LOG.error(
        "The job failed:\n{}", chain.stream().map(this::trace).collect(joining("\nCaused by ")));
    Throwable root = chain.get(chain.size() - 1);
    String causedBy = chain.size() == 1 ? "" : ", caused by " + describe(root);
    return Fault.of(FailureClass.UNCLASSIFIED, describe(thrown) + causedBy);
  }

  private static FailureClass classOf(Throwable cause) {
    if (cause instanceof JobFailure failure) {
      return failure.failureClass();
    }
    if (cause instanceof PipelineException refusal) {
      return refusal.exitCode() == ExitCode.RETRYABLE
          ? FailureClass.TRANSIENT
          : FailureClass.CONFIG_OR_BUG;
    }
    if (cause instanceof OutOfMemoryError
        || (cause instanceof IOException io && IoErrors.isDiskFull(io))) {
      return FailureClass.RESOURCE_EXHAUSTED;
    }
    if (cause instanceof NoSuchFileException) {
      return FailureClass.CONFIG_OR_BUG;
    }
    if (cause instanceof CharacterCodingException) {
      return FailureClass.BAD_DATA;
    }
    return cause instanceof AccessDeniedException ? FailureClass.AUTH : FailureClass.UNCLASSIFIED;
  }

  private String describe(Throwable cause) {
    String text;
    if (cause instanceof JobFailure || cause instanceof PipelineException) {
      text = String.valueOf(cause.getMessage());
    } else if (cause instanceof IOException io && classOf(io) != FailureClass.UNCLASSIFIED) {
      text = "The job failed: " + IoErrors.describe(io) + ".";
    } else if (claim.spec().policies().isSensitive() || cause.getMessage() == null) {
      text = cause.getClass().getName();
    } else {
      text = cause.getClass().getName() + ": " + cause.getMessage();
    }
    return claim.references().redactor().apply(Plain.shorten(text, 100_000));
  }

  private String trace(Throwable cause) {
    return describe(cause)
        + Stream.of(cause.getStackTrace())
            .limit(MAX_FRAMES)
            .map(frame -> "\n\tat " + frame)
            .collect(joining());
  }
}
