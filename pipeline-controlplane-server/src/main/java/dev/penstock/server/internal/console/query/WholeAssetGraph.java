package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.runtime.internal.model.asset.StoredGraph;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.AssetGraph;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The assets in the caller's scope, and what each is made from, according to the definition that is
 * deployed and the one that last published it. It has no states, since those take several queries
 * each.
 *
 * @param nodes by name, including the inputs that are not among those assets
 * @param cutShort whether the scope has more than {@link #MAX_ASSETS}
 */
public record WholeAssetGraph(
    Map<String, GraphNode> nodes, List<AssetGraph.Edge> edges, boolean cutShort) {
  public static final int MAX_ASSETS = 10_000;

  private static final String ASSETS =
      """
      SELECT a.asset, a.producer, a.definition_digest AS published, d.definition_digest AS deployed
      FROM pipeline_asset a
      LEFT JOIN pipeline_deployed p ON p.pipeline_id = a.producer
      LEFT JOIN pipeline_deployment d ON d.pipeline_id = p.pipeline_id AND d.revision = p.revision
      WHERE a.producer IS NULL OR {scope a.producer} ORDER BY a.asset LIMIT :limit
      """;

  /** What kind of thing a node is. */
  public enum NodeKind {
    ASSET,
    /** An input that a definition declares as external. */
    EXTERNAL,
    /** An input that the store does not have, or that is outside the caller's scope. */
    UNSEEN
  }

  /** An asset or an input. The owner is that of its producer. */
  public record GraphNode(
      String name, NodeKind kind, Optional<String> producer, Optional<String> owner) {}

  /** An asset, with its deployed definition first. */
  private record DefinedAsset(
      String name, Optional<String> producer, List<PipelineSpec> definitions) {}

  public static WholeAssetGraph of(JdbcStore store) {
    List<DefinedAsset> all =
        store
            .database()
            .read(
                tx ->
                    tx.query(ASSETS)
                        .bind("limit", MAX_ASSETS + 1)
                        .map((row, context) -> read(tx, row))
                        .list());
    List<DefinedAsset> assets =
        all.stream()
            .limit(MAX_ASSETS)
            .filter(asset -> !BackfillIsolation.isIsolated(asset.name()))
            .toList();
    Map<String, GraphNode> nodes = new TreeMap<>();
    for (DefinedAsset asset : assets) {
      Optional<String> owner = asset.definitions().stream().findFirst().map(PipelineSpec::owner);
      nodes.put(asset.name(), new GraphNode(asset.name(), NodeKind.ASSET, asset.producer(), owner));
    }
    Set<AssetGraph.Edge> edges = new LinkedHashSet<>();
    for (DefinedAsset asset : assets) {
      for (PipelineSpec definition : asset.definitions()) {
        for (InputSpec input : definition.inputs()) {
          NodeKind kind = input.external().isPresent() ? NodeKind.EXTERNAL : NodeKind.UNSEEN;
          nodes.putIfAbsent(
              input.asset(),
              new GraphNode(input.asset(), kind, Optional.empty(), Optional.empty()));
          edges.add(
              new StoredGraph.StoredEdge(input.asset(), asset.name(), definition.pipelineId()));
        }
      }
    }
    return new WholeAssetGraph(nodes, List.copyOf(edges), all.size() > MAX_ASSETS);
  }

  /** A definition of an asset's earlier producer is left out, since it may be outside the scope. */
  private static DefinedAsset read(StoreTx tx, ResultSet row) throws SQLException {
    String asset = row.getString("asset");
    return new DefinedAsset(
        asset,
        ResultColumns.text(row, "producer"),
        Stream.of(ResultColumns.text(row, "deployed"), ResultColumns.text(row, "published"))
            .flatMap(Optional::stream)
            .distinct()
            .map(digest -> DefinitionRepository.get(tx, digest))
            .filter(
                spec ->
                    spec.output(asset).isPresent() && tx.caller().scope().covers(spec.pipelineId()))
            .toList());
  }
}
