package dev.penstock.kafka.internal.read;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The offsets of one topic that a batch run reads.
 *
 * @param topicId Kafka's id of the topic in which those offsets were counted
 * @param wayOut what to tell the user if they can no longer be read
 */
public record TopicRanges(
    String topic, String topicId, List<StreamPin.PartitionRange> ranges, String wayOut) {
  /** What a run has pinned of a streamed topic; empty if that holds no rows. */
  public static Optional<TopicRanges> pinned(String topic, StreamPin pin) {
    return pin.topicId()
        .map(
            id ->
                new TopicRanges(
                    topic,
                    id,
                    pin.ranges(),
                    "Nothing was published. To have those rows again, reset the stream so that it writes them to a new topic."));
  }

  /**
   * Checks that the topic still has all these offsets.
   *
   * @throws JobFailure that names those which it lacks
   */
  public void requireReadable(KafkaCluster cluster) {
    requireSameTopic(cluster);
    StreamPosition earliest = cluster.earliest(List.of(topic));
    StreamPosition ends = cluster.logEnds(List.of(topic));
    List<StreamPin.PartitionRange> expired = new ArrayList<>();
    List<StreamPin.PartitionRange> cut = new ArrayList<>();
    for (StreamPin.PartitionRange range : ranges) {
      long first = earliest.offset(topic, range.partition()).orElse(0L);
      long end = ends.offset(topic, range.partition()).orElse(0L);
      if (range.from() < Math.min(first, range.to())) {
        expired.add(
            new StreamPin.PartitionRange(
                range.partition(), range.from(), Math.min(first, range.to())));
      } else if (end < range.to()) {
        cut.add(new StreamPin.PartitionRange(range.partition(), end, range.to()));
      }
    }
    if (!expired.isEmpty()) {
      throw lost(expired, "they have expired");
    }
    if (!cut.isEmpty()) {
      throw lost(cut, "the topic now ends before them");
    }
  }

  /** Call it also after reading, since a consumer does not notice a new topic of the same name. */
  public void requireSameTopic(KafkaCluster cluster) {
    if (!requireNonNull(cluster.describe(List.of(topic)).get(topic)).id().equals(topicId)) {
      throw lost(ranges, "they were in an earlier topic, which was deleted or replaced");
    }
  }

  private JobFailure lost(List<StreamPin.PartitionRange> which, String cause) {
    String offsets = which.stream().map(Object::toString).collect(Collectors.joining(" "));
    return new JobFailure(
        FailureClass.BAD_DATA,
        "Cannot read the offsets %s of the topic %s: %s. %s"
            .formatted(SafeText.shorten(offsets, 1_000), topic, cause, wayOut));
  }
}
