package dev.penstock.runtime.internal.events;

import dev.penstock.runtime.spi.EventSubscriber;

/** A subscriber that keeps connections open while it has events to take. */
public interface Recipient extends EventSubscriber {
  /** Closes them. More events may follow. */
  void rest();
}
