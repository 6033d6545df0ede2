package dev.penstock.controlplane.internal.jdbc.invalidation;

import dev.penstock.controlplane.internal.jdbc.asset.NoticeColumns;
import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidSourceSearch.InputVersion;
import dev.penstock.runtime.internal.model.asset.StoredNotice;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.result.ResultIterable;
import org.jdbi.v3.core.statement.Update;

/** Writes and reads the marks on invalid versions, and on the pins downstream of them. */
public final class InvalidationRepository {
  static final String LOCK = "invalidation";

  private static final String MARK_CURRENT =
      """
      UPDATE pipeline_version SET invalid_at = :at, invalid_by = :by, invalid_reason = :reason
      WHERE asset = :asset AND partition_name BETWEEN :first AND :last
        AND (invalid_at IS NULL) = :invalid AND EXISTS (
          SELECT 1 FROM pipeline_slot s
          WHERE s.asset = pipeline_version.asset AND s.version = pipeline_version.version
            AND s.partition_name = pipeline_version.partition_name)
      RETURNING asset, partition_name
      """;
  private static final String MARK_STEPS =
      """
      UPDATE pipeline_version SET invalid_at = :at, invalid_by = :by, invalid_reason = :reason
      WHERE asset = :asset AND steps IS NOT NULL AND publication = 'PUBLISHED' AND (invalid_at IS NULL) = :invalid
      """;

  private static final String MARK_DAMAGED =
      """
      UPDATE pipeline_version SET invalid_at = :at, invalid_by = :by, invalid_reason = :reason
      WHERE asset = :asset AND partition_name = :partition AND version = :version
        AND publication = 'PUBLISHED' AND replaced_at IS NULL AND invalid_at IS NULL
      """;
  private static final String MARK_INCREMENT =
      """
      UPDATE pipeline_version SET invalid_at = :at, invalid_by = :by, invalid_reason = :reason
      WHERE asset = :asset AND partition_name = '' AND version = :version
      """;
  private static final String MARK_INCREMENTS_AFTER =
      """
      UPDATE pipeline_version SET invalid_at = :at, invalid_by = :by, invalid_reason = :reason
      WHERE asset = :asset AND partition_name = '' AND generation > :after
        AND publication = 'PUBLISHED' AND invalid_at IS NULL
      """;

  /**
   * The joins leave out the asset, which would have SQLite read every pin of a slot. A pin that is
   * marked needlessly only costs a look.
   */
  private static final String MARK_PINS =
      """
      UPDATE pipeline_pin SET suspect = TRUE
      WHERE NOT suspect AND (version, partition_name) IN (
        WITH RECURSIVE reached (version, partition_name) AS (
          SELECT version, partition_name FROM pipeline_version
          WHERE asset = :asset AND partition_name BETWEEN :first AND :last
            AND invalid_at IS NOT NULL AND (replaced_at IS NULL OR generation > :after)
          UNION
          SELECT made.version, made.partition_name
          FROM reached r CROSS JOIN pipeline_pin p CROSS JOIN pipeline_version made
          WHERE p.version = r.version AND p.partition_name = r.partition_name
            AND made.run_id = p.run_id)
        SELECT version, partition_name FROM reached)
      """;

  private static final String TABLES_REACHED =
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
  private static final String TABLE_HEAD =
      """
      SELECT v.run_id, v.invalid_at, v.invalid_by, v.invalid_reason
      FROM pipeline_slot s JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name = ''
      """;
  private static final String DOUBTFUL_INPUTS =
      """
      SELECT * FROM (
        SELECT p.asset, p.partition_name, v.invalid_at,
          (SELECT up.run_id FROM pipeline_pin up WHERE up.run_id = v.run_id AND up.suspect LIMIT 1) AS suspect_run
        FROM pipeline_pin p JOIN pipeline_version v USING (asset, partition_name, version)
        WHERE p.run_id = :runId) pinned
      WHERE invalid_at IS NOT NULL OR suspect_run IS NOT NULL
      """;

