package dev.penstock.controlplane.internal.jdbc.catalog;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.calls.RowLimit;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.NoticeColumns;
import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.model.asset.StoredConsumer;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.store.Materialization;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.Update;

/** Lists assets, versions and registered consumers, and writes what people declare about them. */
public final class CatalogRepository {
  private static final String ASSETS =
      """
      SELECT * FROM pipeline_asset WHERE asset > :cursor AND (producer IS NULL OR {scope producer})
      ORDER BY asset LIMIT :limit
      """;
  private static final String CURRENT_VERSIONS =
      """
      SELECT v.* FROM pipeline_slot s
      JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name < :cursor
      ORDER BY s.partition_name DESC LIMIT :limit
      """;
  private static final String HISTORY =
      "SELECT * FROM pipeline_version WHERE asset = :asset AND id < :cursor ORDER BY id DESC LIMIT :limit";
  private static final String SLOT_HISTORY =
      """
      SELECT * FROM pipeline_version WHERE asset = :asset AND partition_name = :partition AND id < :cursor
      ORDER BY id DESC LIMIT :limit
      """;
  private static final String DEPRECATE =
      """
      UPDATE pipeline_asset
      SET deprecated_at = :at, deprecated_by = :by, deprecation_reason = :reason
      WHERE asset = :asset AND (deprecated_at IS NULL) = :deprecated
      """;
  private static final String CONSUMERS =
      "SELECT consumer AS name, 'REGISTERED' AS kind, contact FROM pipeline_consumer WHERE asset = :asset";
  private static final String ADD_CONSUMER =
      """
      INSERT INTO pipeline_consumer (asset, consumer, contact, registered_by, registered_at)
      VALUES (:asset, :name, :contact, :by, :now)
      ON CONFLICT (asset, consumer) DO UPDATE SET contact = :contact
      WHERE pipeline_consumer.contact <> :contact
      """;

  private CatalogRepository() {}

  public static <T> ResultPage<T> assets(
      StoreTx tx, Optional<String> cursor, int limit, Function<AssetRow, T> view) {
    Query query = tx.query(ASSETS).bind("cursor", PagedQuery.text(cursor, ""));
    return PagedQuery.read(query, "asset", limit, (row, context) -> view.apply(AssetRow.read(row)));
  }

  /** The current version of each partition, latest partition first. */
  public static ResultPage<Materialization> currentVersions(
      StoreTx tx, String asset, Optional<String> cursor, int limit) {
    return PagedQuery.read(
        currentBefore(tx, asset, cursor),
        "partition_name",
        limit,
        (row, context) -> VersionRepository.read(row));
  }

  /** The current versions of the latest partitions. The limit may be above that of a page. */
  public static List<Materialization> latest(StoreTx tx, String asset, int limit) {
    return currentBefore(tx, asset, Optional.empty())
        .bind("limit", RowLimit.checked(limit))
        .map((row, context) -> VersionRepository.read(row))
        .list();
  }

  /** Every version of the selection, newest first. */
  public static ResultPage<Materialization> history(
      StoreTx tx, PartitionSelection selection, Optional<String> cursor, int limit) {
    Query query =
        tx.query(selection.partition().isPresent() ? SLOT_HISTORY : HISTORY)
            .bind("asset", NameRules.require("asset", selection.asset()))
            .bind("partition", selection.partition().map(Partition::toString));
    return PagedQuery.newest(query, cursor, limit, (row, context) -> VersionRepository.read(row));
  }

  /** The consumers that people have registered, by name. */
  public static List<StoredConsumer> consumers(StoreTx tx, String asset) {
    return tx.query(CONSUMERS)
        .bind("asset", asset)
        .map(ConstructorMapper.of(StoredConsumer.class))
        .withStream(all -> all.sorted(Comparator.comparing(StoredConsumer::name)).toList());
  }

  static void setProducer(StoreTx tx, String asset, String pipelineId) {
    tx.update("UPDATE pipeline_asset SET producer = :producer WHERE asset = :asset")
        .bind("producer", pipelineId)
        .bind("asset", asset)
        .execute();
  }

  /** Without a reason, this reinstates the asset. It returns whether anything has changed. */
  static boolean deprecate(StoreTx tx, String asset, Optional<String> reason) {
    Update update =
        tx.update(DEPRECATE).bind("asset", asset).bind("deprecated", reason.isPresent());
    return NoticeColumns.bind(tx, update, reason).execute() == 1;
  }

  static boolean addConsumer(StoreTx tx, String asset, String name, String contact) {
    Update update = tx.update(ADD_CONSUMER).bind("by", tx.actor()).bind("now", tx.now());
    return update.bind("asset", asset).bind("name", name).bind("contact", contact).execute() == 1;
  }

  static boolean removeConsumer(StoreTx tx, String asset, String name) {
    Update update =
        tx.update("DELETE FROM pipeline_consumer WHERE asset = :asset AND consumer = :name");
    return update.bind("asset", asset).bind("name", name).execute() == 1;
  }

  private static Query currentBefore(StoreTx tx, String asset, Optional<String> cursor) {
    return tx.query(CURRENT_VERSIONS)
        .bind("asset", NameRules.require("asset", asset))
        .bind("cursor", PagedQuery.text(cursor, PartitionSelection.AFTER_ALL));
  }
}
