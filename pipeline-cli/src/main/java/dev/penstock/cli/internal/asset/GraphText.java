package dev.penstock.cli.internal.asset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.penstock.cli.internal.terminal.TextTree;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Formats the lineage or the impact of an asset as a tree. */
final class GraphText {
  private static final int MAX_LISTED = 20;

  private GraphText() {}

  static String lineage(AssetGraph graph) {
    return tree(
        graph,
        AssetGraph.Edge::to,
        AssetGraph.Edge::from,
        node -> {
          AssetStatus status = node.status();
          return List.of(
              status.state() + (status.state() == AssetState.FRESH ? "" : ", " + status.cause()));
        });
  }

  static String impact(AssetGraph graph) {
    return tree(graph, AssetGraph.Edge::from, AssetGraph.Edge::to, GraphText::affected);
  }

  static long stale(AssetGraph.Node node) {
    return node.partitions().stream().filter(each -> each.staleBecause().isPresent()).count();
  }

  private static List<String> affected(AssetGraph.Node node) {
    List<AssetSlot> slots = node.partitions().stream().map(AssetSlot::of).toList();
    List<String> lines = new ArrayList<>();
    lines.add(
        slots.isEmpty()
            ? "nothing published is concerned"
            : AssetSlot.range(slots) + ", " + (stale(node) == 0 ? "none" : stale(node)) + " stale");
    if (node.status().state() == AssetState.DEPRECATED) {
      lines.add(node.status().cause());
    }
    List<AssetStatus> wrong =
        node.partitions().stream()
            .filter(each -> each.staleBecause().isPresent() || each.state() == AssetState.INVALID)
            .toList();
    for (AssetStatus each : wrong.subList(0, Math.min(wrong.size(), MAX_LISTED))) {
      lines.add(
          each.partition().map(one -> one + " ").orElse("")
              + each.state()
              + ": "
              + each.staleBecause().orElse(each.cause()));
    }
    if (wrong.size() > MAX_LISTED) {
      lines.add("and " + (wrong.size() - MAX_LISTED) + " more; --json lists them all");
    }
    if (!node.consumers().isEmpty()) {
      lines.add(
          "read by "
              + node.consumers().stream()
                  .map(each -> each.name() + " (" + each.contact() + ")")
                  .collect(joining(", ")));
    }
    return lines;
  }

  /** Adds the heading. A dataset that is not an asset has no state, and may have many writers. */
  private static List<String> withHeading(
      AssetGraph.Node node, List<String> lines, List<AssetGraph.Edge> into) {
    List<String> withHeading = new ArrayList<>(lines);
    withHeading.set(
        0,
        heading(node, into)
            + ": "
            + (NameRules.isValid(node.asset()) ? lines.get(0) : node.status().cause()));
    return withHeading;
  }

  private static String heading(AssetGraph.Node node, List<AssetGraph.Edge> into) {
    String makers =
        Stream.concat(
                node.producer().stream(),
                into.stream().map(AssetGraph.Edge::producer).filter(id -> !NameRules.isValid(id)))
            .distinct()
            .collect(joining(", "));
    return node.asset()
        + (makers.isEmpty()
            ? " (from outside)"
            : " (by " + makers + node.owner().map(owner -> ", owner " + owner).orElse("") + ")");
  }

  private static String tree(
      AssetGraph graph,
      Function<AssetGraph.Edge, String> near,
      Function<AssetGraph.Edge, String> far,
      Function<AssetGraph.Node, List<String>> lines) {
    Map<String, AssetGraph.Node> nodes =
        graph.nodes().stream().collect(toMap(AssetGraph.Node::asset, node -> node));
    Map<String, List<AssetGraph.Edge>> next = graph.edges().stream().collect(groupingBy(near));
    Map<String, List<AssetGraph.Edge>> into =
        graph.edges().stream().collect(groupingBy(AssetGraph.Edge::to));
    return TextTree.draw(
        graph.nodes().get(0).asset(),
        asset -> next.getOrDefault(asset, List.of()).stream().map(far).distinct().toList(),
        asset -> {
          AssetGraph.Node node = requireNonNull(nodes.get(asset));
          return withHeading(node, lines.apply(node), into.getOrDefault(asset, List.of()));
        });
  }
}
