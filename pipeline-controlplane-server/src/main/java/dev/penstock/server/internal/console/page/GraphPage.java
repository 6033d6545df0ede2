package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.runtime.internal.model.asset.StoredGraph;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.console.figure.FigureNode;
import dev.penstock.server.internal.console.figure.GraphLinks;
import dev.penstock.server.internal.console.figure.LineageFigure;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.console.query.VisibleAssetStates;
import dev.penstock.server.internal.console.query.WholeAssetGraph;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The page of the whole asset graph, or of the part of it that passes some filters. A graph that is
 * too large to read is cut into pages, and gets a map of its owners as a way in.
 *
 * @param matching how many nodes pass the filters
 * @param drawn the nodes of this page
 * @param parts the figures of those that edges join
 * @param loose the others
 */
public record GraphPage(
    GraphFilter filter,
    Set<String> owners,
    int matching,
    boolean cutShort,
    Optional<LineageFigure> ownerMap,
    PagedList<String> drawn,
    List<LineageFigure> parts,
    List<FigureNode> loose,
    List<AssetGraph.Edge> edges) {

  /** The most nodes on one page. Each asset's state takes several queries. */
  public static final int MAX_DRAWN = 150;

  /**
   * What the visitor has narrowed the graph to. Empty text lets everything pass.
   *
   * @param name text that a node's name contains
   * @param asset the node whose whole lineage is wanted
   */
  public record GraphFilter(String name, String owner, String asset) {
    public boolean isEmpty() {
      return name.isEmpty() && owner.isEmpty() && asset.isEmpty();
    }
  }

  public static GraphPage of(AuthenticatedRequest request) {
    request.guard().require(CallPermission.READ, "show the asset graph");
    GraphFilter filter =
        new GraphFilter(
            PageParameters.text(request, "name").orElse(""),
            PageParameters.text(request, "owner").orElse(""),
            PageParameters.text(request, "asset").orElse(""));
    WholeAssetGraph graph = WholeAssetGraph.of(request.unguarded());
    GraphLinks links = new GraphLinks(graph.edges());
    List<String> matching =
        links.parts(select(graph, links, filter)).stream().flatMap(List::stream).toList();
    PagedList<String> drawn =
        PagedList.of(request, MAX_DRAWN, (cursor, size) -> slice(matching, cursor, size));
    Set<String> names = new LinkedHashSet<>(drawn.items());
    Map<String, AssetState> states = VisibleAssetStates.of(request.unguarded(), drawn.items());
    List<AssetGraph.Edge> edges = among(graph.edges(), names);
    List<LineageFigure> parts = new ArrayList<>();
    List<FigureNode> loose = new ArrayList<>();
    for (List<String> part : links.parts(names)) {
      List<FigureNode> nodes = new ArrayList<>();
      for (String name : part) {
        FigureNode node =
            box(
                Objects.requireNonNull(graph.nodes().get(name)),
                Optional.ofNullable(states.get(name)));
        long elsewhere = links.neighbours(name).filter(other -> !names.contains(other)).count();
        nodes.add(elsewhere == 0 ? node : node.noting("+" + elsewhere));
      }
      if (part.size() == 1) {
        loose.addAll(nodes);
      } else {
        parts.add(LineageFigure.of(nodes, among(edges, Set.copyOf(part))));
      }
    }
    Set<String> owners =
        graph.nodes().values().stream()
            .flatMap(node -> node.owner().stream())
            .collect(Collectors.toCollection(TreeSet::new));
    boolean needsMap =
        filter.isEmpty()
            && drawn.first().isEmpty()
            && drawn.next().isPresent()
            && owners.size() > 1
            && owners.size() <= MAX_DRAWN;
    return new GraphPage(
        filter,
        owners,
        matching.size(),
        graph.cutShort(),
        needsMap ? Optional.of(ownerMap(graph)) : Optional.empty(),
        drawn,
        parts,
        loose,
        edges);
  }

  /** Counts the assets of this page in each state. */
  public Map<AssetState, Long> tally() {
    return Stream.concat(
            parts.stream().flatMap(part -> part.boxes().stream()).map(LineageFigure.NodeBox::node),
            loose.stream())
        .flatMap(node -> node.state().stream())
        .collect(Collectors.groupingBy(state -> state, TreeMap::new, Collectors.counting()));
  }

  private static Set<String> select(WholeAssetGraph graph, GraphLinks links, GraphFilter filter) {
    Set<String> lineage =
        filter.asset().isEmpty() ? graph.nodes().keySet() : links.lineageOf(filter.asset());
    String part = filter.name().toLowerCase(Locale.ROOT);
    return graph.nodes().values().stream()
        .filter(
            node -> filter.owner().isEmpty() || node.owner().equals(Optional.of(filter.owner())))
        .map(WholeAssetGraph.GraphNode::name)
        .filter(name -> lineage.contains(name) && name.toLowerCase(Locale.ROOT).contains(part))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static ResultPage<String> slice(List<String> all, Optional<String> cursor, int size) {
    int start = (int) Math.max(0, Math.min(all.size(), PagedQuery.number(cursor, 0)));
    int end = Math.min(all.size(), start + size);
    return new ResultPage<>(
        all.subList(start, end),
        end < all.size() ? Optional.of(Integer.toString(end)) : Optional.empty());
  }

  private static List<AssetGraph.Edge> among(List<AssetGraph.Edge> edges, Set<String> names) {
    return edges.stream()
        .filter(edge -> names.contains(edge.from()) && names.contains(edge.to()))
        .toList();
  }

  private static FigureNode box(WholeAssetGraph.GraphNode node, Optional<AssetState> state) {
    String kind =
        node.kind() == WholeAssetGraph.NodeKind.EXTERNAL
            ? "External"
            : "Unknown, or not yours to see";
    return state
        .map(known -> FigureNode.ofAsset(node.name(), known, node.producer()))
        .orElseGet(() -> FigureNode.ofOther(node.name(), kind, Optional.empty()));
  }

  /** Draws each owner as one box, with an edge to each owner that reads one of its assets. */
  private static LineageFigure ownerMap(WholeAssetGraph graph) {
    Map<String, String> ownerOf = new HashMap<>();
    graph
        .nodes()
        .forEach((name, node) -> node.owner().ifPresent(owner -> ownerOf.put(name, owner)));
    List<FigureNode> boxes =
        ownerOf.values().stream()
            .collect(Collectors.groupingBy(owner -> owner, TreeMap::new, Collectors.counting()))
            .entrySet()
            .stream()
            .map(
                owner ->
                    new FigureNode(
                        owner.getKey(),
                        Optional.empty(),
                        SafeText.count(owner.getValue(), "asset"),
                        Optional.of(PageLinks.graph("owner", owner.getKey()))))
            .toList();
    Set<AssetGraph.Edge> edges = new LinkedHashSet<>();
    for (AssetGraph.Edge edge : graph.edges()) {
      String from = ownerOf.get(edge.from());
      String to = ownerOf.get(edge.to());
      if (from != null && to != null && !from.equals(to)) {
        edges.add(new StoredGraph.StoredEdge(from, to, ""));
      }
    }
    return LineageFigure.of(boxes, List.copyOf(edges));
  }
}
