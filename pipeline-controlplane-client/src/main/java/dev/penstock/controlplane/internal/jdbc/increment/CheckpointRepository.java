package dev.penstock.controlplane.internal.jdbc.increment;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Keeps the store's copy of each {@link TableCheckpoint}. Lock the asset before changing one. */
public final class CheckpointRepository {
  private static final String SAVE =
      """
      INSERT INTO pipeline_checkpoint (asset, body) VALUES (:asset, :body)
      ON CONFLICT (asset) DO UPDATE SET body = :body
      """;
  private static final String HISTORY =
      """
      SELECT r.*, v.version, v.record_count FROM pipeline_version v JOIN pipeline_run r USING (run_id)
      WHERE v.asset = :asset AND v.partition_name = '' AND v.publication = 'PUBLISHED'
        AND v.generation <= :generation AND r.state_version IS NOT NULL
      ORDER BY v.generation
      """;
  private static final String PENDING =
      "SELECT count(*) > 0 FROM pipeline_version WHERE asset = :asset AND publication = 'PUBLISHING'";

  private CheckpointRepository() {}

  /** Empty for a table that has taken no increment. */
  static Optional<TableCheckpoint> find(StoreTx tx, String asset) {
    return saved(tx, asset)
        .map(CheckpointRepository::read)
        .or(() -> fromHistory(tx, asset, Long.MAX_VALUE));
  }

  public static Optional<String> saved(StoreTx tx, String asset) {
    return tx.query("SELECT body FROM pipeline_checkpoint WHERE asset = :asset")
        .bind("asset", asset)
        .mapTo(String.class)
        .findOne();
  }

  public static void save(StoreTx tx, String asset, String body) {
    tx.update(SAVE).bind("asset", asset).bind("body", body).execute();
  }

  /**
   * Replaces the store's checkpoint with the table's own, and returns whether that changed it. It
   * does nothing if a publication may have come between the caller's readings of the two.
   */
  public static boolean align(StoreTx tx, String asset, PublicationStore.TableProgress table) {
    tx.lock("asset", List.of(asset));
    Optional<String> saved = saved(tx, asset);
    if (!saved.equals(table.storeHad())
        || tx.query(PENDING).bind("asset", asset).mapTo(Boolean.class).one()) {
      return false;
    }
    Optional<TableCheckpoint> truth =
        table
            .checkpoint()
            .map(CheckpointRepository::read)
            .or(() -> impliedBy(tx, asset, table.marker()));
    if (truth.isEmpty()
        || saved.filter(body -> read(body).version().equals(truth.get().version())).isPresent()) {
      return false;
    }
    save(tx, asset, JsonCodec.write(truth.get()));
    AuditTrail.change(
        tx,
        "asset.cursor_read",
        asset,
        truth.get().version().isEmpty()
            ? "the table has no increments"
            : "the table is at version " + truth.get().version());
    return true;
  }

  /** A table that was last published in format 1 has only its marker. */
  private static Optional<TableCheckpoint> impliedBy(
      StoreTx tx, String asset, Optional<Sink.Marker> marker) {
    if (marker.isEmpty()) {
      return Optional.of(TableCheckpoint.EMPTY);
    }
    return marker
        .filter(found -> VersionRepository.knows(tx, AssetSlot.whole(asset), found))
        .flatMap(found -> fromHistory(tx, asset, found.generation()));
  }

  /** Published increments are never pruned, so their runs tell what format 1 did not record. */
  private static Optional<TableCheckpoint> fromHistory(StoreTx tx, String asset, long generation) {
    boolean appends =
        AssetRepository.find(tx, asset).filter(row -> row.layout().isAppend()).isPresent();
    TableCheckpoint last =
        tx.query(HISTORY)
            .bind("asset", asset)
            .bind("generation", generation)
            .setFetchSize(500)
            .reduceResultSet(
                TableCheckpoint.EMPTY, (before, row, context) -> next(before, row, appends));
    return Optional.of(last).filter(found -> !found.equals(TableCheckpoint.EMPTY));
  }

  private static TableCheckpoint next(TableCheckpoint before, ResultSet row, boolean appends)
      throws SQLException {
    CursorProgress progress = CursorProgress.read(row);
    boolean cursorless =
        appends
            && row.getString("state_at_claim") != null
            && !progress.movesCursor()
            && ResultColumns.number(row, "record_count").orElse(1L) > 0;
    return before.next(
        row.getString("version"),
        progress.after(),
        cursorless
            ? AppendGuard.range(RunRow.read(row), ResultColumns.text(row, "caller_key"))
            : Optional.empty());
  }

  private static TableCheckpoint read(String body) {
    return JsonCodec.read(body, TableCheckpoint.class);
  }
}
