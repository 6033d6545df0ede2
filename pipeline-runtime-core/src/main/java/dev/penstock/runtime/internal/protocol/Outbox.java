package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.StoredEvent;
import java.time.Duration;
import java.util.List;

/** Each subscriber's queue of run events. */
public interface Outbox {
  /** Queues every later event for this subscriber. */
  void subscribe(String subscriber);

  /**
   * Takes the oldest undelivered event of up to {@code limit} runs. No one else gets them, or the
   * events behind them, until they are settled or {@code hold} has passed.
   */
  List<StoredEvent> take(String subscriber, int limit, Duration hold);

  /** Removes a delivered event from the queue. */
  void acknowledge(String subscriber, long eventId);

  /** Puts a taken event back, behind other runs' events. */
  void release(String subscriber, long eventId);
}
