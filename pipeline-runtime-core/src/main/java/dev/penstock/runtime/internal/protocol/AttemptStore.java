package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The calls by which a worker claims a run, keeps its lease, and ends its attempt. */
public interface AttemptStore {
  /** Finds or opens the run for a request, and claims it if it can be claimed. */
  LaunchReply launch(LaunchCommand launch);

  /** The heartbeat. It extends the lease, even after expiry if nobody has taken over. */
  LeaseRenewal renew(AttemptLease lease, AttemptProgress soFar);

  /** Ends the attempt. A retryable fault leaves the run READY, while it has attempts left. */
  EndReply fail(AttemptLease lease, StoredFailure fault, AttemptProgress tally);

  /** Evaluates the gate and publishes what passes: the commit point. */
  EndReply decide(AttemptLease lease, GateSubmission submission);

  /** Names one attempt. */
  record AttemptLease(String runId, int attempt) {}

  /** The answer to a heartbeat. */
  enum LeaseRenewal {
    HELD,
    CANCELLED,
    LOST
  }

  /**
   * The answer to a launch.
   *
   * @param claimed whether the caller now owns the run; if not, its status says why
   * @param definition the one that the run keeps, which may not be the caller's
   * @param placed the outputs that a sink has published before; the others have no pointers yet
   * @param reported the outputs that their job has so far written by itself
   * @param state the pipeline's, for a claimed increment
   * @param obstacle another increment that has to end before this one can be claimed
   */
  record LaunchReply(
      boolean claimed,
      StoredRun run,
      PipelineSpec definition,
      List<AssetLayout> layouts,
      List<String> placed,
      List<String> reported,
      String ledgerId,
      Map<String, String> state,
      Optional<StoredRun> obstacle) {}

  /**
   * The answer to a final report.
   *
   * @param accepted false if the attempt had already been cancelled or lost
   * @param obstacle a run whose publication is pending in the same slot. Nothing was decided;
   *     finish that publication, and report again
   */
  record EndReply(boolean accepted, StoredRun run, Optional<String> obstacle) {}
}