  /** A table keeps no old versions, so a delivery reads whichever is current. */
  private static final String INVALID_OUTPUT =
      """
      SELECT own.asset, own.partition_name FROM pipeline_version own
      JOIN pipeline_slot s ON s.asset = own.asset AND s.partition_name = own.partition_name
      JOIN pipeline_version shown
        ON shown.asset = s.asset AND shown.partition_name = s.partition_name AND shown.version = s.version
      WHERE own.run_id = :runId AND shown.invalid_at IS NOT NULL
        AND (shown.id = own.id OR NOT own.versioned)
      ORDER BY own.id LIMIT 1
      """;

  /** A table's current version: the run that made it, and its invalidation. */
  record TableHead(Optional<String> runId, Optional<StoredNotice> mark) {}

  private InvalidationRepository() {}

  /** Reads a slot's columns, {@code invalid_at} and {@code suspect_run}. */
  public static InputVersion inputVersion(ResultSet row) throws SQLException {
    boolean invalid = row.getObject("invalid_at") != null;
    return new InputVersion(
        SlotRepository.read(row), invalid, ResultColumns.text(row, "suspect_run"));
  }

  /** Without a reason, this clears the mark. It returns the slots that have changed, sorted. */
  static List<AssetSlot> markCurrent(
      StoreTx tx, PartitionSelection selection, Optional<String> reason) {
    return NoticeColumns.bind(tx, selection.bind(tx.query(MARK_CURRENT)), reason)
        .bind("invalid", reason.isPresent())
        .map((row, context) -> SlotRepository.read(row))
        .withStream(slots -> slots.sorted().toList());
  }

  /** As {@link #markCurrent}, for all confirmed steps of a streamed asset. */
  static void markSteps(StoreTx tx, String asset, Optional<String> reason) {
    NoticeColumns.bind(tx, tx.update(MARK_STEPS).bind("asset", asset), reason)
        .bind("invalid", reason.isPresent())
        .execute();
  }

  static boolean markDamaged(StoreTx tx, AssetSlot slot, String version, String reason) {
    Update update = SlotRepository.bind(tx.update(MARK_DAMAGED), slot).bind("version", version);
    return NoticeColumns.bind(tx, update, Optional.of(reason)).execute() == 1;
  }

  static void markIncrement(StoreTx tx, String table, String version, StoredNotice mark) {
    tx.update(MARK_INCREMENT)
        .bind("asset", table)
        .bind("version", version)
        .bindMethods(mark)
        .execute();
  }

  static boolean markIncrementsAfter(StoreTx tx, String table, long generation, String reason) {
    Update update = tx.update(MARK_INCREMENTS_AFTER).bind("asset", table).bind("after", generation);
    return NoticeColumns.bind(tx, update, Optional.of(reason)).execute() > 0;
  }

  static void markPins(StoreTx tx, PartitionSelection source, long after) {
    source.bind(tx.update(MARK_PINS)).bind("after", after).execute();
  }

  /** Each table, with its first generation that was made from the source's invalid versions. */
  static List<Map.Entry<String, Long>> tablesReached(
      StoreTx tx, PartitionSelection source, long after) {
    return source
        .bind(tx.query(TABLES_REACHED))
        .bind("after", after)
        .map((row, context) -> Map.entry(row.getString("asset"), row.getLong("generation")))
        .list();
  }

  static Optional<TableHead> tableHead(StoreTx tx, String table) {
    return tx.query(TABLE_HEAD)
        .bind("asset", table)
        .map(
            (row, context) ->
                new TableHead(ResultColumns.text(row, "run_id"), NoticeColumns.invalidation(row)))
        .findOne();
  }

  static List<InputVersion> doubtfulInputs(StoreTx tx, String runId) {
    return tx.query(DOUBTFUL_INPUTS)
        .bind("runId", runId)
        .map((row, context) -> inputVersion(row))
        .withStream(inputs -> inputs.sorted(Comparator.comparing(InputVersion::slot)).toList());
  }

  static List<AssetSlot> outputs(StoreTx tx, String runId) {
    return slots(
            tx, "SELECT asset, partition_name FROM pipeline_version WHERE run_id = :runId", runId)
        .list();
  }

  static Optional<AssetSlot> invalidOutput(StoreTx tx, String runId) {
    return slots(tx, INVALID_OUTPUT, runId).findOne();
  }

  private static ResultIterable<AssetSlot> slots(StoreTx tx, String sql, String runId) {
    return tx.query(sql).bind("runId", runId).map((row, context) -> SlotRepository.read(row));
  }
}
