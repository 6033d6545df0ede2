package dev.penstock.spark.internal.stream;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.StartingOffsets;
import dev.penstock.kafka.internal.client.TopicLimits;
import dev.penstock.kafka.internal.step.NewestTimes;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.spark.internal.stream.checkpoint.RestorePoint;
import dev.penstock.spark.internal.stream.checkpoint.StateProgress;
import dev.penstock.spark.internal.stream.source.QueryPlanTrace;
import dev.penstock.spark.internal.stream.source.QueryWindows;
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
  static final ResetTarget COMMITTED = ResetTarget.of(ResetTarget.ResetKind.COMMITTED);

  private static final ResetTarget EARLIEST = ResetTarget.of(ResetTarget.ResetKind.EARLIEST);
  private static final Duration CLOCK_SKEW = Duration.ofMillis(NewestTimes.CLOCK_SKEW_MILLIS);

  private final String pipelineId;
  private final KafkaCluster cluster;
  private final List<String> topics;
  private final StreamPosition earliest;
  private final QueryWindows windows;
  private final StreamPosition position;
  private final SinkStanding output;
  private final StateProgress before;
  private final boolean hadState;
  private final boolean hasState;

  /** Looks at the stream as the store and Kafka have it now. */
  StateRecovery(
      RunServices run, StartingOffsets offsets, QueryPlanTrace plan, SinkStanding output) {
    StreamState state = run.stream().state();
    Optional<RestorePoint> point = state.latest().flatMap(RestorePoint::of);
    this.output = output;
    pipelineId = run.spec().pipelineId();
    cluster = offsets.cluster();
    topics = offsets.inputs();
    earliest = cluster.earliest(topics);
    windows = plan.windows();
    position = state.position();
    before = point.map(RestorePoint::progress).orElse(StateProgress.NONE);
    hadState = point.filter(RestorePoint::stateful).isPresent();
    hasState = plan.isStateful();
  }

  /** Whether the results after such a reset would lack nothing. */
  boolean isWhole(ResetTarget target) {
    if (!hadState && !hasState) {
      return true;
    }
    return !hasNewTopic()
        && missingBefore(target)
            .map(missing -> neededFrom().filter(needed -> !needed.isBefore(missing)).isPresent())
            .orElse(true);
  }

  /** What the new checkpoint begins with. */
  StateProgress after(ResetTarget target) {
    Optional<Instant> closed = before.closed();
    Optional<Instant> sealed = hasNewTopic() ? closed : before.restart().sealedUpTo();
    Optional<Instant> cut =
        StateProgress.later(sealed, hasState ? lastCutWindow(target) : Optional.empty());
    return new StateProgress(
        StateProgress.later(closed, cut),
        cut.flatMap(windows::oldestOpen),
        before.leadMillis(),
        goesBack(target) ? before.spread().rewound() : before.spread(),
        new StateProgress.QueryRestart(furthestRead(), cut, sealed));
  }

  /**
   * Tells an operator how to go on without the checkpoint.
   *
   * @param wanted the reset that would do if the query had no state
   */
  String waysOn(ResetTarget wanted) {
    if (!hadState && !hasState) {
      return "To go on with a new checkpoint: " + command(wanted.describe());
    }
    Optional<ResetTarget> openWindows =
        neededFrom().map(time -> ResetTarget.at(time.minusMillis(before.leadMillis())));
    ResetTarget nearest =
        wanted.equals(COMMITTED)
            ? openWindows.orElse(output.behind() ? EARLIEST : COMMITTED)
            : wanted;
    String without = "To go on without the state: " + command(nearest.describe() + " --drop-state");
    Optional<ResetTarget> whole;
    try {
      whole =
          Stream.concat(openWindows.stream(), Stream.of(EARLIEST))
              .filter(this::isWhole)
              .findFirst();
    } catch (JobFailure e) {
      // What Kafka will not tell must not hide why the launch is refused.
      return String.valueOf(e.getMessage());
    }
    if (whole.isEmpty()) {
      return "Kafka may no longer have all the records that the state came from. " + without;
    }
    String again = "To compute the state again from the input: " + command(whole.get().describe());
    return whole.get().equals(nearest) ? again : again + ". " + without;
  }

  /** The end of the last closed window that a reset leaves as it was published. */
  private Optional<Instant> lastCutWindow(ResetTarget target) {
    Optional<Instant> missing = missingBefore(target);
    if (missing.isEmpty()) {
      return target
          .time()
          .flatMap(windows::lastEndLacking)
          .flatMap(end -> before.closed().map(closed -> earlier(end, closed)));
    }
    // A restored store does not know which windows have closed since its backup.
    Optional<Instant> unknown =
        output.aheadAt().filter(any -> windows.exist()).map(time -> time.plus(CLOCK_SKEW));
    return StateProgress.later(before.closed(), unknown)
        .map(closed -> earlier(windows.lastEndLacking(missing.get()).orElse(closed), closed));
  }

  private static boolean goesBack(ResetTarget target) {
    return target.time().isPresent() || target.kind() == ResetTarget.ResetKind.EARLIEST;
  }

  private static Instant earlier(Instant one, Instant other) {
    return one.isBefore(other) ? one : other;
  }

  private String command(String target) {
    return "pipeline streams reset %s --to %s --reason TEXT".formatted(pipelineId, target);
  }

  /** From when the last query and this one need their records; empty if they may need any. */
  private Optional<Instant> neededFrom() {
    if (!hasState || output.behind()) {
      return Optional.empty();
    }
    Optional<Instant> own = before.closed().flatMap(windows::oldestOpen);
    return hadState ? own.flatMap(time -> before.openFrom().map(it -> earlier(time, it))) : own;
  }

  private boolean hasNewTopic() {
    return position.hasOtherTopicThan(earliest);
  }

  private StreamPosition furthestRead() {
    return Positions.map(
        earliest,
        (partition, first) ->
            Stream.of(position, output.position().orElse(position), before.restart().read())
                .mapToLong(read -> Positions.offset(read.within(earliest), partition).orElse(0L))
                .max()
                .orElseThrow());
  }

  /**
   * The time in the query before which records may be left out after a reset. It is empty if the
   * reset reads all that the topics ever had.
   */
  private Optional<Instant> missingBefore(ResetTarget target) {
    Instant now = Instant.now();
    if (!goesBack(target)
        || cluster.limits(topics).values().stream().anyMatch(TopicLimits::compacted)) {
      return Optional.of(now.plus(CLOCK_SKEW));
    }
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
                // Only if the oldest record was read is it known how far it is out of order.
                boolean wasRead =
                    Stream.of(position, before.restart().read())
                        .anyMatch(
                            read ->
                                Positions.offset(read.within(earliest), partition).orElse(0L)
                                    > first);
                stamps.add(
                    wasRead && oldest.containsKey(partition)
                        ? oldest.get(partition).plusMillis(before.spread().disorderMillis() + 1)
                        : now.plus(CLOCK_SKEW));
              }
            });
    return Optional.of(Collections.max(stamps).plusMillis(before.leadMillis()));
  }
}
