package dev.penstock.server.internal.console.figure;

import static java.util.stream.Collectors.groupingBy;

import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.server.internal.console.query.AssetLineageGraphs;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The part of an asset's lineage that is near enough to draw, and that the visitor may see.
 *
 * @param members the nodes, starting with the asset itself
 * @param leftOut how many more nodes the whole graph has
 * @param owner that of the asset itself
 */
public record NearbyLineage(
    List<FigureNode> members, List<AssetGraph.Edge> edges, int leftOut, Optional<String> owner) {
  private static final int MAX_STEPS = 3;
  private static final int MAX_EACH_WAY = 12;

  public static NearbyLineage of(AuthenticatedRequest request, Asset asset) {
    AssetLineageGraphs relatives = AssetLineageGraphs.of(request.unguarded(), asset.name());
    TokenScope scope = request.token().scope();
    Map<String, AssetGraph.Node> nodes = new HashMap<>();
    Set<AssetGraph.Edge> edges = new LinkedHashSet<>();
    for (AssetGraph graph : List.of(relatives.upstream(), relatives.downstream())) {
      graph.nodes().forEach(node -> nodes.put(node.asset(), node));
      edges.addAll(graph.edges());
    }
    int total = nodes.size();
    nodes.values().removeIf(node -> node.producer().filter(id -> isHidden(scope, id)).isPresent());
    edges.removeIf(edge -> isHidden(scope, edge.producer()) || !isAmong(edge, nodes.keySet()));
    Set<String> near = nearest(asset.name(), edges, AssetGraph.Edge::to, AssetGraph.Edge::from);
    near.addAll(nearest(asset.name(), edges, AssetGraph.Edge::from, AssetGraph.Edge::to));
    return new NearbyLineage(
        near.stream()
            .flatMap(name -> Stream.ofNullable(nodes.get(name)))
            .map(node -> member(request, node))
            .toList(),
        edges.stream().filter(edge -> isAmong(edge, near)).toList(),
        total - near.size(),
        Optional.ofNullable(nodes.get(asset.name())).flatMap(AssetGraph.Node::owner));
  }

  /** A scope hides only pipelines, and not the jobs of other lineage producers. */
  private static boolean isHidden(TokenScope scope, String producer) {
    return NameRules.isValid(producer) && !scope.covers(producer);
  }

  private static boolean isAmong(AssetGraph.Edge edge, Set<String> names) {
    return names.contains(edge.from()) && names.contains(edge.to());
  }

  private static Set<String> nearest(
      String start,
      Set<AssetGraph.Edge> edges,
      Function<AssetGraph.Edge, String> near,
      Function<AssetGraph.Edge, String> far) {
    Map<String, List<AssetGraph.Edge>> next = edges.stream().collect(groupingBy(near));
    Set<String> found = new LinkedHashSet<>(List.of(start));
    for (int step = 0; step < MAX_STEPS; step++) {
      for (String name : List.copyOf(found)) {
        for (AssetGraph.Edge edge : next.getOrDefault(name, List.of())) {
          if (found.size() <= MAX_EACH_WAY) {
            found.add(far.apply(edge));
          }
        }
      }
    }
    return found;
  }

  private static FigureNode member(AuthenticatedRequest request, AssetGraph.Node node) {
    return Optional.of(node.asset())
        .filter(NameRules::isValid)
        .flatMap(request.store().assets()::find)
        .map(asset -> FigureNode.ofAsset(asset.name(), asset.state(), node.producer()))
        .orElseGet(() -> FigureNode.ofOther(node.asset(), "External", node.producer()));
  }
}
