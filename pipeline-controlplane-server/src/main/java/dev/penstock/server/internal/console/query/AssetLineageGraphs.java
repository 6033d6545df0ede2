package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.lineage.AssetDependencies;
import dev.penstock.controlplane.internal.jdbc.lineage.DownstreamPartitions;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.store.AssetGraph;

/**
 * Both graphs of an asset, with no partitions in them, so that they cost no walk of its history.
 */
public record AssetLineageGraphs(AssetGraph upstream, AssetGraph downstream) {
  /** Nothing was made from it, since no run can cover that day. */
  private static final Partition UNUSED = new Partition("none", "0000-01-01");

  /** As with {@code lineage} and {@code impact}, nodes outside the caller's scope are in them. */
  public static AssetLineageGraphs of(JdbcStore store, String asset) {
    return store
        .database()
        .read(
            tx -> {
              AssetDependencies dependencies = new AssetDependencies(tx, asset);
              AssetStates states = new AssetStates(tx);
              DownstreamPartitions none =
                  new DownstreamPartitions(tx, states.staleness(), PartitionSelection.one(asset, UNUSED));
              return new AssetLineageGraphs(
                  dependencies.upstream(asset, states), dependencies.downstream(none, states));
            });
  }
}
