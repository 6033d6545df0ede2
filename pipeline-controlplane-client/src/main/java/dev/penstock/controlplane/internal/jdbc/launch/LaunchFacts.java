package dev.penstock.controlplane.internal.jdbc.launch;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.policy.CurrentPolicy;
import dev.penstock.controlplane.internal.jdbc.policy.EarlierDefinitions;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jdbi.v3.core.statement.EmptyHandling;

/**
 * What a launch needs to know, read in one query after its key has been locked.
 *
 * @param isKeyNew whether the key has never had a run, not even one that was pruned
 * @param assets the rows of those outputs that exist, by name
 */
record LaunchFacts(
    boolean isKeyNew,
    boolean isDefinitionKept,
    boolean isPaused,
    CurrentPolicy policy,
    Optional<String> deployedDigest,
    Map<String, AssetRow> assets) {
  /** It has one row for each asset that exists, or a single row with no asset. */
  private static final String QUERY =
      """
      SELECT <clock> AS now, a.*, p.version AS current_version, p.body AS current_body,
        NOT EXISTS (SELECT 1 FROM pipeline_run WHERE run_key = :key)
          AND NOT EXISTS (SELECT 1 FROM pipeline_pruned_run WHERE run_key = :key) AS key_new,
        EXISTS (SELECT 1 FROM pipeline_definition WHERE digest = :digest) AS definition_kept,
        EXISTS (SELECT 1 FROM pipeline_pause WHERE pipeline_id = :pipelineId) AS paused,
        (SELECT d.definition_digest FROM pipeline_deployment d WHERE d.pipeline_id = :pipelineId
          ORDER BY d.revision DESC LIMIT 1) AS deployed_digest
      FROM (SELECT 1) one
      LEFT JOIN (SELECT version, body FROM pipeline_policy ORDER BY version DESC LIMIT 1) p ON TRUE
      LEFT JOIN pipeline_asset a ON a.asset IN (<assets>)
      """;

  static LaunchFacts read(StoreTx tx, LaunchCommand launch, String key) {
    PipelineSpec definition = launch.definition();
    Set<String> names = new TreeSet<>(EarlierDefinitions.assetsOf(definition));
    definition.outputs().forEach(output -> names.add(output.asset()));
    launch.layouts().forEach(layout -> names.add(layout.asset()));
    List<LaunchFacts> rows =
        tx.query(QUERY)
            .bind("key", key)
            .bind("digest", tx.definitions().digest(definition))
            .bind("pipelineId", definition.pipelineId())
            .bindList(EmptyHandling.NULL_KEYWORD, "assets", List.copyOf(names))
            .map((row, context) -> fromRow(tx, row))
            .list();
    Map<String, AssetRow> assets = new HashMap<>();
    rows.forEach(row -> assets.putAll(row.assets));
    LaunchFacts first = rows.get(0);
    return new LaunchFacts(
        first.isKeyNew,
        first.isDefinitionKept,
        first.isPaused,
        first.policy,
        first.deployedDigest,
        assets);
  }

  private static LaunchFacts fromRow(StoreTx tx, ResultSet row) throws SQLException {
    tx.readClock(row);
    String asset = row.getString("asset");
    return new LaunchFacts(
        row.getBoolean("key_new"),
        row.getBoolean("definition_kept"),
        row.getBoolean("paused"),
        CurrentPolicy.read(row),
        ResultColumns.text(row, "deployed_digest"),
        asset == null ? Map.of() : Map.of(asset, AssetRow.read(row)));
  }
}
