package dev.penstock.controlplane.internal;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.store.AssetGraph;

/**
 * Both graphs of an asset, with no partitions in them, so that they cost no walk of its history.
 */
public record Relatives(AssetGraph upstream, AssetGraph downstream) {
  /** Nothing was made from it, since no run can cover that day. */
  private static final Partition UNUSED = new Partition("none", "0000-01-01");

  /** As with {@code lineage} and {@code impact}, nodes outside the caller's scope are in them. */
  public static Relatives of(JdbcStore store, String asset) {
    return store
        .database()
        .read(
            tx -> {
              Dependencies dependencies = new Dependencies(tx, store.records(), asset);
              AssetStates states = new AssetStates(tx, store.records());
              Descendants none =
                  new Descendants(tx, states.staleness(), Selection.one(asset, UNUSED));
              return new Relatives(
                  dependencies.upstream(asset, states), dependencies.downstream(none, states));
            });
  }
}
