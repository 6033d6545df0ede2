package dev.penstock.runtime.internal.view;

import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.context.ContextJson;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.runtime.store.AssetStatus;

/** The public JSON of states, consumers and graphs, under the same rule as {@link RunViews}. */
public final class AssetViews {
  private AssetViews() {}

  public static JsonObject status(AssetStatus status) {
    return ContextJson.slotJson(AssetSlot.of(status))
        .with("state", status.state())
        .with("cause", status.cause())
        .with("stale", status.staleBecause().isPresent())
        .with("staleBecause", status.staleBecause());
  }

  public static JsonObject graph(AssetGraph graph) {
    return new JsonObject()
        .with("asset", graph.nodes().get(0).asset())
        .with("nodes", graph.nodes().stream().map(AssetViews::node).toList())
        .with("edges", graph.edges());
  }

  private static JsonObject node(AssetGraph.Node node) {
    return new JsonObject()
        .with("asset", node.asset())
        .with("state", node.status().state())
        .with("cause", node.status().cause())
        .with("producer", node.producer())
        .with("owner", node.owner())
        .with("consumers", node.consumers())
        .with("partitions", node.partitions().stream().map(AssetViews::status).toList());
  }
}
