package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Columns;
import dev.penstock.controlplane.internal.db.Journal;
import dev.penstock.controlplane.internal.db.Tx;
import java.util.List;
import java.util.Optional;

/**
 * Keeps an {@code append} or {@code merge} table invalid for as long as it may hold wrong rows. An
 * increment leaves the earlier rows in place, so only a person can say that they are mended.
 */
final class InvalidTables {

  /** The tables in which an earlier publication was made from the selection's invalid versions. */
  private static final String EARLIER_INCREMENTS =
      """
      WITH RECURSIVE reached (version, partition_name, asset) AS (
        SELECT version, partition_name, asset FROM pipeline_version
        WHERE asset = :asset AND partition_name BETWEEN :first AND :last
          AND invalid_at IS NOT NULL AND replaced_at IS NULL
        UNION
        SELECT made.version, made.partition_name, made.asset
        FROM reached r CROSS JOIN pipeline_pin p CROSS JOIN pipeline_version made
        WHERE p.version = r.version AND p.partition_name = r.partition_name AND p.asset = r.asset
          AND made.run_id = p.run_id)
      SELECT v.asset FROM reached JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE v.publication = 'PUBLISHED' AND NOT v.versioned
      GROUP BY v.asset HAVING count(v.replaced_at) = count(*)
      """;

  private static final String CURRENT =
      """
      SELECT v.run_id, v.invalid_at, v.invalid_by, v.invalid_reason
      FROM pipeline_slot s JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name = ''
      """;

  private static final String MARK_CURRENT =
      """
      UPDATE pipeline_version SET invalid_at = :now, invalid_by = :actor, invalid_reason = :reason
      WHERE asset = :asset AND partition_name = '' AND invalid_at IS NULL
        AND version = (SELECT version FROM pipeline_slot WHERE asset = :asset AND partition_name = '')
      """;

  private static final String INHERIT =
      """
      UPDATE pipeline_version SET invalid_at = :at, invalid_by = :by, invalid_reason = :reason
      WHERE asset = :asset AND partition_name = '' AND version = :version
      """;

  /**
   * The first version that has the current one's notice was given it, and the rest inherited it.
   */
  private static final String CLEAR_INHERITED =
      """
      WITH marked AS (
        SELECT v.id, v.generation, v.replaced_at FROM pipeline_slot s
        JOIN pipeline_version head USING (asset, partition_name, version)
        JOIN pipeline_version v ON v.asset = s.asset AND v.partition_name = ''
          AND v.invalid_at = head.invalid_at AND v.invalid_reason = head.invalid_reason
        WHERE s.asset = :asset AND s.partition_name = '')
      UPDATE pipeline_version SET invalid_at = NULL, invalid_by = NULL, invalid_reason = NULL
      WHERE id IN (
        SELECT id FROM marked
        WHERE replaced_at IS NOT NULL AND generation > (SELECT min(generation) FROM marked))
      """;

  private record Mark(long at, String by, String reason) {}

  private record Head(Optional<String> runId, Optional<Mark> mark) {}

  private InvalidTables() {}

  /** No pin leads from a table's current version to its earlier increments. */
  static void markDownstream(Tx tx, Selection source) {
    List<String> tables = source.bind(tx.query(EARLIER_INCREMENTS)).mapTo(String.class).list();
    for (String table : tables) {
      if (AssetRow.find(tx, table).filter(row -> row.layout().isIncremental()).isPresent()) {
        mark(tx, table, source.asset())
            .ifPresent(
                mark -> InvalidSources.markDownstream(tx, new Selection(table, Optional.empty())));
      }
    }
  }

  /**
   * Hands the invalidation of a table, or of what its latest increment was made from, on to the
   * version that is about to become its current one. The table's asset is locked.
   */
  static void passOn(Tx tx, String table, String nextVersion) {
    InvalidSources.excludeInvalidations(tx);
    head(tx, table)
        .flatMap(head -> head.mark().or(() -> markIfMadeFromInvalid(tx, table, head)))
        .ifPresent(
            mark ->
                tx.update(INHERIT)
                    .bind("asset", table)
                    .bind("version", nextVersion)
                    .bind("at", mark.at())
                    .bind("by", mark.by())
                    .bind("reason", mark.reason())
                    .execute());
  }

  /** Frees the deliveries of the increments that were published while the table was invalid. */
  static void clearInherited(Tx tx, String table) {
    tx.update(CLEAR_INHERITED).bind("asset", table).execute();
  }

  /** What was made from that increment is downstream of the source, so its pins are marked. */
  private static Optional<Mark> markIfMadeFromInvalid(Tx tx, String table, Head head) {
    return head.runId()
        .flatMap(runId -> InvalidSources.ofRun(tx, runId))
        .flatMap(found -> mark(tx, table, found.source().orElse(found.input()).asset()));
  }

  /** Empty if the table is invalid already. */
  private static Optional<Mark> mark(Tx tx, String table, String source) {
    Mark mark =
        new Mark(
            tx.now(),
            tx.actor(),
            "an earlier increment was made from " + source + ", which was invalidated");
    int changed =
        tx.update(MARK_CURRENT)
            .bind("asset", table)
            .bind("now", mark.at())
            .bind("actor", mark.by())
            .bind("reason", mark.reason())
            .execute();
    if (changed == 0) {
      return Optional.empty();
    }
    Journal.change(tx, "asset.invalidated", table, "the whole asset: " + mark.reason());
    return Optional.of(mark);
  }

  private static Optional<Head> head(Tx tx, String table) {
    return tx.query(CURRENT)
        .bind("asset", table)
        .map(
            row ->
                new Head(
                    Columns.text(row, "run_id"),
                    Columns.number(row, "invalid_at")
                        .map(
                            at ->
                                new Mark(
                                    at,
                                    row.getString("invalid_by"),
                                    row.getString("invalid_reason")))))
        .findOne();
  }
}
