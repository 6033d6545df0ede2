package dev.penstock.runtime.spi;

/**
 * Receives the events of every run in the store, from the first launch that had it installed. Each
 * run's events arrive in order and at least once, on a daemon thread of any worker that has a
 * subscriber of this name. Nothing that it does changes a run's result.
 *
 * <p>You implement it, so it gains only default methods.
 */
public interface EventSubscriber {
  /** Identifies its queue in the store; keep it stable. */
  String name();

  /** Takes one event. If it throws, the event and those behind it wait for a later launch. */
  void accept(RunEvent event) throws Exception;
}
