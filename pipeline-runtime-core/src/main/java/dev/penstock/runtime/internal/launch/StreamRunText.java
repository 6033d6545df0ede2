package dev.penstock.runtime.internal.launch;

import dev.penstock.runtime.internal.model.stream.StreamAdvice;
import dev.penstock.runtime.store.Failure;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import java.util.Optional;

/** Words what differs in the summary of a stream's run. An empty result means that nothing does. */
final class StreamRunText {
  private StreamRunText() {}

  static Optional<String> state(RunRecord run) {
    if (run.status() != RunStatus.SUCCEEDED) {
      return Optional.of("interrupted")
          .filter(any -> run.status() == RunStatus.READY && !run.attempts().isEmpty());
    }
    return switch (run.publication()) {
      case NONE, PUBLISHED -> Optional.of("stopped");
      case BLOCKED ->
          Optional.of("a step was blocked by the gate, and nothing of it was committed");
      case REJECTED -> Optional.of("a blocked step was rejected");
      case SUPERSEDED -> Optional.of("a step was blocked, and no longer holds the stream up");
      case PUBLISHING, VOID -> Optional.empty();
    };
  }

  static Optional<String> next(RunRecord run) {
    String name = run.context().pipelineId();
    return switch (run.status()) {
      case WAITING, CANCELLED -> Optional.empty();
      case READY -> Optional.of(StreamAdvice.LAUNCH).filter(any -> !run.attempts().isEmpty());
      case RUNNING ->
          Optional.of(
              "%s holds it, and a launch with --wait stands by to take over. To stop it: pipeline streams stop %s --reason TEXT"
                  .formatted(run.attempts().get(run.attempts().size() - 1).worker(), name));
      case FAILED ->
          Optional.of(
              "The steps that it committed stay. "
                  + (run.failure().filter(Failure::isRetryable).isPresent()
                      ? "Launch it again."
                      : "Fix the cause, then launch it again."));
      case SUCCEEDED ->
          Optional.of(
              run.publication() == Publication.BLOCKED || run.publication() == Publication.REJECTED
                  ? StreamAdvice.afterBlock(run.runId(), run.publication())
                  : "The stream's next launch goes on from its last committed step. To see where it stands: pipeline streams show "
                      + name);
    };
  }
}
