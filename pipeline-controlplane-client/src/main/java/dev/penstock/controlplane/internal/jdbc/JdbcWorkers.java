package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.launch.Foresight;
import dev.penstock.controlplane.internal.jdbc.launch.RunLaunch;
import dev.penstock.controlplane.internal.jdbc.publication.PublishDecision;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.RunStatus;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;

/** {@link AttemptStore}. Every write of a worker's needs its attempt to be the running one. */
record JdbcWorkers(StoreDatabase database, RunRecordReader records) implements AttemptStore {
  private static final String RENEW =
      """
      UPDATE pipeline_run SET lease_until = :until, progress = :progress, dead_letters = :deadLetters
      WHERE run_id = :runId AND attempt = :attempt AND status = 'RUNNING'
      """;
  private static final String TOUCH =
      """
      UPDATE pipeline_attempt SET touched = :touched
      WHERE run_id = :runId AND attempt = :attempt AND touched <> :touched
      """;

  @Override
  public LaunchReply launch(LaunchCommand launch) {
    return database.change(
        "launch",
        launch.definition().pipelineId(),
        tx -> new RunLaunch(tx, records, launch).launch());
  }

  @Override
  public LeaseRenewal renew(AttemptLease lease, AttemptProgress soFar) {
    return database.write(
        tx -> {
          RunRow.locking(tx, lease.runId()).expect();
          tx.expectNow();
          RunRow run = RunRow.lock(tx, lease.runId());
          if (run.isHeldBy(lease)) {
            renew(tx, run, soFar);
            return LeaseRenewal.HELD;
          }
          return run.status() == RunStatus.CANCELLED ? LeaseRenewal.CANCELLED : LeaseRenewal.LOST;
        });
  }

  @Override
  public EndReply fail(AttemptLease lease, StoredFailure fault, AttemptProgress tally) {
    return end(
        lease,
        tally,
        Optional.empty(),
        (tx, run) -> {
          int maxAttempts = records.definition(tx, run).limits().maxAttempts();
          new RunTransitions(tx, run).failAttempt(Attempt.Outcome.FAILED, fault, maxAttempts);
          return Optional.empty();
        });
  }

  @Override
  public EndReply decide(AttemptLease lease, GateSubmission submission) {
    return end(
        lease,
        submission.tally(),
        Optional.of(submission),
        (tx, run) -> new PublishDecision(tx, records, run, submission).make());
  }

  /** A report that is repeated finds its attempt ended, and gets the same answer. */
  private EndReply end(
      AttemptLease lease,
      AttemptProgress tally,
      Optional<GateSubmission> submission,
      BiFunction<StoreTx, RunRow, Optional<String>> ending) {
    return database.change(
        "report",
        lease.runId(),
        tx -> {
          submission.ifPresent(submitted -> Foresight.decision(tx, lease, submitted));
          RunRow run = RunRow.lock(tx, lease.runId());
          Optional<String> obstacle = Optional.empty();
          if (run.isHeldBy(lease)) {
            if (!tally.isEmpty()) {
              renew(tx, run, tally);
            }
            obstacle = ending.apply(tx, run);
          }
          StoredRun ended =
              records.reread(
                  tx, run, submission.filter(each -> !each.versions().isEmpty()).isPresent());
          if (lease.attempt() > ended.attempts().size()) {
            throw new PipelineException(
                ExitCode.FAILED,
                "Cannot record attempt %s of run %s: the store does not know it, as after a restore from a backup. Launch the run again."
                    .formatted(lease.attempt(), lease.runId()));
          }
          Attempt.Outcome outcome = ended.attempts().get(lease.attempt() - 1).outcome();
          if (outcome == Attempt.Outcome.LOST || outcome == Attempt.Outcome.CANCELLED) {
            AuditTrail.refusal(
                tx,
                "report",
                run.pipelineId(),
                "attempt %s of run %s reported, and was already %s"
                    .formatted(lease.attempt(), lease.runId(), outcome));
          }
          return new EndReply(
              outcome == Attempt.Outcome.SUCCEEDED || outcome == Attempt.Outcome.FAILED,
              ended,
              obstacle);
        });
  }

  private void renew(StoreTx tx, RunRow run, AttemptProgress tally) {
    Duration length = records.definition(tx, run).limits().lease();
    tx.update(RENEW)
        .bind("until", tx.now() + EpochMicros.of(length))
        .bind("progress", JsonCodec.write(tally.progress()))
        .bind("deadLetters", tally.deadLetters())
        .bind("runId", run.runId())
        .bind("attempt", run.attempt())
        .sendForOne("Run " + run.runId() + " changed while it was locked");
    if (!tally.touched().isEmpty()) {
      tx.update(TOUCH)
          .bind("touched", JsonCodec.write(tally.touched()))
          .bind("runId", run.runId())
          .bind("attempt", run.attempt())
          .send();
    }
  }
}
