package dev.penstock.runtime.spi;

import dev.penstock.runtime.store.RunRecord;
import java.time.Instant;

/** A change to a run, as the outbox delivers it. */
public interface RunEvent {
  /**
   * What happened. A run has exactly one event from SUCCEEDED on, and it is the last; but after
   * BLOCKED may come REJECTED, or APPROVED and the end of its publication. Later versions may add
   * values.
   */
  enum Type {
    OPENED,
    /** Before its first claim, it took on a changed definition. */
    REDEFINED,
    WAITING,
    /** It may start, or publish what was blocked. */
    APPROVED,
    STARTED,
    ATTEMPT_FAILED,
    ATTEMPT_LOST,
    /** Its output passed the gate, and is on its way into a table. */
    PUBLISHING,
    /** The job worked, and it has no outputs. */
    SUCCEEDED,
    PUBLISHED,
    BLOCKED,
    SUPERSEDED,
    VOID,
    FAILED,
    CANCELLED,
    REJECTED
  }

  /** The same on every delivery of this event. */
  long id();

  Type type();

  /**
   * The attempt that it concerns; 0 before the first, and for a run that ends between two, and from
   * an approval on.
   */
  int attempt();

  /** When it happened, on the store's clock. */
  Instant at();

  /** The run as it is at delivery, which may be later than the event. */
  RunRecord run();
}
