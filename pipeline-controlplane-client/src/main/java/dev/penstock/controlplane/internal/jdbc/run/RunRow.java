package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.alert.AlertSource;
import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.db.JsonColumnCache;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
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
    OutputPlan plan,
    RunStatus status,
    Publication publication,
    int attempt,
    Optional<Long> order,
    Optional<Long> leaseUntil,
    RunStanding standing) {

  static final JsonColumnCache<OutputPlan> PLANS = new JsonColumnCache<>(OutputPlan.class);

  /** Where and what a run writes. It is stored, since zone rules and homes change. */
  public record OutputPlan(List<AssetLayout> layouts, List<AssetSlot> slots) {}

  /** Who wants the run, and who has allowed it. The table's script explains the flags. */
  public record RunStanding(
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

  public static RunRow read(ResultSet row) throws SQLException {
    Optional<Instant> end = ResultColumns.time(row, "interval_end");
    return new RunRow(
        row.getString("run_id"),
        row.getString("pipeline_id"),
        row.getString("run_key"),
        row.getInt("key_sequence"),
        row.getString("ledger_id"),
        ResultColumns.time(row, "interval_start")
            .map(start -> new Interval(start, end.orElseThrow())),
        JsonCodec.readMap(row.getString("parameters"), String.class),
        row.getString("definition_digest"),
        PLANS.read(row.getString("plan")),
        ResultColumns.constant(row, "status", RunStatus.class),
        ResultColumns.constant(row, "publication", Publication.class),
        row.getInt("attempt"),
        ResultColumns.number(row, "run_order"),
        ResultColumns.number(row, "lease_until"),
        new RunStanding(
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

  /**
   * Returns this draft as its first claim leaves it, except for the order, which the insert
   * assigns.
   */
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
        new RunStanding(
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

  public ApprovalRepository.ApprovalSubject asking(Approval.Kind kind, PipelineSpec definition) {
    return new ApprovalRepository.ApprovalSubject(
        kind, runId, pipelineId, standing.requestedBy(), alertSource(definition));
  }

  AlertSource alertSource(PipelineSpec definition) {
    boolean batched = standing.dispatched() || backfillId().isPresent();
    return new AlertSource(definition, interval, Optional.of(runId), backfillId(), batched);
  }

  public boolean isActive() {
    return status == RunStatus.RUNNING || publication == Publication.PUBLISHING;
  }

  /** Whether the run has ended without its output reaching readers. */
  public boolean isRetryable() {
    return status == RunStatus.FAILED
        || status == RunStatus.CANCELLED
        || publication == Publication.BLOCKED
        || publication == Publication.VOID
        || publication == Publication.REJECTED;
  }

  /**
   * Whether someone cancelled or rejected the run, so that it must not be launched again unasked.
   */
  public boolean isStopped() {
    return status == RunStatus.CANCELLED || publication == Publication.REJECTED;
  }

  public boolean hasExpired(long lapsedBy) {
    return status == RunStatus.RUNNING && leaseUntil.orElseThrow() <= lapsedBy;
  }

  public boolean isHeldBy(AttemptStore.AttemptLease lease) {
    return status == RunStatus.RUNNING && attempt == lease.attempt();
  }

  /** Names the run's latest attempt among those of all runs. */
  public String attemptName() {
    return runId + "/" + attempt;
  }
}
