package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.store.Failure;
import dev.penstock.runtime.store.Publication;
import java.util.Optional;

/**
 * How a launch left its run.
 *
 * @param attempt the attempt that this launch made, or 0 if it made none
 * @param accepted false if that attempt had been cancelled or lost before it reported
 */
record Ending(StoredRun run, int attempt, boolean accepted, Optional<Throwable> cause) {
  static Ending found(StoredRun run) {
    return new Ending(run, 0, true, Optional.empty());
  }

  boolean executed() {
    return attempt > 0;
  }

  boolean isTakenOver() {
    return !accepted && run.context().attempt() > attempt;
  }

  ExitCode exitCode() {
    if (isTakenOver()) {
      return ExitCode.BUSY;
    }
    return switch (run.status()) {
      case WAITING -> ExitCode.WAITING;
      case READY -> ExitCode.RETRYABLE;
      case RUNNING -> ExitCode.BUSY;
      case SUCCEEDED -> run.publication() == Publication.BLOCKED ? ExitCode.BLOCKED : ExitCode.OK;
      case FAILED ->
          run.failure().filter(Failure::retryable).isPresent()
              ? ExitCode.RETRYABLE
              : ExitCode.FAILED;
      case CANCELLED -> ExitCode.CANCELLED;
    };
  }
}
