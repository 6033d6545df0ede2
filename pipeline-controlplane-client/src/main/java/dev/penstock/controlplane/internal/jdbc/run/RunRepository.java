package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.step.StreamStateRepository;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.store.RunStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.statement.Query;

/** Finds, locks and changes the rows of runs. {@link RunTransitions} changes their status. */
public final class RunRepository {
  static final String BY_ID = "SELECT * FROM pipeline_run WHERE run_id = :runId";

  private static final String LATEST =
      "SELECT * FROM pipeline_run WHERE run_key = :key ORDER BY key_sequence DESC LIMIT 1";

  private RunRepository() {}

  public static PipelineSpec definition(StoreTx tx, RunRow run) {
    return DefinitionRepository.get(tx, run.definitionDigest());
  }

  /** Reads a run without locking it, and refuses an unknown id. */
  public static RunRow get(StoreTx tx, String runId) {
    return find(tx, runId).orElseThrow(() -> unknown(runId));
  }

  public static Optional<RunRow> find(StoreTx tx, String runId) {
    return one(tx.query(BY_ID), runId);
  }

  /**
   * Locks a run against every other change.
   *
   * @throws PipelineException if there is none
   */
  public static RunRow lock(StoreTx tx, String runId) {
    return one(tx.lockRows(BY_ID), runId).orElseThrow(() -> unknown(runId));
  }

  /** Empty if another transaction holds it. */
  public static Optional<RunRow> lockIfFree(StoreTx tx, String runId) {
    return one(tx.lockFreeRows(BY_ID), runId);
  }

  private static Optional<RunRow> one(Query byId, String runId) {
    return byId.bind("runId", SafeText.shorten(runId, 200))
        .map((row, context) -> RunRow.read(row))
        .findOne();
  }

  /** Locks a key against new runs, and its latest run against every other change. */
  public static Optional<RunRow> lockLatest(StoreTx tx, String key) {
    tx.lock("key", List.of(key));
    return tx.lockRows(LATEST).bind("key", key).map((row, context) -> RunRow.read(row)).findOne();
  }

  /** The latest run of a key, without any lock. */
  public static Optional<RunRow> findLatest(StoreTx tx, String key) {
    return tx.query(LATEST).bind("key", key).map((row, context) -> RunRow.read(row)).findOne();
  }

  public static Optional<AttemptStore.AttemptLease> findAttempt(StoreTx tx, String attemptId) {
    return tx.query("SELECT run_id, attempt FROM pipeline_attempt WHERE attempt_id = :id")
        .bind("id", attemptId)
        .map(
            (row, context) ->
                new AttemptStore.AttemptLease(row.getString("run_id"), row.getInt("attempt")))
        .findOne();
  }

  /** When the run's latest attempt began. */
  public static Instant attemptStart(StoreTx tx, RunRow run) {
    return tx.query(
            "SELECT started_at FROM pipeline_attempt WHERE run_id = :runId AND attempt = :attempt")
        .bind("runId", run.runId())
        .bind("attempt", run.attempt())
        .mapTo(Instant.class)
        .one();
  }

  /** The worker of the run's latest attempt, if it has had one. */
  public static Optional<WorkerIdentity> lastWorker(StoreTx tx, String runId) {
    return tx.query(
            "SELECT * FROM pipeline_attempt WHERE run_id = :runId ORDER BY attempt DESC LIMIT 1")
        .bind("runId", runId)
        .map((row, context) -> RunRecordReader.worker(row))
        .findOne();
  }

  public static PipelineException unknown(String runId) {
    return PipelineException.invalid(
        "Cannot find the run '%s' in this store. 'pipeline runs list' shows those that it has."
            .formatted(SafeText.shorten(runId, 80)));
  }

  /**
   * Whether the run's definition and folder were deployed, so that a worker may start its programs.
   */
  public static boolean isAsDeployed(StoreTx tx, RunRow run) {
    return DeploymentRepository.wasDeployed(
        tx, run.pipelineId(), run.definitionDigest(), run.standing().folder());
  }

