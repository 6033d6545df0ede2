package dev.penstock.spark.internal.stream;

import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.StartingOffsets;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.spark.internal.files.RenamingDisk;
import dev.penstock.spark.internal.stream.checkpoint.QueryCheckpoint;
import dev.penstock.spark.internal.stream.checkpoint.RestorePoint;
import dev.penstock.spark.internal.stream.checkpoint.StateProgress;
import dev.penstock.spark.internal.stream.sink.SparkStepSink;
import dev.penstock.spark.internal.stream.source.QueryPlanTrace;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Begins an attempt: it checks the checkpoint against the store, commits a step with no rows, and
 * takes the checkpoint over. If a reset is approved, that step carries it out.
 */
final class FirstStep {
  private final RunServices run;
  private final StartingOffsets offsets;
  private final RenamingDisk disk;
  private final StreamState state;
  private final Optional<ResetTarget> reset;
  private final Optional<RestorePoint> earlier;
  private final SinkStanding output;
  private final StreamPosition start;

  /** Fences the sink, and finds where the input is to be read from. */
  FirstStep(RunServices run, StartingOffsets offsets, SparkStepSink sink, RenamingDisk disk)
      throws IOException, InterruptedException {
    this.run = run;
    this.offsets = offsets;
    this.disk = disk;
    state = sink.recover();
    earlier = state.latest().flatMap(RestorePoint::of);
    reset = state.orders().approvedReset().map(StreamOrders.ResetOrder::target);
    output = reset.isPresent() ? SinkStanding.of(state, sink.marker()) : SinkStanding.level(state);
    boolean atLatest = run.stream().settings().startsAtLatest();
    start =
        reset.isPresent()
            ? withUnread(
                offsets.reset(reset.get(), state.resumePosition(), output.position(), atLatest))
            : offsets.resume(state.resumePosition(), atLatest);
  }

  /**
   * A reset that gives a query its state back must not pass over records that it has yet to read.
   */
  private StreamPosition withUnread(StreamPosition moved) {
    ResetTarget target = reset.orElseThrow();
    if (target.time().isEmpty()
        || target.dropState()
        || earlier.filter(RestorePoint::stateful).isEmpty()) {
      return moved;
    }
    StreamPosition earliest = offsets.cluster().earliest(offsets.inputs());
    StreamPosition read = state.position().within(earliest);
    return Positions.map(
        moved,
        (partition, offset) ->
            Positions.offset(earliest, partition)
                .map(
                    first ->
                        Math.max(
                            first, Math.min(offset, Positions.offset(read, partition).orElse(0L))))
                .orElse(offset));
  }

  StreamPosition start() {
    return start;
  }

  /** A launch that is refused leaves the checkpoint and an approved reset as they are. */
  QueryCheckpoint commit(SparkStepCommitter committer, QueryPlanTrace plan)
      throws IOException, InterruptedException {
    boolean stateful = plan.isStateful();

    Optional<RestorePoint> kept =
        earlier.filter(it -> reset.isEmpty() || (stateful && keepsState(it)));
    StepDraft.StepRole role =
        reset.isPresent() ? StepDraft.StepRole.RESET : StepDraft.StepRole.FIRST;
    StepDraft draft;
    if (kept.isPresent()) {
      Optional<String> mismatch = mismatch(kept.get());
      if (mismatch.isPresent()) {
        throw refusal(mismatch.get(), recovery(plan));
      }
      Map<String, String> restorePoint = new HashMap<>(committer.head().restorePoint());
      restorePoint.remove(StepSubmission.SINK_VERSION);
      draft = StepDraft.empty(role, state.position(), state.watermark(), restorePoint);
    } else {
      StateProgress progress =
          reset.map(target -> restart(target, recovery(plan))).orElse(StateProgress.NONE);
      draft =
          StepDraft.empty(
              role, start, state.watermark(), RestorePoint.fresh(stateful, progress).entries());
    }
    StepSubmission head = committer.commit(draft);
    RestorePoint point = RestorePoint.of(head).orElseThrow();
    QueryCheckpoint checkpoint = new QueryCheckpoint(disk, point.queryId(), head.number());
    checkpoint.takeOver(point.batch());
    if (kept.isEmpty() && earlier.isPresent()) {
      checkpoint.deleteQuery(earlier.get().queryId());
    }
    return checkpoint;
  }

  /** A reset to committed skips nothing, so it need not drop what the query has gathered. */
  private boolean keepsState(RestorePoint point) {
    return point.stateful() && reset.orElseThrow().equals(StateRecovery.COMMITTED);
  }

  private StateRecovery recovery(QueryPlanTrace plan) {
    return new StateRecovery(run, offsets, plan, output);
  }

  private StateProgress restart(ResetTarget target, StateRecovery recovery) {
    if (!target.dropState() && !recovery.isWhole(target)) {
      throw refusal(
          "the query would not get its state back, such as its open windows or totals", recovery);
    }
    return recovery.after(target);
  }

  /** Says why the stream cannot go on from its checkpoint. */
  private Optional<String> mismatch(RestorePoint point) throws IOException {
    StreamPosition position = state.position();
    if (!position.topics().keySet().equals(start.topics().keySet())) {
      return Optional.of(
          "its checkpoint is that of a query with other inputs. Launch the earlier definition");
    }
    if (output.behind() || output.aheadAt().isPresent()) {
      return Optional.of("its output and the store differ, so the checkpoint cannot be used");
    }
    return new QueryCheckpoint(disk, point.queryId(), state.nextStep())
        .objection(point.batch(), position)
        .map(why -> why + ". Put the right one back, or set 'stream.checkpoint' to where it is");
  }

  private JobFailure refusal(String cause, StateRecovery recovery) {
    String pipelineId = run.spec().pipelineId();
    return new JobFailure(
        FailureClass.CONFIG_OR_BUG,
        "Cannot %s: %s. %s"
            .formatted(
                reset
                    .map(target -> "reset " + pipelineId + " to " + target.describe())
                    .orElse("go on with " + pipelineId),
                cause,
                recovery.waysOn(reset.orElse(StateRecovery.COMMITTED))));
  }
}
