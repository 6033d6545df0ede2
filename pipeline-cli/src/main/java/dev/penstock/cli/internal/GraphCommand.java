package dev.penstock.cli.internal;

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
abstract class GraphCommand extends AssetCommand {
  enum Format {
    TREE,
    MERMAID
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "tree or mermaid. Default: tree.")
  private Format format = Format.TREE;

  @Command(name = "lineage", description = "Show what an asset is made from.")
  static final class Lineage extends GraphCommand {
    @Override
    ExitCode run(Session session, RuntimeStore store) {
      return print(session, store.assets().lineage(asset), GraphText::lineage);
    }
  }

  @Command(
      name = "impact",
      description = "Show what is made from an asset, what of that is stale, and who reads it.")
  static final class Impact extends GraphCommand {
    @Option(names = "--partition", paramLabel = "KEY=VALUE", description = AssetsCommand.PARTITION)
    private Optional<String> partitionText = Optional.empty();

    @Override
    ExitCode run(Session session, RuntimeStore store) {
      AssetGraph graph =
          partition(store, partitionText)
              .map(one -> store.assets().impact(asset, one))
              .orElseGet(() -> store.assets().impact(asset));
      return print(session, graph, GraphText::impact);
    }
  }

  final ExitCode print(Session session, AssetGraph graph, Function<AssetGraph, String> tree) {
    if (format == Format.MERMAID && session.isJson()) {
      throw PipelineException.invalid(
          "Cannot print both Mermaid and JSON. Leave out --format or --json.");
    }
    session.print(
        AssetViews.graph(graph), format == Format.MERMAID ? Mermaid.of(graph) : tree.apply(graph));
    return ExitCode.OK;
  }
}
