package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Database;
import dev.penstock.controlplane.internal.db.Journal;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.ArrivedData;
import dev.penstock.runtime.internal.model.Names;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.StoredAsset;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.Assets;
import dev.penstock.runtime.store.Materialization;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.statement.Query;

/** {@link Assets}. */
record JdbcAssets(Database database) implements Assets {
  private static final String CURRENT =
      """
      SELECT v.* FROM pipeline_slot s
      JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name = :partition
      """;
  private static final String PARTITIONS =
      """
      SELECT v.* FROM pipeline_slot s
      JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset
      ORDER BY s.partition_name DESC LIMIT :limit
      """;
  private static final String HISTORY =
      "SELECT * FROM pipeline_version WHERE asset = :asset ORDER BY id DESC LIMIT :limit";
  private static final String SLOT_HISTORY =
      """
      SELECT * FROM pipeline_version WHERE asset = :asset AND partition_name = :partition
      ORDER BY id DESC LIMIT :limit
      """;

  static Optional<Materialization> current(Tx tx, Slot slot) {
    return Versions.list(Slots.bind(tx.query(CURRENT), slot)).stream().findFirst();
  }

  @Override
  public List<Asset> list() {
    return database.read(tx -> AssetRow.all(tx).stream().map(row -> asset(tx, row)).toList());
  }

  @Override
  public Optional<Asset> find(String asset) {
    return database.read(tx -> AssetRow.find(tx, asset).map(row -> asset(tx, row)));
  }

  @Override
  public Optional<Materialization> current(String asset) {
    return database.read(tx -> current(tx, Slot.whole(Names.require("asset", asset))));
  }

  @Override
  public Optional<Materialization> current(String asset, Partition partition) {
    return database.read(tx -> current(tx, Slot.of(Names.require("asset", asset), partition)));
  }

  @Override
  public List<Materialization> partitions(String asset, int limit) {
    return database.read(tx -> versions(tx.query(PARTITIONS), asset, limit));
  }

  @Override
  public List<Materialization> history(String asset, int limit) {
    return database.read(tx -> versions(tx.query(HISTORY), asset, limit));
  }

  @Override
  public List<Materialization> history(String asset, Partition partition, int limit) {
    return database.read(
        tx ->
            versions(tx.query(SLOT_HISTORY).bind("partition", partition.toString()), asset, limit));
  }

  @Override
  public Materialization record(Arrival arrival) {
    ArrivedData data = (ArrivedData) arrival;
    return database.change("record", data.asset(), tx -> new Arriving(tx, data).record());
  }

  @Override
  public Asset transfer(String asset, String pipelineId, String reason) {
    Names.require("pipeline", pipelineId);
    Names.requireText("reason", reason);
    return database.change(
        "transfer",
        asset,
        tx -> {
          tx.lock("asset", List.of(asset));
          AssetRow before =
              AssetRow.find(tx, Names.require("asset", asset))
                  .orElseThrow(
                      () ->
                          PipelineException.invalid(
                              "Cannot transfer " + asset + ": this store has no such asset."));
          if (!before.producer().equals(Optional.of(pipelineId))) {
            tx.update("UPDATE pipeline_asset SET producer = :producer WHERE asset = :asset")
                .bind("producer", pipelineId)
                .bind("asset", asset)
                .execute();
            String from = before.producer().orElse("outside");
            Journal.change(
                tx,
                "asset.transferred",
                asset,
                "from " + from + " to " + pipelineId + ": " + reason);
          }
          return asset(tx, AssetRow.find(tx, asset).orElseThrow());
        });
  }

  private static List<Materialization> versions(Query query, String asset, int limit) {
    return Versions.list(
        query.bind("asset", Names.require("asset", asset)).bind("limit", Limit.checked(limit)));
  }

  private static Asset asset(Tx tx, AssetRow row) {
    Layout layout = row.layout();
    return new StoredAsset(
        row.name(),
        row.producer(),
        Optional.of(layout.location())
            .filter(location -> row.locationFixed() && !layout.isInPlace()),
        layout.partitionKey(),
        layout.timeline().grain(),
        layout.timeline().zone(),
        versions(tx.query(PARTITIONS), row.name(), 1).stream().findFirst());
  }
}
