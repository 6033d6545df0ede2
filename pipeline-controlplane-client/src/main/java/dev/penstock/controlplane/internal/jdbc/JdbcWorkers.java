package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.InitialLocks;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.launch.RunLaunch;
import dev.penstock.controlplane.internal.jdbc.pool.PoolRepository;
import dev.penstock.controlplane.internal.jdbc.publication.DecisionFacts;
import dev.penstock.controlplane.internal.jdbc.publication.PublishDecision;
import dev.penstock.controlplane.internal.jdbc.run.HeartbeatRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.store.Attempt;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** {@link AttemptStore}. Every write of a worker's needs its attempt to be the running one. */
record JdbcWorkers(StoreDatabase database) implements AttemptStore {
  @Override
  public LaunchReply launch(LaunchCommand launch) {
    return database.change(
        "launch",
        launch.definition().pipelineId(),
        RunLaunch.locks(launch),
        tx -> new RunLaunch(tx, launch).launch());
  }

  @Override
  public LeaseRenewal renew(AttemptLease lease, AttemptProgress soFar) {
    return database.write(
        tx -> {
          LeaseRenewal renewal = HeartbeatRepository.renew(tx, lease, soFar);
          return renewal == LeaseRenewal.LOST && PoolRepository.extendForPublication(tx, lease)
              ? LeaseRenewal.HELD
              : renewal;
        });
  }

  @Override
  public EndReply fail(AttemptLease lease, StoredFailure fault, AttemptProgress tally) {
    return end(
        lease,
        tally,
        List.of(),
        (writes, facts) -> {
          StoreTx tx = writes.tx();
          int maxAttempts = RunRepository.definition(tx, facts.run()).limits().maxAttempts();
          new RunTransitions(tx, facts.run())
              .failAttempt(Attempt.Outcome.FAILED, fault, maxAttempts);
          return Optional.empty();
        });
  }

  @Override
  public EndReply decide(AttemptLease lease, GateSubmission submission) {
    return end(
        lease,
        submission.tally(),
        submission.versions().stream().map(version -> version.slot().asset()).distinct().toList(),
        (writes, facts) -> new PublishDecision(writes, facts, submission).make());
  }

  /** A report that is repeated finds its attempt ended, and gets the same answer. */
  private EndReply end(
      AttemptLease lease,
      AttemptProgress tally,
      List<String> assets,
      BiFunction<StatementBatch, DecisionFacts, Optional<String>> ending) {
    return database.change(
        "report",
        lease.runId(),
        new InitialLocks(
            Optional.of(lease.runId()),
            List.of(new InitialLocks.NamedLocks("asset", assets, false))),
        tx -> {
          DecisionFacts facts = DecisionFacts.read(tx, lease.runId());
          boolean held =
              facts.run().isHeldBy(lease)
                  && (tally.isEmpty() || HeartbeatRepository.extend(tx, facts.run(), tally));
          StatementBatch writes = tx.batch();
          tally.usage().ifPresent(usage -> HeartbeatRepository.saveUsage(writes, lease, usage));
          return answer(writes, lease, held ? ending.apply(writes, facts) : Optional.empty());
        });
  }

  private static EndReply answer(
      StatementBatch writes, AttemptLease lease, Optional<String> obstacle) {
    StoredRun ended = RunRecordReader.getLocked(writes, lease.runId());
    if (lease.attempt() > ended.attempts().size()) {
      throw new PipelineException(
          ExitCode.FAILED,
          "Cannot record attempt %s of run %s: the store does not know it, as after a restore from a backup. Launch the run again."
              .formatted(lease.attempt(), lease.runId()));
    }
    Attempt.Outcome outcome = ended.attempts().get(lease.attempt() - 1).outcome();
    if (outcome == Attempt.Outcome.LOST || outcome == Attempt.Outcome.CANCELLED) {
      PoolRepository.release(writes.tx(), lease);
      AuditTrail.refusal(
          writes.tx(),
          "report",
          ended.context().pipelineId(),
          "attempt %s of run %s reported, and was already %s"
              .formatted(lease.attempt(), lease.runId(), outcome));
    }
    return new EndReply(
        outcome == Attempt.Outcome.SUCCEEDED || outcome == Attempt.Outcome.FAILED, ended, obstacle);
  }
}
