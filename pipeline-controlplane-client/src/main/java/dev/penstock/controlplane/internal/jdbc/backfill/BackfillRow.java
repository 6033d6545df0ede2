package dev.penstock.controlplane.internal.jdbc.backfill;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Backfill;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.Query;

/**
 * A row of {@code pipeline_backfill}.
 *
 * @param state never COMPLETE, which its runs decide
 */
public record BackfillRow(
    String id,
    String pipelineId,
    DefaultBackfillRequest.BackfillTerms terms,
    String definitionDigest,
    String folder,
    Backfill.Status state,
    int policyVersion,
    List<StoredPolicyDecision> rulings,
    Optional<String> approvalId,
    String requestedBy,
    long openedAt) {
  /** Each interval of {@code :id}, with its {@link Backfill.Standing}. */
  static final String STANDINGS =
      """
      (SELECT i.interval_start, i.run_id, CASE
          WHEN i.skipped THEN 'SKIPPED'
          WHEN i.run_id IS NULL OR r.status = 'READY' THEN 'PENDING'
          WHEN r.publication IN ('BLOCKED', 'REJECTED') THEN 'BLOCKED'
          WHEN r.publication = 'PUBLISHING' THEN 'RUNNING'
          WHEN r.publication = 'VOID' THEN 'FAILED'
          WHEN r.publication = 'SUPERSEDED' THEN 'SUPERSEDED'
          WHEN r.status = 'SUCCEEDED' THEN 'PUBLISHED'
          ELSE r.status END AS standing
        FROM pipeline_backfill_item i LEFT JOIN pipeline_run r ON r.run_id = i.run_id
        WHERE i.backfill_id = :id) item
      """;

  private static final String RULE =
      """
      UPDATE pipeline_backfill SET state = :state, policy_version = :version, decisions = :rulings,
        approval_id = coalesce(:approvalId, approval_id)
      WHERE backfill_id = :id
      """;

  private static final String BY_ID = "SELECT * FROM pipeline_backfill WHERE backfill_id = :id";

  public static Optional<BackfillRow> find(StoreTx tx, String id) {
    return list(tx.query(BY_ID).bind("id", SafeText.shorten(id, 200))).stream().findFirst();
  }

  /** Throws a {@link PipelineException} if there is none. */
  public static BackfillRow lock(StoreTx tx, String id) {
    return list(tx.lockRows(BY_ID).bind("id", SafeText.shorten(id, 200))).stream()
        .findFirst()
        .orElseThrow(() -> StoredBackfill.unknown(id));
  }

  public static List<BackfillRow> list(Query query) {
    return query.map((row, context) -> read(row)).list();
  }

  static BackfillRow read(ResultSet row) throws SQLException {
    return new BackfillRow(
        row.getString("backfill_id"),
        row.getString("pipeline_id"),
        JsonCodec.read(row.getString("request"), DefaultBackfillRequest.BackfillTerms.class),
        row.getString("definition_digest"),
        row.getString("folder"),
        ResultColumns.constant(row, "state", Backfill.Status.class),
        row.getInt("policy_version"),
        JsonCodec.readList(row.getString("decisions"), StoredPolicyDecision.class),
        ResultColumns.text(row, "approval_id"),
        row.getString("requested_by"),
        row.getLong("opened_at"));
  }

  public LoadedDefinition definition(StoreTx tx) {
    return new LoadedDefinition(DefinitionRepository.get(tx, definitionDigest), Path.of(folder));
  }

  public boolean isStopped() {
    return state == Backfill.Status.CANCELLED || state == Backfill.Status.REJECTED;
  }

  /**
   * Records what policy made of it, and the approval that it now asks for, if that is a new one.
   */
  public void rule(StoreTx tx, Backfill.Status next, int version, List<StoredPolicyDecision> found, Optional<String> asked) {
    tx.update(RULE)
        .bind("state", next.name())
        .bind("version", version)
        .bind("rulings", JsonCodec.write(found))
        .bind("approvalId", asked.orElse(null))
        .bind("id", id)
        .execute();
  }

  public void end(StoreTx tx, Backfill.Status how, String why) {
    rule(tx, how, policyVersion, rulings, Optional.empty());
    AuditTrail.change(tx, "backfill." + how.name().toLowerCase(Locale.ROOT), id, why);
  }

  /** With its runs counted. */
  public StoredBackfill complete(StoreTx tx) {
    Map<Backfill.Standing, Integer> counts = new EnumMap<>(Backfill.Standing.class);
    tx.query("SELECT standing, count(*) AS n FROM " + STANDINGS + " GROUP BY standing")
        .bind("id", id)
        .map(
            (row, context) ->
                Map.entry(
                    ResultColumns.constant(row, "standing", Backfill.Standing.class), row.getInt("n")))
        .forEach(
            count ->
                counts.merge(
                    isStopped() && count.getKey() == Backfill.Standing.PENDING
                        ? Backfill.Standing.CANCELLED
                        : count.getKey(),
                    count.getValue(),
                    Integer::sum));
    boolean ended =
        Stream.of(Backfill.Standing.PENDING, Backfill.Standing.WAITING, Backfill.Standing.RUNNING)
            .noneMatch(counts::containsKey);
    return new StoredBackfill(
        id,
        pipelineId,
        terms,
        state == Backfill.Status.OPEN && ended ? Backfill.Status.COMPLETE : state,
        counts,
        DefinitionRepository.get(tx, definitionDigest).outputs().stream().map(OutputSpec::asset).toList(),
        List.of(),
        policyVersion,
        List.copyOf(rulings),
        approvalId,
        requestedBy,
        EpochMicros.toInstant(openedAt));
  }
}
