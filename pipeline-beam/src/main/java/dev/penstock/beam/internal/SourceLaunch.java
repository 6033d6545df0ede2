package dev.penstock.beam.internal;

import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the sources of one launch begin.
 *
 * @param firstOrder the offset of the launch's first order in the topic of progress
 * @param lease how long a source reads without hearing from the holder
 * @param restored the topics that have records in the state of an earlier launch
 * @param resetAt the epoch of the last reset, or 0. State from before it has offsets that no longer
 *     hold
 */
record SourceLaunch(
    long epoch,
    StreamPosition start,
    String progressTopic,
    long firstOrder,
    Duration lease,
    Set<String> restored,
    long resetAt) {
  /**
   * Whether a source may go on with what the runner has given it. Only the source can tell, since
   * Beam ignores a savepoint in some ways of running Flink.
   */
  boolean admits(String topic, SplitSource.@Nullable ReaderMark mark) {
    return mark == null ? !restored.contains(topic) : mark.admitted() && mark.epoch() >= resetAt;
  }
}
