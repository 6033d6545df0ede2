package dev.penstock.controlplane.internal.jdbc.backfill;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest.BackfillTerms;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Backfill;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jdbi.v3.core.statement.Query;

/** Reads and writes the rows of backfills. {@link BackfillItemRepository} has their intervals. */
public final class BackfillRepository {
  private BackfillRepository() {}

  public static Optional<BackfillRow> find(StoreTx tx, String id) {
    return one(tx.query("SELECT * FROM pipeline_backfill WHERE backfill_id = :id"), id);
  }

  /** Locks a backfill against every other change, and refuses an unknown id. */
  public static BackfillRow lock(StoreTx tx, String id) {
    return one(tx.lockRows("SELECT * FROM pipeline_backfill WHERE backfill_id = :id"), id)
        .orElseThrow(() -> StoredBackfill.unknown(id));
  }

  public static Optional<BackfillRow> lockIfFree(StoreTx tx, String id) {
    return one(tx.lockFreeRows("SELECT * FROM pipeline_backfill WHERE backfill_id = :id"), id);
  }

  /** Finds the latest backfill of the request with that digest, unless it was stopped. */
  static Optional<BackfillRow> findByRequest(StoreTx tx, String digest) {
    String sql =
        "SELECT * FROM pipeline_backfill WHERE request_digest = :id ORDER BY id DESC LIMIT 1";
    return one(tx.query(sql), digest).filter(row -> !row.isStopped());
  }

  /** Reads the rows of a query on {@code pipeline_backfill}. */
  public static List<BackfillRow> list(Query query) {
    return query.map((row, context) -> read(row)).list();
  }

  static ResultPage<Backfill> page(StoreTx tx, Optional<String> cursor, int limit) {
    String sql =
        "SELECT * FROM pipeline_backfill WHERE id < :cursor AND {scope pipeline_id} ORDER BY id DESC LIMIT :limit";
    return PagedQuery.newest(tx.query(sql), cursor, limit, (row, ctx) -> describe(tx, read(row)));
  }

  /** Describes a backfill, with its intervals counted by standing. */
  public static StoredBackfill describe(StoreTx tx, BackfillRow row) {
    List<OutputSpec> outputs = DefinitionRepository.get(tx, row.definitionDigest()).outputs();
    return row.describe(
        BackfillItemRepository.counts(tx, row.id()),
        outputs.stream().map(OutputSpec::asset).toList());
  }

  /** Inserts a backfill as WAITING. {@link #rule} opens it. */
  static void insert(StoreTx tx, String id, DefaultBackfillRequest request, String digest) {
    tx.update(
            """
            INSERT INTO pipeline_backfill (backfill_id, pipeline_id, request_digest, request, definition_digest,
              folder, state, policy_version, decisions, requested_by, opened_at)
            VALUES (:id, :pipelineId, :requestDigest, :request, :digest, :folder, 'WAITING', 0, '[]', :actor, :now)
            """)
        .bind("id", id)
        .bind("pipelineId", request.definition().pipelineId())
        .bind("requestDigest", BackfillRules.digest(request))
        .bind("request", JsonCodec.write(request.terms()))
        .bind("digest", digest)
        .bind("folder", request.definition().folder().toString())
        .bind("actor", tx.actor())
        .bind("now", tx.now())
        .execute();
  }

  static void amend(StoreTx tx, String id, BackfillTerms terms, String digest, String folder) {
    tx.update(
            "UPDATE pipeline_backfill SET request = :request, definition_digest = :digest, folder = :folder WHERE backfill_id = :id")
        .bind("request", JsonCodec.write(terms))
        .bind("digest", digest)
        .bind("folder", folder)
        .bind("id", id)
        .execute();
  }

  /** Records the policy's rulings. The backfill waits if an approval was asked, and else opens. */
  public static void rule(
      StoreTx tx,
      String id,
      int version,
      List<StoredPolicyDecision> rulings,
      Optional<String> asked) {
    tx.update(
            """
            UPDATE pipeline_backfill SET state = :state, policy_version = :version, decisions = :rulings,
              approval_id = coalesce(:approvalId, approval_id)
            WHERE backfill_id = :id
            """)
        .bind("state", asked.isPresent() ? Backfill.Status.WAITING : Backfill.Status.OPEN)
        .bind("version", version)
        .bind("rulings", JsonCodec.write(rulings))
        .bind("approvalId", asked.orElse(null))
        .bind("id", id)
        .execute();
  }

  /** Ends a backfill that the caller has locked, as cancelled or rejected. */
  public static void end(StoreTx tx, String id, Backfill.Status state, String why) {
    tx.update("UPDATE pipeline_backfill SET state = :state WHERE backfill_id = :id")
        .bind("state", state)
        .bind("id", id)
        .execute();
    AuditTrail.change(tx, "backfill." + state.name().toLowerCase(Locale.ROOT), id, why);
  }

  /**
   * Returns the runs that the backfill has opened, and the retries that it counts in their place.
   */
  static List<String> unfinishedRuns(StoreTx tx, String id) {
    return tx.query(
            """
            SELECT run_id FROM pipeline_run r WHERE ended_at IS NULL AND (backfill_id = :id OR (reason = 'RETRY' AND EXISTS (
              SELECT 1 FROM pipeline_backfill_item i WHERE i.run_id = r.run_id AND i.backfill_id = :id)))
            ORDER BY id + 0
            """)
        .bind("id", id)
        .mapTo(String.class)
        .list();
  }

  private static Optional<BackfillRow> one(Query query, String id) {
    return list(query.bind("id", SafeText.shorten(id, 200))).stream().findFirst();
  }

  private static BackfillRow read(ResultSet row) throws SQLException {
    return new BackfillRow(
        row.getString("backfill_id"),
        row.getString("pipeline_id"),
        JsonCodec.read(row.getString("request"), BackfillTerms.class),
        row.getString("definition_digest"),
        row.getString("folder"),
        ResultColumns.constant(row, "state", Backfill.Status.class),
        row.getInt("policy_version"),
        JsonCodec.readList(row.getString("decisions"), StoredPolicyDecision.class),
        ResultColumns.text(row, "approval_id"),
        row.getString("requested_by"),
        EpochMicros.toInstant(row.getLong("opened_at")));
  }
}
