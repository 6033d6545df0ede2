package dev.penstock.kafka.internal.recording;

import dev.penstock.quality.internal.stream.PackedTallies;
import dev.penstock.quality.internal.stream.StreamRules;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/** The sum of the reports that no step has recorded yet. */
final class ReportedRows {
  /** By asset, and then by the digest of their rules. */
  private final Map<String, Map<String, PackedTallies>> tallies = new HashMap<>();

  private final Map<TopicPartition, WorkerReport.WrittenRange> written = new HashMap<>();
  private final Map<String, Set<String>> blocking = new HashMap<>();
  private long dropped;
  private long read;
  private long letters;

  void add(WorkerReport report) {
    read += report.read();
    dropped += report.dropped();
    report
        .tallies()
        .forEach(
            (asset, more) -> {
              if (more.blocking() && more.values().rows() > 0) {
                blocking.computeIfAbsent(asset, any -> new HashSet<>()).add(more.rules());
              }
            });
    letters += report.letters();
    report
        .tallies()
        .forEach(
            (asset, more) ->
                tallies
                    .computeIfAbsent(asset, any -> new HashMap<>())
                    .merge(more.rules(), more.values(), PackedTallies::plus));
    report
        .written()
        .forEach(range -> written.merge(range.place(), range, WorkerReport.WrittenRange::cover));
  }

  long read() {
    return read;
  }

  long letters() {
    return letters;
  }

  /** Says why an output cannot be trusted, whatever its rules find. */
  Optional<String> doubt(String asset, StreamRules rules) {
    if (dropped > 0) {
      return Optional.of(
          "Kafka Streams dropped %s, for a closed window or a null key or value, so results may be short (give windows more grace, filter nulls, or set penstock.dropped.records=accept)"
              .formatted(SafeText.count(dropped, "record")));
    }
    return blocking.getOrDefault(asset, Set.of()).stream()
        .filter(digest -> !digest.equals(rules.digest()))
        .findAny()
        .map(
            any ->
                "an earlier run died before its last rows in %s were judged, and their contract has changed since"
                    .formatted(asset));
  }

  WindowGate.MeasuredOutput measured(String asset, StreamRules rules) {
    return tallies
        .getOrDefault(asset, Map.of())
        .getOrDefault(rules.digest(), PackedTallies.NONE)
        .unpack(rules);
  }

  /**
   * Adds the rows that were tallied under an earlier contract, by which nothing can be judged now.
   */
  StepSubmission.StepOutput completed(String asset, StepSubmission.StepOutput judged) {
    Collection<PackedTallies> all = tallies.getOrDefault(asset, Map.of()).values();
    return new StepSubmission.StepOutput(
        all.stream().mapToLong(PackedTallies::rows).sum(),
        all.stream().map(PackedTallies::times).reduce(EventSpans.NONE, EventSpans::plus),
        judged.checks(),
        judged.fields(),
        judged.violations(),
        judged.forgiven());
  }

  /** Where the rows are in a topic whose earlier rows end at {@code before}. No end moves back. */
  OffsetRanges ranges(OffsetRanges before) {
    Map<Integer, Long> from = new TreeMap<>(before.to());
    Map<Integer, Long> to = new TreeMap<>(before.to());
    for (WorkerReport.WrittenRange range : written.values()) {
      if (range.topic().equals(before.topic())) {
        from.put(range.partition(), range.from());
        to.merge(range.partition(), range.to(), Math::max);
      }
    }
    return new OffsetRanges(before.topic(), before.topicId(), from, to);
  }
}
