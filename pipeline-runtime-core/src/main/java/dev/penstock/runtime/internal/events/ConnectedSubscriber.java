package dev.penstock.runtime.internal.events;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.spi.EventSubscriber;

/** A subscriber that keeps connections open while it has events to take. */
public interface ConnectedSubscriber extends EventSubscriber {
  /** Closes the connections. More events may follow. */
  void disconnect();

  /** The backend is unavailable whatever the event, so no other event is offered for now. */
  final class SubscriberUnavailable extends PipelineException {
    public SubscriberUnavailable(ExitCode exitCode, String message) {
      super(exitCode, message);
    }
  }
}
