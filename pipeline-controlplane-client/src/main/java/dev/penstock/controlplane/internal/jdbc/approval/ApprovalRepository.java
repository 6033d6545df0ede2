package dev.penstock.controlplane.internal.jdbc.approval;

import static java.util.stream.Collectors.toCollection;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.alert.AlertSource;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Approval;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;

/** Reads and writes approvals. A caller that changes one must have locked its subject. */
public final class ApprovalRepository {
  /** The run, backfill or pipeline that an approval is about, and who asked for it. */
  public record ApprovalSubject(
      Approval.Kind kind, String id, String pipelineId, String requestedBy, AlertSource alerts) {}

  private ApprovalRepository() {}

  /** Finds an approval by its id, or else the latest approval of the subject with that id. */
  public static Optional<StoredApproval> find(StoreTx tx, String id) {
    return tx.query(
            "SELECT * FROM pipeline_approval WHERE approval_id = :id OR subject = :id ORDER BY id DESC LIMIT 1")
        .bind("id", SafeText.shorten(id, 300))
        .map(ApprovalRepository::read)
        .findOne();
  }

  /** Reads the rows of a query on {@code pipeline_approval}. */
  public static List<StoredApproval> list(Query query) {
    return query.map(ApprovalRepository::read).list();
  }

  /**
   * The pending list leaves out a run that was launched again, unless it is an increment whose rows
   * no other run reads.
   */
  static ResultPage<Approval> page(
      StoreTx tx, boolean pending, Optional<String> cursor, int limit) {
    String sql =
        pending
            ? """
            SELECT a.* FROM pipeline_approval a
            WHERE a.state = 'PENDING' AND a.id < :cursor AND {scope a.pipeline_id} AND NOT EXISTS (
              SELECT 1 FROM pipeline_run r JOIN pipeline_run later
                ON later.run_key = r.run_key AND later.key_sequence > r.key_sequence
              WHERE r.run_id = a.subject AND (r.state_at_claim IS NULL OR r.state <> r.state_at_claim
                OR r.interval_start IS NOT NULL OR r.caller_key IS NOT NULL OR r.parameters <> '{}'))
            ORDER BY a.id DESC LIMIT :limit
            """
            : "SELECT * FROM pipeline_approval WHERE id < :cursor AND {scope pipeline_id} ORDER BY id DESC LIMIT :limit";
    return PagedQuery.newest(tx.query(sql), cursor, limit, ApprovalRepository::read);
  }

  /**
   * Makes sure that the subject's pending approval asks for exactly the needed rulings, and returns
   * its id. If none is needed, any pending approval is withdrawn.
   */
  public static Optional<String> require(
      StoreTx tx, ApprovalSubject subject, int policyVersion, List<StoredPolicyDecision> needed) {
    Optional<StoredApproval> pending = pending(tx, subject.id());
    if (pending.filter(asked -> scopes(asked.rulings()).equals(scopes(needed))).isPresent()) {
      return pending.map(StoredApproval::id);
    }
    String why = needed.isEmpty() ? "no longer needed" : "something else is asked now";
    pending.ifPresent(old -> decide(tx, old, Approval.State.WITHDRAWN, why));
    return needed.isEmpty()
        ? Optional.empty()
        : Optional.of(ask(tx, subject, policyVersion, needed, Optional.empty(), List.of()));
  }

  /** Inserts a pending approval, and returns its id. */
  public static String ask(
      StoreTx tx,
      ApprovalSubject subject,
      int policyVersion,
      List<StoredPolicyDecision> rulings,
      Optional<String> version,
      List<String> checks) {
    String id = UniqueIds.next();
    tx.update(
            """
            INSERT INTO pipeline_approval (approval_id, kind, subject, pipeline_id, version, waived_checks,
              policy_version, decisions, state, requested_by, requested_at)
            VALUES (:id, :subject.kind, :subject.id, :subject.pipelineId, :version, :checks,
              :policyVersion, :decisions, 'PENDING', :subject.requestedBy, :now)
            """)
        .bind("id", id)
        .bindMethods("subject", subject)
        .bind("version", version)
        .bind("checks", JsonCodec.write(checks))
        .bind("policyVersion", policyVersion)
        .bind("decisions", JsonCodec.write(rulings))
        .bind("now", tx.now())
        .execute();
    if (subject.kind() != Approval.Kind.PUBLISH) {
      String asked = StoredPolicyDecision.lines(rulings).replace("\n ", "");
      String detail = id + ", under policy version " + policyVersion + ":" + asked;
      AuditTrail.change(tx, "approval.requested", subject.id(), detail);
    }
    String cause = cause(subject, rulings, checks);
    tx.inBatch(writes -> subject.alerts().approval(writes, subject.kind(), id, cause));
    return id;
  }

