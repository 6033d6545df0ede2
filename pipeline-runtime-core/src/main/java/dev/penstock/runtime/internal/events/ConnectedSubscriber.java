package dev.penstock.runtime.internal.events;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.spi.EventSubscriber;

/** A subscriber that keeps connections open while it has events to take. */
public interface ConnectedSubscriber extends EventSubscriber {
  /** Closes them. More events may follow. */
  void disconnect();

  /** A refusal that has nothing to do with the event, so that no other is worth offering now. */
  final class SubscriberUnavailable extends PipelineException {
    public SubscriberUnavailable(ExitCode exitCode, String message) {
      super(exitCode, message);
    }
  }
}
