package dev.penstock.controlplane.internal.jdbc.explain;

import static java.util.stream.Collectors.toSet;

import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.explanation.ExplanationEntry;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.store.Approval;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the runs behind versions, with their approvals as they stood at one time. */
final class ProducingRuns {
  private static final String RUN =
      """
      SELECT r.*, a.worker, a.git_sha, a.git_url, a.image_digest, a.namespace,
        EXISTS (SELECT 1 FROM pipeline_run p WHERE p.run_id = r.parent_run_id) AS has_parent
      FROM pipeline_run r
      LEFT JOIN pipeline_attempt a ON a.run_id = r.run_id AND a.attempt = r.attempt
      WHERE r.run_id = :runId
      """;

  private final StoreTx tx;
  private final Instant until;
  private final Map<String, ExplanationEntry.ProducingRun> makings = new HashMap<>();

  ProducingRuns(StoreTx tx, Instant until) {
    this.tx = tx;
    this.until = until;
  }

  ExplanationEntry.ProducingRun of(String runId) {
    return makings.computeIfAbsent(
        runId, id -> tx.query(RUN).bind("runId", id).map((row, context) -> read(row)).one());
  }

  private ExplanationEntry.ProducingRun read(ResultSet row) throws SQLException {
    RunRow run = RunRow.read(row);
    RunRow.RunStanding standing = run.standing();
    Optional<String> parent = ResultColumns.text(row, "parent_run_id");
    Optional<WorkerIdentity> worker =
        ResultColumns.text(row, "worker").isEmpty()
            ? Optional.empty()
            : Optional.of(
                new WorkerIdentity(
                    row.getString("worker"),
                    ResultColumns.text(row, "git_sha"),
                    ResultColumns.text(row, "git_url"),
                    ResultColumns.text(row, "image_digest"),
                    row.getString("namespace")));
    List<StoredApproval> approvals = approvals(run);
    Set<String> later =
        approvals.stream().filter(this::isDecidedLater).map(StoredApproval::id).collect(toSet());
    return new ExplanationEntry.ProducingRun(
        run.runId(),
        run.pipelineId(),
        RunRepository.definition(tx, run).version(),
        run.definitionDigest(),
        new ExplanationEntry.RequestFacts(
            standing.reason(),
            row.getString("why"),
            standing.requestedBy(),
            run.interval(),
            run.parameters(),
            parent,
            parent.isPresent() && !row.getBoolean("has_parent"),
            run.backfillId()),
        worker,
        // Approving a blocked run holds it against the policy of that later time.
        approvals.stream()
            .filter(each -> each.kind() == Approval.Kind.PUBLISH && later.contains(each.id()))
            .map(StoredApproval::policyVersion)
            .findFirst()
            .orElse(standing.policyVersion()),
        standing.rulings().stream()
            .filter(ruling -> ruling.approvalId().filter(later::contains).isEmpty())
            .toList(),
        approvals.stream()
            // One of another run's comes into it only with the decision that names it.
            .filter(
                each ->
                    !each.requestedAt().isAfter(until)
                        && (each.subject().equals(run.runId()) || !later.contains(each.id())))
            .map(each -> later.contains(each.id()) ? pending(each) : each)
            .toList());
  }

  private List<StoredApproval> approvals(RunRow run) {
    Stream<StoredApproval> named =
        run.standing().rulings().stream()
            .flatMap(ruling -> ruling.approvalId().stream())
            .distinct()
            .flatMap(id -> ApprovalRepository.find(tx, id).stream());
    List<StoredApproval> own =
        run.standing().approvalId().isEmpty()
            ? List.of()
            : ApprovalRepository.list(
                tx.query("SELECT * FROM pipeline_approval WHERE subject = :id ORDER BY id")
                    .bind("id", run.runId()));
    return Stream.concat(own.stream(), named)
        .distinct()
        .sorted(Comparator.comparing(StoredApproval::requestedAt))
        .toList();
  }

  private boolean isDecidedLater(StoredApproval approval) {
    return approval.decidedAt().filter(until::isBefore).isPresent();
  }

  private static StoredApproval pending(StoredApproval decided) {
    return new StoredApproval(
        decided.id(),
        decided.kind(),
        decided.subject(),
        decided.pipelineId(),
        decided.version(),
        decided.waivedChecks(),
        decided.policyVersion(),
        decided.rulings(),
        Approval.State.PENDING,
        decided.requestedBy(),
        decided.requestedAt(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }
}