  /** Names the rules and not their messages, which may quote a definition or a parameter. */
  private static String cause(
      ApprovalSubject subject, List<StoredPolicyDecision> rulings, List<String> checks) {
    if (subject.kind() == Approval.Kind.PUBLISH) {
      return (subject.alerts().spec().isStream() ? "A step" : "Its output")
          + " failed the gate. It was blocked by "
          + String.join(", ", checks)
          + ".";
    } else if (subject.kind() == Approval.Kind.RESET) {
      return subject.requestedBy()
          + " asked to reset the stream, which may skip input or write rows again.";
    }
    return "%s asked for a %s, which policy allows only with an approval: %s."
        .formatted(
            subject.requestedBy(),
            subject.kind() == Approval.Kind.DEPLOY
                ? "deployment"
                : subject.kind().name().toLowerCase(Locale.ROOT),
            String.join(
                ", ", rulings.stream().map(StoredPolicyDecision::rule).distinct().toList()));
  }

  public static void withdraw(StoreTx tx, String subject, String why) {
    pending(tx, subject).ifPresent(approval -> decide(tx, approval, Approval.State.WITHDRAWN, why));
  }

  /** Ends a pending approval. Approving it grants the scope of each of its rulings. */
  public static void decide(
      StoreTx tx, StoredApproval approval, Approval.State state, String reason) {
    StatementBatch writes = tx.batch();
    writes
        .add(
            """
            UPDATE pipeline_approval SET state = :state, decided_by = :actor, decided_at = :now, reason = :reason
            WHERE approval_id = :id AND state = 'PENDING'
            """)
        .bind("state", state.name())
        .bind("actor", tx.actor())
        .bind("now", tx.now())
        .bind("reason", reason)
        .bind("id", approval.id())
        .requireOneRow("Approval " + approval.id() + " changed while it was locked");
    if (state == Approval.State.APPROVED) {
      for (String scope : scopes(approval.rulings())) {
        writes
            .add(
                "INSERT INTO pipeline_grant (scope, approval_id) VALUES (:scope, :id) ON CONFLICT DO NOTHING")
            .bind("scope", scope)
            .bind("id", approval.id());
      }
    }
    String action = "approval." + state.name().toLowerCase(Locale.ROOT);
    AuditTrail.change(writes, action, approval.subject(), approval.id() + ": " + reason);
    writes.execute();
  }

  /** Revokes a pipeline's grants under one rule, except those in use. The approvals stay. */
  public static void revoke(
      StoreTx tx, String pipelineId, String rule, List<StoredPolicyDecision> inUse) {
    Query approved =
        tx.query(
            "SELECT * FROM pipeline_approval WHERE pipeline_id = :id AND state = 'APPROVED' AND kind <> 'PUBLISH'");
    for (StoredApproval approval : list(approved.bind("id", pipelineId))) {
      for (StoredPolicyDecision ruling : approval.rulings()) {
        if (ruling.rule().equals(rule) && !scopes(inUse).contains(ruling.scope())) {
          tx.update("DELETE FROM pipeline_grant WHERE scope = :scope")
              .bind("scope", ruling.scope())
              .execute();
        }
      }
    }
  }

  /** Finds the approval by which this actor, giving this reason, let the run start. */
  public static Optional<String> givenBefore(StoreTx tx, String runId, String reason) {
    return tx.query(
            """
            SELECT approval_id FROM pipeline_approval
            WHERE subject = :subject AND kind = 'RUN' AND state = 'APPROVED' AND decided_by = :actor AND reason = :reason
            """)
        .bind("subject", runId)
        .bind("actor", tx.actor())
        .bind("reason", reason)
        .mapTo(String.class)
        .findFirst();
  }

  /** Returns who asked for an approval, then whoever joined its run or amended its backfill. */
  public static List<String> requesters(StoreTx tx, StoredApproval approval) {
    List<String> names = new ArrayList<>(List.of(approval.requestedBy()));
    tx.query(
            """
            SELECT DISTINCT actor FROM pipeline_audit
            WHERE subject IN (:subject, (SELECT backfill_id FROM pipeline_run WHERE run_id = :subject))
              AND action IN ('launch.joined', 'backfill.amended')
            """)
        .bind("subject", approval.subject())
        .mapTo(String.class)
        .forEach(names::add);
    return names;
  }

  private static Optional<StoredApproval> pending(StoreTx tx, String subject) {
    return tx.query("SELECT * FROM pipeline_approval WHERE subject = :id AND state = 'PENDING'")
        .bind("id", subject)
        .map(ApprovalRepository::read)
        .findFirst();
  }

  private static Set<String> scopes(List<StoredPolicyDecision> rulings) {
    return rulings.stream().map(StoredPolicyDecision::scope).collect(toCollection(TreeSet::new));
  }

  private static StoredApproval read(ResultSet row, StatementContext context) throws SQLException {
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
}
