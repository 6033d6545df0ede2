package dev.penstock.runtime.internal.model.asset;

import dev.penstock.runtime.Interval;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a batch run has pinned of a streamed asset, beyond the version that was its head.
 *
 * @param interval the time of the events to read; empty to read all that was confirmed
 * @param eventTime the column that holds a row's event time
 * @param firstStep no earlier step has any of those rows
 * @param step the last step that was confirmed
 * @param topicId Kafka's id of the topic that the ranges are in; empty if there are none
 * @param ranges if the asset is a topic, the offsets that hold those rows, among others
 */
public record StreamPin(
    Optional<Interval> interval,
    Optional<String> eventTime,
    Optional<Instant> watermark,
    long firstStep,
    long step,
    Optional<String> topicId,
    List<PartitionRange> ranges) {
  /** The offsets of one partition from {@code from}, up to but not including {@code to}. */
  public record PartitionRange(int partition, long from, long to) {
    @Override
    public String toString() {
      return partition + ":" + from + "-" + to;
    }
  }

  /** Such as {@code 0:10-25 1:7-9}. */
  public String describeRanges() {
    return ranges.stream().map(PartitionRange::toString).collect(Collectors.joining(" "));
  }
}
