package dev.penstock.controlplane.internal.jdbc.approval;

import static java.util.stream.Collectors.toCollection;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRule;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Approvals;
import dev.penstock.runtime.store.PolicyDecision;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jdbi.v3.core.statement.Query;

/** The rows of {@code pipeline_approval}. Whoever changes one has locked its subject. */
public final class ApprovalRepository {
  private static final String ASK =
      """
      INSERT INTO pipeline_approval (approval_id, kind, subject, pipeline_id, version, waived_checks,
        policy_version, decisions, state, requested_by, requested_at)
      VALUES (:id, :kind, :subject, :pipelineId, :version, :checks,
        :policyVersion, :decisions, 'PENDING', :requestedBy, :now)
      """;

  private static final String DECIDE =
      """
      UPDATE pipeline_approval SET state = :state, decided_by = :actor, decided_at = :now, reason = :reason
      WHERE approval_id = :id AND state = 'PENDING'
      """;

  private static final String GRANT =
      "INSERT INTO pipeline_grant (scope, approval_id) VALUES (:scope, :id) ON CONFLICT DO NOTHING";

  /** What an approval is about, and who wants it. */
  public record ApprovalSubject(Approval.Kind kind, String id, String pipelineId, String requestedBy) {}

  private ApprovalRepository() {}

  /**
   * Leaves the subject with a pending approval for just what a review still needs, and returns its
   * id; or with none, if that is nothing.
   */
  public static Optional<String> require(StoreTx tx, ApprovalSubject subject, PolicyReview review) {
    List<StoredPolicyDecision> needed = review.with(PolicyDecision.Outcome.NEEDS_APPROVAL);
    Optional<StoredApproval> pending = pending(tx, subject.id());
    if (pending.filter(asked -> scopes(asked.rulings()).equals(scopes(needed))).isPresent()) {
      return pending.map(StoredApproval::id);
    }
    pending.ifPresent(
        old ->
            decide(
                tx,
                old,
                Approval.State.WITHDRAWN,
                needed.isEmpty() ? "no longer needed" : "something else is asked now"));
    return needed.isEmpty()
        ? Optional.empty()
        : Optional.of(ask(tx, subject, review.version(), needed, Optional.empty(), List.of()));
  }

  public static String ask(
      StoreTx tx,
      ApprovalSubject subject,
      int policyVersion,
      List<StoredPolicyDecision> rulings,
      Optional<String> version,
      List<String> checks) {
    String id = UniqueIds.next();
    tx.update(ASK)
        .bind("id", id)
        .bind("kind", subject.kind().name())
        .bind("subject", subject.id())
        .bind("pipelineId", subject.pipelineId())
        .bind("version", version)
        .bind("checks", JsonCodec.write(checks))
        .bind("policyVersion", policyVersion)
        .bind("decisions", JsonCodec.write(rulings))
        .bind("requestedBy", subject.requestedBy())
        .bind("now", tx.now())
        .execute();
    if (subject.kind() != Approval.Kind.PUBLISH) {
      AuditTrail.change(
          tx,
          "approval.requested",
          subject.id(),
          id
              + ", under policy version "
              + policyVersion
              + ":"
              + StoredPolicyDecision.lines(rulings).replace("\n ", ""));
    }
    return id;
  }

  public static void withdraw(StoreTx tx, String subject, String why) {
    pending(tx, subject).ifPresent(approval -> decide(tx, approval, Approval.State.WITHDRAWN, why));
  }

  public static void decide(StoreTx tx, StoredApproval approval, Approval.State state, String reason) {
    if (tx.update(DECIDE)
            .bind("state", state.name())
            .bind("actor", tx.actor())
            .bind("now", tx.now())
            .bind("reason", reason)
            .bind("id", approval.id())
            .execute()
        != 1) {
      throw new IllegalStateException("Approval " + approval.id() + " changed while it was locked");
    }
    if (state == Approval.State.APPROVED) {
      scopes(approval.rulings())
          .forEach(
              scope -> tx.update(GRANT).bind("scope", scope).bind("id", approval.id()).execute());
    }
    AuditTrail.change(
        tx,
        "approval." + state.name().toLowerCase(Locale.ROOT),
        approval.subject(),
        approval.id() + ": " + reason);
  }

  /** Has a pipeline's weakenings asked for anew, except these. The approvals stay on record. */
  public static void revokeWeakenings(StoreTx tx, String pipelineId, List<StoredPolicyDecision> inUse) {
    list(
            tx.query(
                    "SELECT * FROM pipeline_approval WHERE pipeline_id = :id AND state = 'APPROVED' AND kind <> 'PUBLISH'")
                .bind("id", pipelineId))
        .stream()
        .flatMap(approval -> approval.rulings().stream())
        .filter(
            ruling ->
                ruling.rule().equals(PolicyRule.WEAKENING.key())
                    && !scopes(inUse).contains(ruling.scope()))
        .forEach(
            ruling ->
                tx.update("DELETE FROM pipeline_grant WHERE scope = :scope")
                    .bind("scope", ruling.scope())
                    .execute());
  }

  /** See {@link Approvals#find}. */
  public static Optional<StoredApproval> find(StoreTx tx, String id) {
    return list(
            tx.query(
                    "SELECT * FROM pipeline_approval WHERE approval_id = :id OR subject = :id ORDER BY id DESC LIMIT 1")
                .bind("id", SafeText.shorten(id, 300)))
        .stream()
        .findFirst();
  }

  /** Reads the rows of a query on {@code pipeline_approval}. */
  public static List<StoredApproval> list(Query query) {
    return query.map((row, context) -> read(row)).list();
  }

  static StoredApproval read(ResultSet row) throws SQLException {
    return new StoredApproval(
        row.getString("approval_id"),
        ResultColumns.constant(row, "kind", Approval.Kind.class),
        row.getString("subject"),
        row.getString("pipeline_id"),
        ResultColumns.text(row, "version"),
        JsonCodec.readList(row.getString("waived_checks"), String.class),
        row.getInt("policy_version"),
        JsonCodec.readList(row.getString("decisions"), StoredPolicyDecision.class),
        ResultColumns.constant(row, "state", Approval.State.class),
        row.getString("requested_by"),
        EpochMicros.toInstant(row.getLong("requested_at")),
        ResultColumns.text(row, "decided_by"),
        ResultColumns.time(row, "decided_at"),
        ResultColumns.text(row, "reason"));
  }

  /** Rulings as they stand once an approval has been given. */
  public static List<StoredPolicyDecision> granted(List<StoredPolicyDecision> rulings, StoredApproval approval) {
    Set<String> scopes = scopes(approval.rulings());
    return rulings.stream()
        .map(ruling -> scopes.contains(ruling.scope()) ? ruling.approvedBy(approval.id()) : ruling)
        .toList();
  }

  private static Optional<StoredApproval> pending(StoreTx tx, String subject) {
    return list(
            tx.query("SELECT * FROM pipeline_approval WHERE subject = :id AND state = 'PENDING'")
                .bind("id", subject))
        .stream()
        .findFirst();
  }

  private static Set<String> scopes(List<StoredPolicyDecision> rulings) {
    return rulings.stream().map(StoredPolicyDecision::scope).collect(toCollection(TreeSet::new));
  }
}
