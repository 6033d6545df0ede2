package dev.penstock.controlplane.internal.jdbc.asset;

import dev.penstock.controlplane.internal.jdbc.db.JsonColumnCache;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import java.sql.ResultSet;
import java.sql.SQLException;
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

  private static final JsonColumnCache<AssetLayout> LAYOUTS =
      new JsonColumnCache<>(AssetLayout.class);

  public String name() {
    return layout.asset();
  }

  public static AssetRow read(ResultSet row) throws SQLException {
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
