package dev.penstock.lineage.internal.send;

import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.events.ConnectedSubscriber;

/** Sends events through one transport. It is used by one thread at a time. */
interface EventSender {
  /**
   * Returns once the event is safe with the backend.
   *
   * @throws PipelineException otherwise, with no secret in its message
   */
  void send(OpenLineage.RunEvent event);

  default void close() {}

  /** The exception for a fault of the transport, which the next event would meet too. */
  static PipelineException failed(String where, String cause) {
    return new ConnectedSubscriber.SubscriberUnavailable(
        ExitCode.RETRYABLE, "Cannot send lineage to " + where + ": " + cause + ".");
  }

  static PipelineException misconfigured(String cause) {
    return new ConnectedSubscriber.SubscriberUnavailable(
        ExitCode.INVALID, "Cannot use the OpenLineage settings: " + cause + ".");
  }
}
