package dev.penstock.cli.internal.asset;

import dev.penstock.runtime.store.AssetGraph;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Formats a graph of assets as a Mermaid flowchart. */
final class MermaidFlowchart {
  /** Mermaid reads labels as Markdown, in which an underscore is plain only inside a word. */
  private static final Pattern SIGN =
      Pattern.compile("[^\\w .-]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])");

  private MermaidFlowchart() {}

  /** Nodes are numbered, since a name such as {@code end} or {@code a--b} would be syntax. */
  static String of(AssetGraph graph) {
    StringBuilder text = new StringBuilder("flowchart LR");
    Map<String, String> ids = new HashMap<>();
    for (AssetGraph.Node node : graph.nodes()) {
      String id = "n" + ids.size();
      ids.put(node.asset(), id);
      String remark =
          node.partitions().isEmpty()
              ? node.status().state().name()
              : GraphText.stale(node) + " of " + node.partitions().size() + " stale";
      text.append("\n  %s[\"%s<br/>%s\"]".formatted(id, label(node.asset()), remark));
    }
    for (AssetGraph.Edge edge : graph.edges()) {
      text.append(
          "\n  %s -->|\"%s\"| %s"
              .formatted(ids.get(edge.from()), label(edge.producer()), ids.get(edge.to())));
    }
    return text.toString();
  }

  private static String label(String name) {
    return SIGN.matcher(name).replaceAll(sign -> "#" + sign.group().codePointAt(0) + ";");
  }
}
