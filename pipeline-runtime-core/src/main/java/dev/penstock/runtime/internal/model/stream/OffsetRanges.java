package dev.penstock.runtime.internal.model.stream;

import dev.penstock.runtime.PipelineException;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A range of offsets in each of some partitions of one topic.
 *
 * @param from the first offset of each range, by partition
 * @param to the offset after the last of each range; it equals {@code from} for an empty one
 */
public record OffsetRanges(
    String topic, String topicId, Map<Integer, Long> from, Map<Integer, Long> to) {
  public OffsetRanges {
    if (!from.keySet().equals(to.keySet())) {
      throw PipelineException.invalid(
          "Cannot use those offsets of " + topic + ": a range lacks one of its ends.");
    }
    from = Collections.unmodifiableMap(new TreeMap<>(from));
    to = Collections.unmodifiableMap(new TreeMap<>(to));
  }

  /** Empty ranges at the ends of these. */
  public OffsetRanges atEnd() {
    return new OffsetRanges(topic, topicId, to, to);
  }

  /**
   * Ranges that cover both these and later ones. If the topic was made anew, only the later count.
   */
  public OffsetRanges through(OffsetRanges later) {
    if (!topicId.equals(later.topicId)) {
      return later;
    }
    Map<Integer, Long> first = new TreeMap<>(from);
    Map<Integer, Long> last = new TreeMap<>(to);
    later.from.forEach(
        (partition, start) -> {
          if (Objects.equals(from.get(partition), to.get(partition))) {
            first.put(partition, start);
          } else if (!start.equals(later.to.get(partition))) {
            // Of two parallel transactions, the one that began first may commit last.
            first.merge(partition, start, Math::min);
          }
        });
    last.putAll(later.to);
    return new OffsetRanges(topic, topicId, first, last);
  }

  /** Ranges with these ends that begin where earlier ones ended, or else at 0. */
  public OffsetRanges backTo(Optional<OffsetRanges> earlier) {
    Map<Integer, Long> known =
        earlier.filter(it -> it.topicId.equals(topicId)).map(OffsetRanges::to).orElse(Map.of());
    Map<Integer, Long> first = new TreeMap<>(to);
    first.replaceAll((partition, end) -> Math.min(end, known.getOrDefault(partition, 0L)));
    return new OffsetRanges(topic, topicId, first, to);
  }

  /** The ends of the ranges, as a position that a reader of the topic can reach. */
  public StreamPosition end() {
    return new StreamPosition(Map.of(topic, new StreamPosition.TopicOffsets(topicId, to)));
  }
}
