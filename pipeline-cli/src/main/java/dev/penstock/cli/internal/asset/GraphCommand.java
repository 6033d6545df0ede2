package dev.penstock.cli.internal.asset;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.view.AssetViews;
import dev.penstock.runtime.store.AssetGraph;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The base of {@code pipeline assets lineage} and {@code pipeline assets impact}. */
abstract class GraphCommand extends SingleAssetCommand implements Runnable {
  enum GraphFormat {
    TREE,
    MERMAID
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "tree or mermaid. Default: tree.")
  private GraphFormat format = GraphFormat.TREE;

  @Command(name = "lineage", description = "Show what an asset is made from.")
  static final class AssetLineageCommand extends GraphCommand {
    @Override
    public void run() {
      print(store().assets().lineage(asset), GraphText::lineage);
    }
  }

  @Command(
      name = "impact",
      description = "Show what is made from an asset, what of that is stale, and who reads it.")
  static final class AssetImpactCommand extends GraphCommand {
    @Option(names = "--partition", paramLabel = "KEY=VALUE", description = AssetsCommand.PARTITION)
    private Optional<String> partitionText = Optional.empty();

    @Override
    public void run() {
      AssetGraph graph =
          partition(partitionText)
              .map(one -> store().assets().impact(asset, one))
              .orElseGet(() -> store().assets().impact(asset));
      print(graph, GraphText::impact);
    }
  }

  final void print(AssetGraph graph, Function<AssetGraph, String> tree) {
    if (format == GraphFormat.MERMAID && session().isJson()) {
      throw PipelineException.invalid(
          "Cannot print both Mermaid and JSON. Leave out --format or --json.");
    }
    print(
        AssetViews.graph(graph),
        format == GraphFormat.MERMAID ? MermaidFlowchart.of(graph) : tree.apply(graph));
  }
}
