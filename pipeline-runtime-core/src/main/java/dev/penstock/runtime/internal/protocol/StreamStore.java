package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The calls by which a stream's job commits its steps, and by which people steer the stream. The
 * job holds an attempt, as any other does. Every call is safe to repeat.
 */
public interface StreamStore {
  /** Reads the state. A job does so before it fences the sink, to learn what may be under way. */
  StreamReply state(AttemptStore.AttemptLease lease);

  /**
   * Confirms the decided steps up to the one that the marker names, and voids the rest. The caller
   * must first have fenced the sink, and only then have read the marker. If the marker shows that
   * the sink and the store disagree, the run fails.
   */
  StreamReply settle(AttemptStore.AttemptLease lease, Optional<StepMarker> marker);

  /**
   * As {@link #settle}, for an engine whose restored state commits its steps. So the decided steps
   * up to the one that the marker names stay decided, until the caller confirms them.
   *
   * @param job becomes the {@link StreamState#job}
   */
  StreamReply restore(AttemptStore.AttemptLease lease, String job, Optional<StepMarker> marker);

  /**
   * Evaluates the gate. Either the step is among the reply's decided ones, or the attempt has
   * ended.
   */
  StreamReply decide(AttemptStore.AttemptLease lease, StepSubmission step);

  /**
   * Records that a step has committed, and so have those that were decided before it.
   *
   * @param written where the rows are in each output that is a topic, by asset
   */
  StreamReply confirm(
      AttemptStore.AttemptLease lease, long step, Map<String, OffsetRanges> written);

  /**
   * As {@link #confirm}, for a step whose rows readers can see although they are wrong or some are
   * missing. It also marks the stream's outputs as invalid, and fails the run.
   *
   * @param reason a clause that names the range, and holds no cell
   */
  StreamReply invalidate(
      AttemptStore.AttemptLease lease, long step, Map<String, OffsetRanges> written, String reason);

  /** Reads the state without a lease. A stream that has had no run has the state of a new one. */
  StreamSnapshot peek(String pipelineId);

  /** Records the last stable offsets of the inputs, from which lag follows. */
  StreamReply report(AttemptStore.AttemptLease lease, StreamPosition ends);

  /** Every stream that has had a run, by name. */
  List<StreamStatus> list();

  /**
   * The status of one stream.
   *
   * @throws PipelineException if no stream of that name has had a run
   */
  StreamStatus status(String pipelineId);

  /** The versions of the stream's outputs, newest first, up to 1,000. */
  List<StepRecord> history(String pipelineId, Optional<Long> beforeStep, int limit);

  /** Has the stream end after its current step. If no job holds it, its run ends at once. */
  StreamStatus stop(String pipelineId, String reason);

  /**
   * Asks for a savepoint of a stream on Flink, whose status has the path once it is taken.
   *
   * @throws PipelineException if no job holds the stream
   */
  StreamStatus savepoint(String pipelineId);

  /**
   * Asks for the approval to move the stream's position, which its next launch then does.
   *
   * @throws PipelineException if a job holds the stream
   */
  StoredApproval reset(String pipelineId, ResetTarget target, String reason);

  /**
   * Reads the state of a stream that is to be released.
   *
   * @throws PipelineException if a job holds the stream
   */
  StreamReply abandoned(String pipelineId);

  /**
   * As {@link #settle}, for a stream that no job holds.
   *
   * @param nextStep as the state had it before the fence. If a step was decided since, nothing is
   *     done
   */
  StreamStatus release(String pipelineId, long nextStep, Optional<StepMarker> marker);

  /** Audits that the caller is about to feed dead letters back to the stream. */
  void replaying(String pipelineId, long letters, String reason);

  /**
   * The answer to a job.
   *
   * @param ended why the caller's attempt is over, if it is; it must then commit nothing more
   * @param upstream the head of each input that another stream writes, by asset
   */
  record StreamReply(
      Optional<String> ended, String storeId, StreamState state, Map<String, StepRange> upstream) {}

  /**
   * A stream as a process without its lease sees it.
   *
   * @param runId its latest run
   * @param holder the attempt that is running, if one is
   */
  record StreamSnapshot(
      String storeId, StreamState state, Optional<String> runId, Optional<StreamHolder> holder) {}

  /**
   * The running attempt of a stream.
   *
   * @param live false once its lease has run out, though nobody has taken over yet
   * @param settled whether it has fenced the sink, and so may submit steps
   */
  record StreamHolder(AttemptStore.AttemptLease lease, boolean live, boolean settled) {}
}
