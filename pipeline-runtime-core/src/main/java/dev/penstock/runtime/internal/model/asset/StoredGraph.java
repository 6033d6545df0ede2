package dev.penstock.runtime.internal.model.asset;

import dev.penstock.internal.shaded.snakeyaml.nodes.Node;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.runtime.store.AssetStatus;
import java.util.List;
import java.util.Optional;

public record StoredGraph(List<StoredNode> vertices, List<StoredEdge> links) implements AssetGraph {
  public record StoredNode(
      StoredStatus status,
      Optional<String> producer,
      Optional<String> owner,
      List<StoredConsumer> readers,
      List<StoredStatus> affected)
      implements Node {
    @Override
    public String asset() {
      return status.asset();
    }

    @Override
    public List<AssetConsumer> consumers() {
      return List.copyOf(readers);
    }

    @Override
    public List<AssetStatus> partitions() {
      return List.copyOf(affected);
    }
  }

  /** Its components are also the public JSON of an edge. */
  public record StoredEdge(String from, String to, String producer) implements Edge {}

  @Override
  public List<Node> nodes() {
    return List.copyOf(vertices);
  }

  @Override
  public List<Edge> edges() {
    return List.copyOf(links);
  }
}
