package dev.penstock.flink.internal.gate;

import dev.penstock.flink.internal.plan.CheckpointFiles;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.flink.internal.plan.StepTrace;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamState;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides whether a job may go on from the state that Flink has restored. That state must have the
 * stream's head, and no later state may have committed.
 *
 * @param restored empty if the job starts without state
 * @param lost a step that some job has made, and the store no longer has
 */
record RestoreRules(
    JobPlan plan, StreamState state, Optional<GateState> restored, Optional<StepTrace> lost) {
  /**
   * The last step that the restored state has; empty for a stream that has made none.
   *
   * @throws JobFailure if the job would lose rows or write them again
   */
  Optional<DecidedStep> lastStep() {
    Optional<DecidedStep> head = state.head();
    String version = restored.map(it -> it.step().version()).orElse("");
    if (lost.isPresent()
        || restored
            .filter(
                it ->
                    it.step().step() >= state.nextStep()
                        || !it.step().storeId().equals(plan.facts().storeId()))
            .isPresent()) {
      throw refusal(
          "Flink has made steps that the store lacks, as after a restore from a backup. To go on from Flink's latest state: pipeline streams reset %s --to committed --reason TEXT"
              .formatted(plan.pipelineId()));
    } else if (state.decided().stream()
        .anyMatch(step -> FlinkCheckpoint.of(step.submission()).isEmpty())) {
      throw refusal(
          "another engine has left a step in doubt. Launch the earlier definition once, and stop it");
    } else if (restored
        .filter(it -> it.taken().kind() == FlinkCheckpoint.CheckpointKind.DRAIN)
        .isPresent()) {
      throw refusal(
          "it was drained, which fired all its timers and closed its windows early. " + ways());
    }
    Optional<DecidedStep> known = state.find(version);
    if (known
        .filter(
            step ->
                state.decided().contains(step) && !FlinkCheckpoint.restorable(state).contains(step))
        .isPresent()) {
      throw refusal(
          "no checkpoint followed the restored savepoint, so its rows may have been aborted. Leave execution.state-recovery.path unset, so that the latest checkpoint is found");
    } else if (known.isPresent()) {
      requireOutputsOf(known.get());
      return known;
    }
    String opens =
        head.flatMap(step -> FlinkCheckpoint.of(step.submission()))
            .map(
                taken ->
                    taken.kind() == FlinkCheckpoint.CheckpointKind.OPENING
                        ? taken.opens()
                        : "another state")
            .orElse("");
    if (!opens.equals(version)) {
      throw refusal(restored.map(this::unknown).orElseGet(this::stateless));
    }
    boolean ownHead =
        head.flatMap(step -> FlinkCheckpoint.of(step.submission()))
            .filter(it -> it.job().equals(plan.job()))
            .isPresent();
    if (restored.isEmpty()
        && !ownHead
        && !head.map(DecidedStep::version).equals(plan.facts().start().head())) {
      throw outdated();
    }
    return head;
  }

  /**
   * Refuses to void a step whose checkpoint is complete. Its job may have died after committing it.
   * When Flink restarts a job, it has itself chosen the latest checkpoint, though it passes over a
   * savepoint that was to stop the job.
   */
  void requireNoneLater(Optional<DecidedStep> last) throws IOException {
    for (DecidedStep step : state.decided()) {
      FlinkCheckpoint taken = FlinkCheckpoint.of(step.submission()).orElseThrow();
      if (step.number() > last.map(DecidedStep::number).orElse(0L)
          && (!taken.job().equals(plan.job()) || taken.kind().stopsJob())
          && taken.kind() != FlinkCheckpoint.CheckpointKind.OPENING) {
        Optional<String> later = CheckpointFiles.committing(state, taken);
        if (later.isPresent()) {
          throw refusal(
              "step %s may have committed, and the restored state is older. Start from %s"
                  .formatted(step.number(), later.get()));
        }
      }
    }
  }

  /**
   * Refuses a job that cannot carry the approved reset out.
   *
   * @param folder that of this job's checkpoints, which has Flink's id of the job in its name
   * @param wasVoid whether the restored state's last step was void
   */
  void requireFitting(StreamOrders.ResetOrder reset, String folder, boolean wasVoid) {
    boolean sameId =
        Stream.concat(state.head().stream(), state.decided().stream())
            .flatMap(step -> FlinkCheckpoint.of(step.submission()).stream())
            .anyMatch(taken -> taken.folder().equals(folder) && !taken.job().equals(plan.job()));
    if (!plan.facts().start().reset().equals(Optional.of(reset.approvalId()))) {
      throw outdated();
    } else if (sameId && reset.target().kind() != ResetTarget.ResetKind.COMMITTED) {
      throw refusal(
          "Flink has given this job the id of the last, so its checkpoints would repeat their numbers, and an Iceberg sink would skip them. Submit it under another job id or cluster id");
    } else if (wasVoid) {
      throw refusal(
          "the rows in that state's last step were never committed, and would be lost. Reset it to another savepoint");
    } else if (reset.target().dropState() == restored.isPresent()) {
      throw refusal(
          restored.isPresent()
              ? "its reset drops the state, and Flink has restored one. Submit it as a new job, without a savepoint"
              : "its reset needs a checkpoint or a savepoint of this stream, and Flink has restored none. "
                  + ways());
    }
  }

  private void requireOutputsOf(DecidedStep step) {
    if (state.decided().contains(step)
        && !plan.assets().containsAll(step.submission().outputs().keySet())) {
      throw refusal(
          "step %s has yet to commit to an output that the definition no longer has. Launch the earlier definition once, and stop it"
              .formatted(step.number()));
    }
  }

  private String unknown(GateState other) {
    return "the restored state is of step %s, and the stream is at step %s, so rows would be written again or lost. Leave execution.state-recovery.path unset, so that the latest state is found. %s"
        .formatted(other.step().step(), state.head().map(DecidedStep::number).orElse(0L), ways());
  }

  private String stateless() {
    return "the stream is at step %s, and Flink has restored no state. Set execution.state-recovery.path to its latest checkpoint or savepoint. %s"
        .formatted(state.head().orElseThrow().number(), ways());
  }

  private String ways() {
    return "To go on from elsewhere, use 'pipeline streams reset %s' with '--to SAVEPOINT', or with '--to earliest|latest|TIME --drop-state'"
        .formatted(plan.pipelineId());
  }

  private JobFailure outdated() {
    return refusal(
        "it has moved on or been reset since this job was submitted. Submit the job again");
  }

  private JobFailure refusal(String why) {
    return new JobFailure(
        FailureClass.CONFLICT, "Cannot go on with " + plan.pipelineId() + ": " + why + ".");
  }
}
