package dev.penstock.controlplane.internal.jdbc.invalidation;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.internal.model.asset.StoredNotice;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps an {@code append} or {@code merge} table invalid for as long as it may hold wrong rows.
 * Each version has the rows of all earlier ones, so only a person can say that they are mended.
 */
public final class InvalidationCascade {

  /** For each table, its first publication that was made from the selection's invalid versions. */
  private static final String FIRST_REACHED =
      """
      WITH RECURSIVE reached (version, partition_name, asset) AS (
        SELECT version, partition_name, asset FROM pipeline_version
        WHERE asset = :asset AND partition_name BETWEEN :first AND :last
          AND invalid_at IS NOT NULL AND (replaced_at IS NULL OR generation > :after)
        UNION
        SELECT made.version, made.partition_name, made.asset
        FROM reached r CROSS JOIN pipeline_pin p CROSS JOIN pipeline_version made
        WHERE p.version = r.version AND p.partition_name = r.partition_name AND p.asset = r.asset
          AND made.run_id = p.run_id)
      SELECT v.asset, min(v.generation) AS generation
      FROM reached JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE v.publication = 'PUBLISHED' AND NOT v.versioned AND v.asset <> :asset
      GROUP BY v.asset
      """;

  private static final String MARK_LATER =
      """
      UPDATE pipeline_version SET invalid_at = :now, invalid_by = :actor, invalid_reason = :reason
      WHERE asset = :asset AND partition_name = '' AND generation > :after
        AND publication = 'PUBLISHED' AND invalid_at IS NULL
      """;

  private static final String CURRENT =
      """
      SELECT v.run_id, v.invalid_at, v.invalid_by, v.invalid_reason
      FROM pipeline_slot s JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name = ''
      """;

  private static final String MARK_NEXT =
      """
      UPDATE pipeline_version SET invalid_at = :at, invalid_by = :by, invalid_reason = :reason
      WHERE asset = :asset AND partition_name = '' AND version = :version
      """;

  /** A table's current version: the run that made it, and its invalidation. */
  private record Head(Optional<String> runId, Optional<StoredNotice> mark) {}

  private InvalidationCascade() {}

  /**
   * Marks each version of a table that follows one made from the source, since no pin leads from it
   * to the earlier increments.
   *
   * @param after the generation above which the source's replaced versions count too
   */
  static void markDownstream(StoreTx tx, PartitionSelection source, long after) {
    for (Map.Entry<String, Long> first :
        source
            .bind(tx.query(FIRST_REACHED))
            .bind("after", after)
            .map((row, context) -> Map.entry(row.getString("asset"), row.getLong("generation")))
            .list()) {
      String table = first.getKey();
      if (AssetRepository.find(tx, table).filter(row -> row.layout().isIncremental()).isPresent()
          && markLater(tx, table, first.getValue(), source.asset())) {
        InvalidInputs.markDownstream(tx, new PartitionSelection(table, Optional.empty()), first.getValue());
      }
    }
  }

  /**
   * Hands the invalidation of a table, or of what its latest increment was made from, on to the
   * version that is about to become its current one. The table's asset is locked.
   */
  public static void passOn(StoreTx tx, String table, String nextVersion) {
    InvalidInputs.excludeInvalidations(tx);
    head(tx, table)
        .flatMap(head -> head.mark().or(() -> markForInvalidInput(tx, table, head)))
        .ifPresent(
            mark ->
                tx.update(MARK_NEXT)
                    .bind("asset", table)
                    .bind("version", nextVersion)
                    .bind("at", EpochMicros.of(mark.at()))
                    .bind("by", mark.by())
                    .bind("reason", mark.reason())
                    .execute());
  }

  private static boolean markLater(StoreTx tx, String table, long after, String source) {
    int changed =
        tx.update(MARK_LATER)
            .bind("asset", table)
            .bind("after", after)
            .bind("now", tx.now())
            .bind("actor", tx.actor())
            .bind("reason", reason(source))
            .execute();
    if (changed > 0) {
      audit(tx, table, source);
    }
    return changed > 0;
  }

  private static Optional<StoredNotice> markForInvalidInput(StoreTx tx, String table, Head head) {
    Optional<String> source =
        head.runId()
            .flatMap(runId -> InvalidInputs.ofRun(tx, runId))
            .map(found -> found.source().orElse(found.input()).asset());
    source.ifPresent(asset -> audit(tx, table, asset));
    return source.map(
        asset -> new StoredNotice(tx.actor(), EpochMicros.toInstant(tx.now()), reason(asset)));
  }

  private static void audit(StoreTx tx, String table, String source) {
    AuditTrail.change(tx, "asset.invalidated", table, "the whole asset: " + reason(source));
  }

  private static String reason(String source) {
    return "an earlier increment was made from " + source + ", which was invalidated";
  }

  private static Optional<Head> head(StoreTx tx, String table) {
    return tx.query(CURRENT)
        .bind("asset", table)
        .map((row, context) -> new Head(ResultColumns.text(row, "run_id"), AssetStates.invalidation(row)))
        .findOne();
  }
}
