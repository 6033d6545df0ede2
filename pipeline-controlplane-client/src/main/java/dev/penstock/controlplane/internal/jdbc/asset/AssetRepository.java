package dev.penstock.controlplane.internal.jdbc.asset;

import static java.util.stream.Collectors.toMap;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.statement.EmptyHandling;

/** Finds and adds the rows of assets. */
public final class AssetRepository {
  private AssetRepository() {}

  public static Optional<AssetRow> find(StoreTx tx, String asset) {
    return tx.query("SELECT * FROM pipeline_asset WHERE asset = :asset")
        .bind("asset", SafeText.shorten(asset, 300))
        .map((row, context) -> AssetRow.read(row))
        .findOne();
  }

  /** Reads an asset that the caller knows to exist. */
  public static AssetRow get(StoreTx tx, String asset) {
    return find(tx, asset).orElseThrow();
  }

  /** Those of the named assets that exist, by name. */
  public static Map<String, AssetRow> findAll(StoreTx tx, List<String> names) {
    return tx.query("SELECT * FROM pipeline_asset WHERE asset IN (<names>)")
        .bindList(EmptyHandling.NULL_KEYWORD, "names", names)
        .map((row, context) -> AssetRow.read(row))
        .collect(toMap(AssetRow::name, asset -> asset));
  }

  /** Lists enough names to suggest the closest to a mistyped one, in a store of any likely size. */
  public static List<String> names(StoreTx tx) {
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
}
