package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.alert.StoredAlert;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Each channel's queue of alerts, within the caller's scope. The store knows a channel by its name
 * alone. Where a call is {@code eager}, it does not wait for the time of the next try or look.
 */
public interface AlertStore {
  /** Queues the alerts for deadlines that were missed, and for assets that have become stale. */
  void notice(boolean eager);

  /** Ends the attempts whose lease has run out, if their definition tells someone of failures. */
  void noticeDeadWorkers();

  /**
   * Records that a worker could not launch a due run, which is told of once unless another worker
   * can.
   */
  void notLaunched(String runId);

  /** Lets a backfill's alerts go, since its launcher has stopped, whether or not it is complete. */
  void release(String backfillId);

  /** The channels that have something to send now. */
  Set<String> due(boolean eager);

  /**
   * Takes a channel's next message after a position. Nobody else gets it for a minute, unless it is
   * reported as {@link #failed}.
   *
   * @param pipelines whose messages are meant; empty for all
   */
  Optional<StoredAlert> take(String channel, Set<String> pipelines, long after, boolean eager);

  /** Records that the channel has accepted a message. */
  void sent(String alertId);

  /** Records why a message was not accepted, and puts off its next try. */
  void failed(String alertId, String error);

  /** The alerts that are not yet sent, oldest first, and then the others, newest first. */
  List<StoredAlert> list(int limit);

  /** Gives up one unsent alert, or all of a channel's, and returns how many they were. */
  int discard(Optional<String> alertId, Optional<String> channel, String reason);

  /** The names of the channels that the store's server has. Without a server there are none. */
  Set<String> channels();
}
