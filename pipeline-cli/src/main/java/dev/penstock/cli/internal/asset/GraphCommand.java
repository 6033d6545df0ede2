package dev.penstock.cli.internal.asset;

import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.view.AssetViews;
import dev.penstock.runtime.store.AssetGraph;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code pipeline assets lineage} and {@code impact}. */
abstract class GraphCommand extends SingleAssetCommand {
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
    ExitCode run(CommandSession session, RuntimeStore store) {
      return print(session, store.assets().lineage(asset), GraphText::lineage);
    }
  }

  @Command(
      name = "impact",
      description = "Show what is made from an asset, what of that is stale, and who reads it.")
  static final class AssetImpactCommand extends GraphCommand {
    @Option(names = "--partition", paramLabel = "KEY=VALUE", description = AssetsCommand.PARTITION)
    private Optional<String> partitionText = Optional.empty();

    @Override
    ExitCode run(CommandSession session, RuntimeStore store) {
      AssetGraph graph =
          partition(store, partitionText)
              .map(one -> store.assets().impact(asset, one))
              .orElseGet(() -> store.assets().impact(asset));
      return print(session, graph, GraphText::impact);
    }
  }

  final ExitCode print(CommandSession session, AssetGraph graph, Function<AssetGraph, String> tree) {
    if (format == GraphFormat.MERMAID && session.isJson()) {
      throw PipelineException.invalid(
          "Cannot print both Mermaid and JSON. Leave out --format or --json.");
    }
    session.print(
        AssetViews.graph(graph), format == GraphFormat.MERMAID ? MermaidFlowchart.of(graph) : tree.apply(graph));
    return ExitCode.OK;
  }
}
