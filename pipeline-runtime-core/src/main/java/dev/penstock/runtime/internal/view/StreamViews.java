package dev.penstock.runtime.internal.view;

import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.asset.StoredVersion;
import dev.penstock.runtime.internal.model.stream.LogPosition;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.RunRecord;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The public JSON of streams and their steps, under the same rule as {@link RunViews}. */
public final class StreamViews {
  /**
   * How far a stream is in one partition of its input.
   *
   * @param offset that of the next record to read; empty before a step has covered the partition
   * @param end the last stable offset; empty while lag is unknown
   */
  public record PartitionProgress(
      String topic, int partition, Optional<Long> offset, Optional<Long> end) {
    public Optional<Long> lag() {
      return end.map(last -> Math.max(0, last - offset.orElse(0L)));
    }
  }

  private StreamViews() {}

  public static JsonObject status(StreamStatus stream) {
    return new JsonObject()
        .with("pipelineId", stream.pipelineId())
        .with("owner", stream.owner())
        .with("engine", stream.settings().engine())
        .with("outputs", stream.outputs())
        .with("health", stream.health())
        .with("cause", stream.cause())
        .with("next", Optional.of(stream.next()).filter(text -> !text.isEmpty()))
        .with("runId", stream.runId())
        .with("step", stream.head())
        .with("stepAt", stream.headAt())
        .with("decidedSteps", stream.decidedSteps())
        .with("watermark", stream.watermark())
        .with("lagOffsets", stream.lag().map(StreamStatus.StreamLag::offsets))
        .with("lagSeconds", stream.lag().map(lag -> lag.time().toSeconds()))
        .with("partitions", partitions(stream).stream().map(StreamViews::partition).toList())
        .with("lsn", LogPosition.in(stream.position()).map(it -> LogPosition.notation(it.lsn())))
        .with("steps", stream.totals().steps())
        .with("records", stream.totals().read())
        .with("deadLetters", stream.totals().letters())
        .with("approvalId", stream.approvalId())
        .with("savepoint", stream.savepoint());
  }

  public static JsonObject step(StepRecord record) {
    StepRange steps = record.steps();
    StoredVersion version = record.version();
    return new JsonObject()
        .with("asset", version.asset())
        .with("version", version.version())
        .with("runId", version.runId())
        .with("firstStep", steps.firstStep())
        .with("lastStep", steps.lastStep())
        .with("kind", steps.kind())
        .with("publication", version.publication())
        .with("quality", version.quality())
        .with("endedAt", record.endedAt())
        .with("records", steps.read())
        .with("rows", version.recordCount().orElse(0L))
        .with("deadLetters", steps.letters())
        .with("watermark", steps.watermark())
        .with("from", offsets(steps.from()))
        .with("to", offsets(steps.to()))
        .with("approvalId", steps.approvalId())
        .with("checks", version.checks().stream().map(RunViews::check).toList());
  }

  /** Each partition that the stream has read or seen, by topic and number. */
  public static List<PartitionProgress> partitions(StreamStatus stream) {
    StreamPosition ends =
        stream.lag().map(StreamStatus.StreamLag::ends).orElse(StreamPosition.NONE);
    Map<String, Set<Integer>> known = new TreeMap<>();
    for (StreamPosition each : List.of(stream.position(), ends)) {
      LogPosition.shown(each)
          .topics()
          .forEach(
              (name, topic) ->
                  known
                      .computeIfAbsent(name, any -> new TreeSet<>())
                      .addAll(topic.offsets().keySet()));
    }
    List<PartitionProgress> all = new ArrayList<>();
    known.forEach(
        (topic, numbers) ->
            numbers.forEach(
                number ->
                    all.add(
                        new PartitionProgress(
                            topic,
                            number,
                            stream.position().offset(topic, number),
                            ends.offset(topic, number)))));
    return all;
  }

  /** Such as "1,200 offsets, 45s", or "unknown". */
  public static String lag(StreamStatus stream) {
    return stream
        .lag()
        .map(
            lag ->
                LogPosition.in(stream.position())
                        .map(
                            log ->
                                log.copied()
                                    ? SafeText.count(lag.offsets(), "byte") + " of log"
                                    : "the rest of its snapshot")
                        .orElseGet(() -> SafeText.count(lag.offsets(), "offset"))
                    + (lag.time().toSeconds() == 0
                        ? ""
                        : ", " + SafeText.duration(lag.time().truncatedTo(ChronoUnit.SECONDS))))
        .orElse("unknown");
  }

  /** Such as "7", or "8-67" for steps that were merged. */
  public static String numbers(StepRange steps) {
    return steps.firstStep() + (steps.lastStep() > steps.firstStep() ? "-" + steps.lastStep() : "");
  }

  /** What became of the steps, in a word or two. */
  public static String outcome(StepRecord record) {
    return switch (record.version().publication()) {
      case PUBLISHED ->
          switch (record.steps().kind()) {
            case ROUTINE -> "committed";
            case WAIVED -> "committed by approval";
            case RESET -> "reset";
          };
      case SUPERSEDED -> "blocked earlier";
      case NONE, BLOCKED, PUBLISHING, REJECTED, VOID ->
          record.version().publication().name().toLowerCase(Locale.ROOT);
    };
  }

  private static JsonObject partition(PartitionProgress progress) {
    return new JsonObject()
        .with("topic", progress.topic())
        .with("partition", progress.partition())
        .with("offset", progress.offset())
        .with("end", progress.end())
        .with("lag", progress.lag());
  }

  private static Map<String, Map<Integer, Long>> offsets(StreamPosition position) {
    Map<String, Map<Integer, Long>> byTopic = new TreeMap<>();
    LogPosition.shown(position)
        .topics()
        .forEach((name, topic) -> byTopic.put(name, topic.offsets()));
    return byTopic;
  }

  /**
   * The latest version of each output of a stream's run, which is the blocked step's if it has one.
   */
  public static List<Materialization> lastJudged(RunRecord run) {
    Map<String, Materialization> latest = new LinkedHashMap<>();
    run.outputs().forEach(version -> latest.put(version.asset(), version));
    return List.copyOf(latest.values());
  }
}
