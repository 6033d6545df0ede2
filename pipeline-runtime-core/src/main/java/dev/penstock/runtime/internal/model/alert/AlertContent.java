package dev.penstock.runtime.internal.model.alert;

import dev.penstock.runtime.internal.spec.AlertOccasion;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What one message says: a single event of a pipeline, or a summary of many.
 *
 * @param counts how many events it stands for, by the word of their occasion
 * @param first the earliest few of them
 */
public record AlertContent(
    String pipelineId,
    String owner,
    Optional<String> backfillId,
    Map<String, Integer> counts,
    List<AlertEvent> first,
    AlertEvent latest) {
  private static final int MAX_LISTED = 5;

  public static AlertContent of(PipelineSpec spec, Optional<String> backfillId, AlertEvent event) {
    return new AlertContent(
        spec.pipelineId(),
        spec.owner(),
        backfillId,
        Map.of(event.occasion().word(), 1),
        List.of(event),
        event);
  }

  /** The summary of these events and later ones. */
  public AlertContent followedBy(AlertContent later) {
    Map<String, Integer> sums = new TreeMap<>(counts);
    later.counts.forEach((occasion, count) -> sums.merge(occasion, count, Integer::sum));
    return new AlertContent(
        pipelineId,
        later.owner,
        backfillId,
        sums,
        Stream.concat(first.stream(), later.first.stream()).limit(MAX_LISTED).toList(),
        later.latest);
  }

  public int total() {
    return counts.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** The occasions of its events, the gravest first. */
  public List<AlertOccasion> occasions() {
    return Stream.of(AlertOccasion.values()).filter(it -> counts.containsKey(it.word())).toList();
  }
}
