package dev.penstock.spark.internal.stream;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.TopicLimits;
import dev.penstock.kafka.internal.step.NewestTimes;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.spark.internal.stream.checkpoint.RestorePoint;
import dev.penstock.spark.internal.stream.checkpoint.WindowProgress;
import dev.penstock.spark.internal.stream.source.QueryPlanTrace;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * Judges whether a query with a new checkpoint gets its state back from the records that it reads
 * again. If not, it would publish results that lack earlier records.
 */
final class StateRecovery {
  private static final Duration CLOCK_SKEW = Duration.ofMillis(NewestTimes.CLOCK_SKEW_MILLIS);

  private final RunServices run;
  private final KafkaCluster cluster;
  private final List<String> topics;
  private final QueryPlanTrace plan;

  StateRecovery(RunServices run, InputWatch inputs, QueryPlanTrace plan) {
    this.run = run;
    this.plan = plan;
    cluster = inputs.cluster();
    topics = inputs.offsets().inputs();
  }

  /** Whether the results after such a reset would lack nothing. */
  boolean isWhole(ResetTarget target) {
    if (!plan.isStateful()) {
      return true;
    }
    Optional<Instant> missing = missingBefore(target);
    return !hasNewTopic()
        && (missing.isEmpty()
            || oldestOpen().filter(start -> !start.isBefore(missing.get())).isPresent());
  }

  /**
   * What the new checkpoint knows of its windows.
   *
   * @param read how far the stream has read
   */
  WindowProgress windowsAfter(ResetTarget target, StreamPosition read) {
    WindowProgress before = progress();
    Optional<Instant> endBy = Optional.empty();
    if (plan.windows().isPresent() && before.closed().isPresent()) {
      endBy =
          missingBefore(target)
              .or(target::time)
              .map(plan.windows().get()::lastEndBefore)
              .map(end -> Collections.min(List.of(end, before.closed().get())));
    }
    StreamPosition ends = cluster.ends(topics);
    StreamPosition earlier =
        before.cut().map(cut -> cut.read().within(ends)).orElse(StreamPosition.NONE);
    StreamPosition furthest =
        Positions.map(
            read.within(ends),
            (partition, offset) ->
                Math.max(offset, Positions.offset(earlier, partition).orElse(0L)));
    return new WindowProgress(
        endBy, before.leadMillis(), endBy.map(end -> new WindowProgress.CutWindows(end, furthest)));
  }

  /**
   * Tells an operator how to go on without the checkpoint.
   *
   * @param wanted the reset that would do if the query had no state
   * @param sinkBehind whether the output lacks steps, so that closed windows are needed again too
   */
  String waysOn(ResetTarget wanted, boolean sinkBehind) {
    if (!plan.isStateful()) {
      return "To go on with a new checkpoint: " + command(wanted.describe());
    }
    Stream<ResetTarget> openWindows =
        oldestOpen()
            .filter(any -> !sinkBehind)
            .map(start -> ResetTarget.at(start.minusMillis(progress().leadMillis())))
            .stream();
    return Stream.concat(openWindows, Stream.of(ResetTarget.of(ResetTarget.ResetKind.EARLIEST)))
            .filter(this::isWhole)
            .findFirst()
            .map(
                target ->
                    "To compute the state again from the input: " + command(target.describe()))
            .orElse("Kafka may no longer have all the records that the state came from")
        + ". To go on without the state: "
        + command(wanted.describe() + " --drop-state");
  }

  private String command(String target) {
    return "pipeline streams reset %s --to %s --reason TEXT"
        .formatted(run.spec().pipelineId(), target);
  }

  private WindowProgress progress() {
    return run.stream()
        .state()
        .latest()
        .flatMap(RestorePoint::of)
        .map(RestorePoint::windows)
        .orElse(WindowProgress.NONE);
  }

  private Optional<Instant> oldestOpen() {
    return plan.windows().flatMap(windows -> progress().closed().map(windows::oldestOpen));
  }

  private boolean hasNewTopic() {
    return run.stream().state().position().hasOtherTopicThan(cluster.earliest(topics));
  }

  /**
   * The time in the query before which records may be left out after a reset. It is empty if the
   * reset reads all that the topics ever had.
   */
  private Optional<Instant> missingBefore(ResetTarget target) {
    boolean rereads = target.time().isPresent() || target.kind() == ResetTarget.ResetKind.EARLIEST;
    Instant now = Instant.now();
    if (!rereads
        || (target.time().isEmpty() && hasNewTopic())
        || cluster.limits(topics).values().stream().anyMatch(TopicLimits::compacted)) {
      return Optional.of(now.plus(CLOCK_SKEW));
    }
    StreamPosition earliest = cluster.earliest(topics);
    StreamPosition start = target.time().map(time -> cluster.at(topics, time)).orElse(earliest);
    if (start.total() == 0) {
      return Optional.empty();
    }
    List<Instant> stamps = new ArrayList<>(target.time().stream().toList());
    Map<TopicPartition, Instant> oldest = cluster.oldestTimes(topics);
    Positions.flat(earliest)
        .forEach(
            (partition, first) -> {
              if (first > 0 && Positions.offset(start, partition).orElse(first) <= first) {
                // The expired records came before the oldest one, by clocks that may differ.
                stamps.add(oldest.getOrDefault(partition, now).plus(CLOCK_SKEW));
              }
            });
    return Optional.of(Collections.max(stamps).plusMillis(progress().leadMillis()));
  }
}
