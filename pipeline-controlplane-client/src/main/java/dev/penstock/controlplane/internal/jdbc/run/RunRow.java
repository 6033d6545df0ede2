package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRow;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.JsonColumnCache;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.sql.Query;
import dev.penstock.controlplane.internal.sql.Row;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the rules need of a row of {@code pipeline_run}. */
public record RunRow(
    String runId,
    String pipelineId,
    String key,
    int sequence,
    String ledgerId,
    Optional<Interval> interval,
    Map<String, String> parameters,
    String definitionDigest,
    Plan plan,
    RunStatus status,
    Publication publication,
    int attempt,
    Optional<Long> order,
    Optional<Long> leaseUntil,
    Standing standing) {

  static final JsonColumnCache<Plan> PLANS = new JsonColumnCache<>(Plan.class);

  /** Where and what a run writes. It is stored, since zone rules and homes change. */
  public record Plan(List<AssetLayout> layouts, List<AssetSlot> slots) {}

  /** Who wants the run, and who has allowed it. The table's script explains the flags. */
  public record Standing(
      Reason reason,
      String requestedBy,
      String folder,
      int policyVersion,
      List<StoredPolicyDecision> rulings,
      Optional<String> approvalId,
      boolean waived,
      Optional<String> backfillId,
      boolean quiet,
      boolean dispatched,
      Optional<Long> dueAt) {}

  public static Optional<RunRow> find(StoreTx tx, String runId) {
    return tx.query("SELECT * FROM pipeline_run WHERE run_id = :runId")
        .bind("runId", SafeText.shorten(runId, 200))
        .map(row -> read(row))
        .findOne();
  }

  /**
   * Locks a run against every other change.
   *
   * @throws PipelineException if there is none
   */
  public static RunRow lock(StoreTx tx, String runId) {
    return locking(tx, runId).map(row -> read(row)).findOne().orElseThrow(() -> unknown(runId));
  }

  public static Query locking(StoreTx tx, String runId) {
    return tx.lockRows("SELECT * FROM pipeline_run WHERE run_id = :runId")
        .bind("runId", SafeText.shorten(runId, 200));
  }

  /** Empty if another transaction holds it. */
  public static Optional<RunRow> lockIfFree(StoreTx tx, String runId) {
    return tx.lockFreeRows("SELECT * FROM pipeline_run WHERE run_id = :runId")
        .bind("runId", runId)
        .map(row -> read(row))
        .findOne();
  }

  /** Locks a key against new runs, and its latest run against every other change. */
  public static Optional<RunRow> lockLatest(StoreTx tx, String key) {
    return latest(tx, key).map(RunRow::read).findOne();
  }

  public static Query latest(StoreTx tx, String key) {
    tx.lock("key", List.of(key));
    return tx.lockRows(
            "SELECT * FROM pipeline_run WHERE run_key = :key ORDER BY key_sequence DESC LIMIT 1")
        .bind("key", key);
  }

  public static PipelineException unknown(String runId) {
    return PipelineException.invalid(
        "Cannot find the run '%s' in this store. 'pipeline runs list' shows those that it has."
            .formatted(SafeText.shorten(runId, 80)));
  }

  public static RunRow read(Row row) {
    Optional<Instant> end = ResultColumns.time(row, "interval_end");
    return new RunRow(
        row.getString("run_id"),
        row.getString("pipeline_id"),
        row.getString("run_key"),
        row.getInt("key_sequence"),
        row.getString("ledger_id"),
        ResultColumns.time(row, "interval_start").map(start -> new Interval(start, end.orElseThrow())),
        JsonCodec.readMap(row.getString("parameters"), String.class),
        row.getString("definition_digest"),
        PLANS.read(row.getString("plan")),
        ResultColumns.constant(row, "status", RunStatus.class),
        ResultColumns.constant(row, "publication", Publication.class),
        row.getInt("attempt"),
        ResultColumns.number(row, "run_order"),
        ResultColumns.number(row, "lease_until"),
        new Standing(
            ResultColumns.known(row.getString("reason"), Reason.class).orElse(Reason.UNKNOWN),
            row.getString("requested_by"),
            row.getString("folder"),
            row.getInt("policy_version"),
            JsonCodec.readList(row.getString("decisions"), StoredPolicyDecision.class),
            ResultColumns.text(row, "approval_id"),
            row.getBoolean("waived"),
            ResultColumns.text(row, "backfill_id"),
            row.getBoolean("quiet"),
            row.getBoolean("dispatched"),
            ResultColumns.number(row, "due_at")));
  }

  /** A draft, as its first claim leaves it. Only the store knows its order. */
  public RunRow claimed(int policyVersion, List<StoredPolicyDecision> rulings, long until) {
    return new RunRow(
        runId,
        pipelineId,
        key,
        sequence,
        ledgerId,
        interval,
        parameters,
        definitionDigest,
        plan,
        RunStatus.RUNNING,
        publication,
        1,
        order,
        Optional.of(until),
        new Standing(
            standing.reason(),
            standing.requestedBy(),
            standing.folder(),
            policyVersion,
            rulings,
            standing.approvalId(),
            standing.waived(),
            standing.backfillId(),
            standing.quiet(),
            standing.dispatched(),
            standing.dueAt()));
  }

  public Optional<String> backfillId() {
    return standing.backfillId();
  }

  /** Whether a deployment vouches for the programs that it would start. */
  public boolean isAsDeployed(StoreTx tx) {
    return DeploymentRepository.wasDeployed(tx, pipelineId, definitionDigest, standing.folder());
  }

  public boolean isIsolated(StoreTx tx) {
    return backfillId()
        .flatMap(id -> BackfillRow.find(tx, id))
        .filter(backfill -> backfill.terms().isolate())
        .isPresent();
  }

  public ApprovalRepository.Subject asking(Approval.Kind kind) {
    return new ApprovalRepository.Subject(kind, runId, pipelineId, standing.requestedBy());
  }

  /**
   * Records what policy made of it, and the approval that it now asks for, if that is a new one.
   */
  public void rule(StoreTx tx, int policyVersion, List<StoredPolicyDecision> rulings, Optional<String> approvalId) {
    tx.update(
            """
            UPDATE pipeline_run
            SET policy_version = :version, decisions = :rulings, approval_id = coalesce(:approvalId, approval_id)
            WHERE run_id = :runId
            """)
        .bind("version", policyVersion)
        .bind("rulings", JsonCodec.write(rulings))
        .bind("approvalId", approvalId.orElse(null))
        .bind("runId", runId)
        .send();
  }

  /** Has it offered to workers from that time on, or never. */
  public void due(StoreTx tx, Optional<Long> time) {
    tx.update("UPDATE pipeline_run SET due_at = :time WHERE run_id = :runId")
        .bind("time", time)
        .bind("runId", runId)
        .send();
  }

  /** Has a run that someone else opened offered to workers, if it has anything left to do. */
  public void adopt(StoreTx tx) {
    if ((!status.isFinal() || isActive()) && standing.dueAt().isEmpty()) {
      due(tx, Optional.of(tx.now()));
    }
  }

  /**
   * As {@link #adopt}, by a schedule. A backfill hands over a run that waits, since it may never be
   * resumed.
   */
  public void schedule(StoreTx tx) {
    if (status == RunStatus.WAITING && backfillId().isPresent()) {
      tx.update("UPDATE pipeline_run SET backfill_id = NULL, quiet = FALSE WHERE run_id = :runId")
          .bind("runId", runId)
          .send();
      AuditTrail.change(
          tx, "backfill.handed_over", backfillId().get(), "run " + runId + " to its schedule");
    }
    adopt(tx);
  }

  /** Until its first claim a run has done nothing, so another definition may take over. */
  public RunRow redefine(StoreTx tx, String digest, String folder, Plan next) {
    if (digest.equals(definitionDigest) && folder.equals(standing.folder()) && next.equals(plan)) {
      return this;
    }
    tx.update(
            """
            UPDATE pipeline_run SET definition_digest = :digest, plan = :plan, folder = :folder
            WHERE run_id = :runId AND attempt = 0
            """)
        .bind("digest", digest)
        .bind("plan", JsonCodec.write(next))
        .bind("folder", folder)
        .bind("runId", runId)
        .send();
    if (!digest.equals(definitionDigest) || !(plan.layouts().isEmpty() || next.equals(plan))) {
      AuditTrail.event(tx, runId, 0, RunEvent.Type.REDEFINED, "definition " + digest);
    } else {
      // A run that the store opened learns its locations from its first worker.
      AuditTrail.change(tx, "launch.placed", runId, "from " + folder);
    }
    return lock(tx, runId);
  }

  public boolean isActive() {
    return status == RunStatus.RUNNING || publication == Publication.PUBLISHING;
  }

  /** Whether it has ended without readers getting what it was for. */
  public boolean isRetryable() {
    return status == RunStatus.FAILED
        || status == RunStatus.CANCELLED
        || publication == Publication.BLOCKED
        || publication == Publication.VOID
        || publication == Publication.REJECTED;
  }

  /** Whether someone has said that it is not to be launched again. */
  public boolean isStopped() {
    return status == RunStatus.CANCELLED || publication == Publication.REJECTED;
  }

  public boolean hasExpired(StoreTx tx) {
    return status == RunStatus.RUNNING && leaseUntil.orElseThrow() <= tx.lapsedBy();
  }

  public boolean isHeldBy(AttemptStore.AttemptLease lease) {
    return status == RunStatus.RUNNING && attempt == lease.attempt();
  }
}
