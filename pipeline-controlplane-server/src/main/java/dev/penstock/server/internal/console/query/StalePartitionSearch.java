package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds stale and invalid partitions in the caller's scope. Staleness is computed, and so has no
 * index: this looks where it is likely, and at a bounded number of places.
 */
public final class StalePartitionSearch {
  /** How many places of each kind are looked at. */
  public static final int MAX = 200;

  private static final String INVALID =
      """
      SELECT DISTINCT c.asset, c.partition_name FROM (
        SELECT v.asset, v.partition_name, v.version FROM pipeline_version v
        WHERE v.invalid_at IS NOT NULL AND v.replaced_at IS NULL ORDER BY v.id DESC LIMIT 2000) c
      WHERE c.version = (SELECT version FROM pipeline_slot s
                         WHERE s.asset = c.asset AND s.partition_name = c.partition_name)
        AND EXISTS (SELECT 1 FROM pipeline_asset a
                    WHERE a.asset = c.asset AND (producer IS NULL OR {scope producer}))
      LIMIT :limit
      """;

  /** A cross join keeps SQLite to the order in which the tables are written. */
  private static final String MADE_FROM_CHANGED =
      """
      SELECT DISTINCT c.asset, c.partition_name FROM (
        WITH recent AS (
          SELECT asset, partition_name, supersedes FROM pipeline_version ORDER BY id DESC LIMIT 2000)
        SELECT made.asset, made.partition_name, made.version FROM (
          SELECT p.run_id FROM (
            SELECT v.partition_name, v.version FROM pipeline_version v
            WHERE v.invalid_at IS NOT NULL AND v.replaced_at IS NULL ORDER BY v.id DESC LIMIT 2000) i
          CROSS JOIN pipeline_pin p WHERE p.version = i.version AND p.partition_name = i.partition_name
          UNION ALL
          SELECT p.run_id FROM recent CROSS JOIN pipeline_pin p
          WHERE p.version = recent.supersedes AND p.partition_name = recent.partition_name
          UNION ALL
          SELECT late.run_id FROM (
            SELECT run_id FROM pipeline_pin WHERE late_at IS NOT NULL ORDER BY late_at DESC LIMIT 2000) late
          UNION ALL
          SELECT g.run_id FROM recent CROSS JOIN pipeline_gap g
          WHERE g.asset = recent.asset AND g.partition_name = recent.partition_name
          LIMIT 10000) reader
        CROSS JOIN pipeline_version made WHERE made.run_id = reader.run_id) c
      WHERE c.version = (SELECT version FROM pipeline_slot s
                         WHERE s.asset = c.asset AND s.partition_name = c.partition_name)
        AND EXISTS (SELECT 1 FROM pipeline_asset a
                    WHERE a.asset = c.asset AND (producer IS NULL OR {scope producer}))
      LIMIT :limit
      """;

  private static final String LATEST =
      """
      SELECT asset,
        coalesce((SELECT max(partition_name) FROM pipeline_slot s WHERE s.asset = a.asset), '')
          AS partition_name
      FROM pipeline_asset a WHERE producer IS NULL OR {scope producer} ORDER BY asset LIMIT :limit
      """;

  /**
   * What was found, by asset and partition.
   *
   * @param cutShort whether there were more places to look at
   */
  public record FoundPartitions(List<AssetStatus> partitions, boolean cutShort) {}

  private StalePartitionSearch() {}

  /**
   * Looks at invalid partitions and what was made from them, at what the latest 2,000 versions and
   * late rows have outdated, and at the latest partition of each asset.
   */
  public static FoundPartitions find(JdbcStore store) {
    return store.database().read(tx -> find(tx, new AssetStates(tx)));
  }

  private static FoundPartitions find(StoreTx tx, AssetStates states) {
    List<List<AssetSlot>> places =
        Stream.of(INVALID, MADE_FROM_CHANGED, LATEST)
            .map(sql -> tx.query(sql).bind("limit", MAX + 1))
            .map(query -> query.map((row, context) -> SlotRepository.read(row)).list())
            .toList();
    return new FoundPartitions(
        places.stream()
            .flatMap(List::stream)
            .distinct()
            .sorted()
            .<AssetStatus>map(states::of)
            .filter(status -> Set.of(AssetState.STALE, AssetState.INVALID).contains(status.state()))
            .toList(),
        places.stream().anyMatch(slots -> slots.size() > MAX));
  }
}
