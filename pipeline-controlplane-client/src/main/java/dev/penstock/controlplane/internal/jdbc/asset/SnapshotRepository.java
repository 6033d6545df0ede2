package dev.penstock.controlplane.internal.jdbc.asset;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps the snapshots that publications made of a table. They are made one at a time, so the latest
 * holds the current version of every slot, and is the only one that a run can newly pin.
 */
public final class SnapshotRepository {
  private static final String REPLACE =
      "UPDATE pipeline_snapshot SET replaced_at = :now WHERE asset = :asset AND replaced_at IS NULL";

  private static final String ADD =
      """
      INSERT INTO pipeline_snapshot (asset, ordinal, version, storage_ref)
      SELECT :asset, coalesce(max(ordinal), 0) + 1, :version, :storageRef
      FROM pipeline_snapshot WHERE asset = :asset
      """;

  private static final String LATEST =
      "SELECT storage_ref FROM pipeline_snapshot WHERE asset = :asset ORDER BY ordinal DESC LIMIT 1";

  private static final String UNNEEDED =
      """
      SELECT s.version FROM pipeline_snapshot s JOIN pipeline_asset a ON a.asset = s.asset
      WHERE s.asset = :asset AND s.replaced_at <= :now - a.retain_micros
        AND s.ordinal + a.retain_versions <= (
          SELECT max(ordinal) FROM pipeline_snapshot WHERE asset = :asset)
        AND s.storage_ref NOT IN (
          SELECT p.storage_ref FROM pipeline_run r JOIN pipeline_pin p ON p.run_id = r.run_id
          WHERE p.asset = :asset AND (r.ended_at IS NULL OR r.publication = 'BLOCKED'))
      """;

  private static final String KEPT =
      "SELECT version, ordinal FROM pipeline_snapshot WHERE asset = :asset AND deleted_at IS NULL";

  private static final String RELEASE =
      """
      UPDATE pipeline_snapshot SET deleted_at = :now
      WHERE asset = :asset AND ordinal = :ordinal AND deleted_at IS NULL
      """;

  private SnapshotRepository() {}

  /** The caller has locked the asset. */
  public static void add(StoreTx tx, AssetLayout layout, String version) {
    tx.update(REPLACE).bind("asset", layout.asset()).bind("now", tx.now()).execute();
    tx.update(ADD)
        .bind("asset", layout.asset())
        .bind("version", version)
        .bind("storageRef", layout.snapshot(version))
        .execute();
  }

  public static Optional<String> latest(StoreTx tx, String asset) {
    return tx.query(LATEST).bind("asset", asset).mapTo(String.class).findOne();
  }

  /**
   * The versions whose snapshots are past their retention, and pinned by no open or blocked run.
   */
  public static Set<String> unneeded(StoreTx tx, String asset) {
    return tx.query(UNNEEDED).bind("asset", asset).bind("now", tx.now()).mapTo(String.class).set();
  }

  /**
   * Records that the table has deleted those versions' snapshots, and returns whether any were
   * given. A repeat keeps the first time.
   */
  public static boolean release(StoreTx tx, String asset, Set<String> versions) {
    for (Map.Entry<Long, String> kept :
        tx.query(KEPT)
            .bind("asset", asset)
            .map((row, context) -> Map.entry(row.getLong("ordinal"), row.getString("version")))
            .list()) {
      if (versions.contains(kept.getValue())) {
        tx.update(RELEASE)
            .bindMap(Map.of("asset", asset, "ordinal", kept.getKey(), "now", tx.now()))
            .execute();
        AuditTrail.change(tx, "asset.cleaned", asset, "the snapshot of version " + kept.getValue());
      }
    }
    return !versions.isEmpty();
  }
}
