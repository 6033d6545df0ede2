package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.protocol.PublicationStore.RetiredVersion;
import java.util.List;

/** Finds the versions of an asset that its {@code retain} no longer covers. */
final class RetentionRepository {
  private RetentionRepository() {}

  /** Returns the row ids of the replaced versions that no open run or running delivery reads. */
  static List<Long> unneeded(StoreTx tx, String asset) {
    String sql =
        """
        SELECT v.id FROM pipeline_asset a
        JOIN pipeline_version v ON v.asset = a.asset AND v.files_state = 'REPLACED'
          AND v.replaced_at <= :now - a.retain_micros
        JOIN pipeline_slot s ON s.asset = v.asset AND s.partition_name = v.partition_name
        WHERE a.asset = :asset AND v.generation <= s.generation - a.retain_versions
          AND NOT EXISTS (
            SELECT 1 FROM pipeline_pin p JOIN pipeline_run r ON r.run_id = p.run_id
            WHERE p.version = v.version AND p.partition_name = v.partition_name
              AND p.asset = v.asset AND (r.ended_at IS NULL OR r.publication = 'BLOCKED'))
          AND NOT EXISTS (
            SELECT 1 FROM pipeline_effect e
            WHERE e.run_id = v.run_id AND e.state = 'RUNNING' AND e.held_until > :now)
        """;
    return tx.query(sql).bind("asset", asset).bind("now", tx.now()).mapTo(Long.class).list();
  }

  /**
   * Returns the blocked runs all of whose versions were followed by enough others, long enough ago.
   */
  static List<String> oldBlockedRuns(StoreTx tx, String asset) {
    String sql =
        """
        SELECT DISTINCT b.run_id FROM pipeline_version b
        WHERE b.asset = :asset AND b.publication = 'BLOCKED' AND NOT EXISTS (
          SELECT 1 FROM pipeline_version v JOIN pipeline_asset a ON a.asset = v.asset
          WHERE v.run_id = b.run_id AND v.publication = 'BLOCKED' AND NOT (
            SELECT count(*) >= a.retain_versions AND min(n.created_at) <= :now - a.retain_micros
            FROM pipeline_version n
            WHERE n.asset = v.asset AND n.partition_name = v.partition_name AND n.id > v.id
              AND n.publication NOT IN ('PUBLISHING', 'VOID')))
        """;
    return tx.query(sql).bind("asset", asset).bind("now", tx.now()).mapTo(String.class).list();
  }

  /** Whether a later run of the same key has succeeded. */
  static boolean hasSucceededSince(StoreTx tx, RunRow run) {
    String sql =
        """
        SELECT count(*) > 0 FROM pipeline_run
        WHERE run_key = :key AND key_sequence > :sequence AND status = 'SUCCEEDED' AND publication <> 'VOID'
        """;
    return tx.query(sql).bindMethods(run).mapTo(Boolean.class).one();
  }

  static void retire(StoreTx tx, long rowId) {
    tx.update("UPDATE pipeline_version SET files_state = 'DEAD' WHERE id = :id")
        .bind("id", rowId)
        .execute();
  }

  static List<RetiredVersion> retired(StoreTx tx, String asset) {
    return tx.query(
            "SELECT asset, partition_name, version FROM pipeline_version WHERE asset = :asset AND files_state = 'DEAD'")
        .bind("asset", asset)
        .map((row, ctx) -> new RetiredVersion(SlotRepository.read(row), row.getString("version")))
        .list();
  }
}
