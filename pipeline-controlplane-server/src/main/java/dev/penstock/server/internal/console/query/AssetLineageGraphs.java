package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.lineage.LineageTrace;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.store.AssetGraph;

/**
 * The upstream and downstream graphs of an asset. They list no partitions, so their cost does not
 * grow with the asset's history.
 */
public record AssetLineageGraphs(AssetGraph upstream, AssetGraph downstream) {
  /** No run can cover this day, so nothing was made from this partition. */
  private static final Partition UNUSED = new Partition("none", "0000-01-01");

  /** As with {@code lineage} and {@code impact}, nodes outside the caller's scope are in them. */
  public static AssetLineageGraphs of(JdbcStore store, String asset) {
    return store
        .database()
        .read(
            tx ->
                new AssetLineageGraphs(
                    new LineageTrace(tx, PartitionSelection.all(asset)).lineage(),
                    new LineageTrace(tx, PartitionSelection.one(asset, UNUSED)).impact()));
  }
}
