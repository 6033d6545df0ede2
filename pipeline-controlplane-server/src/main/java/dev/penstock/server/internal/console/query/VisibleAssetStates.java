package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.store.AssetState;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Computes the states of several assets in one transaction, which shares what they have in common.
 */
public final class VisibleAssetStates {
  private static final String VISIBLE =
      "SELECT asset FROM pipeline_asset WHERE asset IN (<names>) AND (producer IS NULL OR {scope producer})";

  private VisibleAssetStates() {}

  /** Leaves out the names that the store does not have, or that are outside the caller's scope. */
  public static Map<String, AssetState> of(JdbcStore store, List<String> names) {
    if (names.isEmpty()) {
      return Map.of();
    }
    return store
        .database()
        .read(
            tx -> {
              AssetStates states = new AssetStates(tx);
              return tx.query(VISIBLE).bindList("names", names).mapTo(String.class).list().stream()
                  .collect(
                      Collectors.toMap(asset -> asset, asset -> states.ofAsset(asset).state()));
            });
  }
}
