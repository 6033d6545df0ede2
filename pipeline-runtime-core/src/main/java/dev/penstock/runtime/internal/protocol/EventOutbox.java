package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.spi.RunEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Each subscriber's queue of run events. */
public interface EventOutbox {
  /** Queues these events for the subscriber: later ones, and those of runs that are under way. */
  void subscribe(String subscriber, Set<RunEvent.Type> types);

  /** Queues again the events of each run that has none queued and is not under way. */
  void queueHistory(String subscriber);

  /**
   * Drops a run's queued events, or else the whole queue and its subscription; returns how many.
   */
  int discard(String subscriber, Optional<String> runId, String reason);

  /**
   * Takes the oldest undelivered event of up to {@code limit} runs. No one else gets them, or the
   * events behind them, until they are settled or {@code hold} has passed.
   */
  List<StoredEvent> take(String subscriber, int limit, Duration hold);

  /** Removes a delivered event from the queue. */
  void acknowledge(String subscriber, long eventId);

  /** Puts a taken event back, behind other runs' events. */
  void release(String subscriber, long eventId);

  /** Keeps taken events from others for {@code hold} from now. */
  void extend(String subscriber, List<Long> eventIds, Duration hold);

  EventBacklog backlog(String subscriber);

  /** Events after an id, oldest first, of one run or of all. It needs and changes no queue. */
  List<StoredEvent> history(
      Optional<String> runId, Set<RunEvent.Type> types, long afterId, int limit);

  /** What a subscriber has yet to accept. */
  record EventBacklog(long events, Optional<Instant> oldest) {}
}