  public static boolean isIsolated(StoreTx tx, RunRow run) {
    return run.backfillId()
        .flatMap(
            id ->
                tx.query("SELECT request FROM pipeline_backfill WHERE backfill_id = :id")
                    .bind("id", id)
                    .mapTo(String.class)
                    .findOne())
        .filter(
            terms -> JsonCodec.read(terms, DefaultBackfillRequest.BackfillTerms.class).isolate())
        .isPresent();
  }

  /**
   * Records policy's decisions on a run, and the approval that it now waits for, if that is new.
   */
  public static void rule(
      StoreTx tx,
      RunRow run,
      int policyVersion,
      List<StoredPolicyDecision> rulings,
      Optional<String> approvalId) {
    tx.update(
            """
            UPDATE pipeline_run
            SET policy_version = :version, decisions = :rulings, approval_id = coalesce(:approvalId, approval_id)
            WHERE run_id = :runId
            """)
        .bind("version", policyVersion)
        .bind("rulings", JsonCodec.write(rulings))
        .bind("approvalId", approvalId.orElse(null))
        .bind("runId", run.runId())
        .execute();
  }

  /** Sets the time from which workers are offered the run. Empty means never. */
  public static void due(StoreTx tx, RunRow run, Optional<Long> time) {
    tx.update("UPDATE pipeline_run SET due_at = :time WHERE run_id = :runId")
        .bind("time", time)
        .bind("runId", run.runId())
        .execute();
  }

  /** Offers workers a run that someone else opened, if it has anything left to do. */
  public static void adopt(StoreTx tx, RunRow run) {
    if ((!run.status().isFinal() || run.isActive()) && run.standing().dueAt().isEmpty()) {
      due(tx, run, Optional.of(tx.now()));
    }
  }

  /**
   * Like {@link #adopt}, for a schedule. A waiting run that has not started is also taken from its
   * backfill, which may never be resumed.
   */
  public static void schedule(StoreTx tx, RunRow run) {
    if (run.status() == RunStatus.WAITING && run.attempt() == 0 && run.backfillId().isPresent()) {
      tx.update("UPDATE pipeline_run SET backfill_id = NULL, quiet = FALSE WHERE run_id = :runId")
          .bind("runId", run.runId())
          .execute();
      AuditTrail.change(
          tx,
          "backfill.handed_over",
          run.backfillId().get(),
          "run " + run.runId() + " to its schedule");
    }
    adopt(tx, run);
  }

  /**
   * Gives a run another definition. That is safe until its first claim, as it has done nothing yet.
   */
  public static RunRow redefine(
      StoreTx tx, RunRow run, String digest, String folder, RunRow.OutputPlan next) {
    if (digest.equals(run.definitionDigest())
        && folder.equals(run.standing().folder())
        && next.equals(run.plan())) {
      return run;
    }
    tx.update(
            """
            UPDATE pipeline_run SET definition_digest = :digest, plan = :plan, folder = :folder
            WHERE run_id = :runId AND attempt = 0
            """)
        .bind("digest", digest)
        .bind("plan", JsonCodec.write(next))
        .bind("folder", folder)
        .bind("runId", run.runId())
        .execute();
    if (DefinitionRepository.get(tx, digest).isStream()) {
      tx.inBatch(writes -> StreamStateRepository.create(writes, run.pipelineId()));
    }
    if (!digest.equals(run.definitionDigest())
        || !(run.plan().layouts().isEmpty() || next.equals(run.plan()))) {
      AuditTrail.event(tx, run.runId(), 0, RunEvent.Type.REDEFINED, "definition " + digest);
    } else {
      // A run that the store opened learns its locations from its first worker.
      AuditTrail.change(tx, "launch.placed", run.runId(), "from " + folder);
    }
    return lock(tx, run.runId());
  }
}
