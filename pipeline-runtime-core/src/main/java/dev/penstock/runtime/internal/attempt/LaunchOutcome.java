package dev.penstock.runtime.internal.attempt;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AttemptStore.LaunchReply;
import dev.penstock.runtime.store.Failure;
import dev.penstock.runtime.store.Publication;
import java.util.Optional;

/**
 * The state in which a launch left its run, from which the exit code follows.
 *
 * @param attempt the attempt that this launch made, or 0 if it made none
 * @param accepted false if that attempt had been cancelled or lost before it reported
 * @param obstacle another run of the pipeline, which has to end before this one starts
 */
public record LaunchOutcome(
    StoredRun run,
    int attempt,
    boolean accepted,
    Optional<Throwable> cause,
    Optional<StoredRun> obstacle) {
  public static LaunchOutcome found(LaunchReply launched) {
    return new LaunchOutcome(launched.run(), 0, true, Optional.empty(), launched.obstacle());
  }

  public LaunchOutcome with(StoredRun later) {
    return new LaunchOutcome(later, attempt, accepted, cause, obstacle);
  }

  public boolean executed() {
    return attempt > 0;
  }

  public boolean isTakenOver() {
    return !accepted && run.context().attempt() > attempt;
  }

  public ExitCode exitCode() {
    if (isTakenOver() || obstacle.isPresent()) {
      return ExitCode.BUSY;
    }
    return switch (run.status()) {
      case WAITING -> ExitCode.WAITING;
      case READY -> ExitCode.RETRYABLE;
      case RUNNING -> ExitCode.BUSY;
      case SUCCEEDED ->
          switch (run.publication()) {
            case NONE, PUBLISHED, SUPERSEDED -> ExitCode.OK;
            case BLOCKED, REJECTED -> ExitCode.BLOCKED;
            case PUBLISHING -> ExitCode.RETRYABLE;
            case VOID -> ExitCode.FAILED;
          };
      case FAILED ->
          run.failure().filter(Failure::isRetryable).isPresent()
              ? ExitCode.RETRYABLE
              : ExitCode.FAILED;
      case CANCELLED ->
          run.publication() == Publication.REJECTED ? ExitCode.BLOCKED : ExitCode.CANCELLED;
    };
  }
}
