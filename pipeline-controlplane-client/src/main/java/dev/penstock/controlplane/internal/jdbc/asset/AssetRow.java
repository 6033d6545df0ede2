package dev.penstock.controlplane.internal.jdbc.asset;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.JsonColumnCache;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.sql.Query;
import dev.penstock.controlplane.internal.sql.Row;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;
import java.util.Optional;

/**
 * A row of {@code pipeline_asset}. Until it is fixed, the layout is just the latest declared.
 *
 * @param partitioningFixed whether anything has been published
 * @param locationFixed whether a sink has published, which a job's own writes do not count as
 * @param definitionDigest that of the latest publication
 * @param reportedAt where that is, without its partition, if its job or a supplier wrote it
 */
public record AssetRow(
    Optional<String> producer,
    AssetLayout layout,
    boolean partitioningFixed,
    boolean locationFixed,
    Optional<String> definitionDigest,
    Optional<String> reportedAt,
    Optional<Long> deprecatedAt,
    int retainVersions,
    long retainMicros) {

  private static final JsonColumnCache<AssetLayout> LAYOUTS = new JsonColumnCache<>(AssetLayout.class);

  public static Optional<AssetRow> find(StoreTx tx, String asset) {
    return query(tx, asset).map(AssetRow::read).findOne();
  }

  public static Query query(StoreTx tx, String asset) {
    return tx.query("SELECT * FROM pipeline_asset WHERE asset = :asset")
        .bind("asset", SafeText.shorten(asset, 300));
  }

  /** Enough to find the closest to a mistyped one, in a store of any likely size. */
  static List<String> names(StoreTx tx) {
    return tx.query("SELECT asset FROM pipeline_asset ORDER BY asset LIMIT 20000")
        .mapTo(String.class)
        .list();
  }

  /** Adds the asset, unless another transaction just has, and returns it as it then is. */
  public static AssetRow add(StoreTx tx, Optional<String> producer, AssetLayout layout) {
    int added =
        tx.update(
                """
                INSERT INTO pipeline_asset (asset, producer, layout)
                VALUES (:asset, :producer, :layout) ON CONFLICT DO NOTHING
                """)
            .bind("asset", layout.asset())
            .bind("producer", producer)
            .bind("layout", JsonCodec.write(layout))
            .execute();
    if (added == 1) {
      AssetNameIndex.index(tx, layout, Optional.empty());
      String by = producer.map(id -> "produced by " + id).orElse("recorded from outside");
      AuditTrail.change(tx, "asset.declared", layout.asset(), by);
    }
    return find(tx, layout.asset()).orElseThrow();
  }

  public String name() {
    return layout.asset();
  }

  public static AssetRow read(Row row) {
    return new AssetRow(
        ResultColumns.text(row, "producer"),
        LAYOUTS.read(row.getString("layout")),
        row.getBoolean("partitioning_fixed"),
        row.getBoolean("location_fixed"),
        ResultColumns.text(row, "definition_digest"),
        ResultColumns.text(row, "reported_at"),
        ResultColumns.number(row, "deprecated_at"),
        row.getInt("retain_versions"),
        row.getLong("retain_micros"));
  }
}
