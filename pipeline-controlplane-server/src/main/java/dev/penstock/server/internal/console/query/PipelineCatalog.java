package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.pause.PauseRepository;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Deployment;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.Query;

/**
 * Lists and describes the pipelines in the caller's scope, whether they are deployed or were only
 * launched. The cost grows with the number of pipelines, and not with that of their runs.
 */
public final class PipelineCatalog {
  /**
   * The recursion takes one step of the index for each pipeline, where DISTINCT would read it all.
   */
  private static final String NAMES =
      """
      WITH RECURSIVE launched (pipeline_id) AS (
        SELECT min(pipeline_id) FROM pipeline_run
        UNION ALL
        SELECT (SELECT min(pipeline_id) FROM pipeline_run WHERE pipeline_id > launched.pipeline_id)
        FROM launched WHERE launched.pipeline_id IS NOT NULL),
      backfilled (pipeline_id) AS (
        SELECT min(pipeline_id) FROM pipeline_backfill
        UNION ALL
        SELECT (SELECT min(pipeline_id) FROM pipeline_backfill WHERE pipeline_id > backfilled.pipeline_id)
        FROM backfilled WHERE backfilled.pipeline_id IS NOT NULL)
      SELECT pipeline_id FROM (
        SELECT pipeline_id FROM launched
        UNION SELECT pipeline_id FROM backfilled
        UNION SELECT pipeline_id FROM pipeline_deployed
        UNION SELECT producer FROM pipeline_asset) known
      WHERE pipeline_id > :cursor AND {scope pipeline_id}
        AND (:part = '' OR replace(lower(pipeline_id), :part, '') <> lower(pipeline_id))
      ORDER BY pipeline_id LIMIT :limit
      """;

  /** The places that may know the definition of a pipeline that is not deployed, best first. */
  private static final List<String> LAST_DEFINITION =
      List.of(
          "SELECT definition_digest, folder FROM pipeline_run WHERE pipeline_id = :id ORDER BY id DESC LIMIT 1",
          "SELECT definition_digest, folder FROM pipeline_backfill WHERE pipeline_id = :id ORDER BY id DESC LIMIT 1",
          "SELECT definition_digest, folder FROM pipeline_deployment WHERE pipeline_id = :id ORDER BY revision DESC LIMIT 1",
          "SELECT definition_digest, '' AS folder FROM pipeline_asset WHERE producer = :id AND definition_digest IS NOT NULL LIMIT 1");

  private static final String NEXT_FIRING =
      "SELECT next_fire_at FROM pipeline_deployed WHERE pipeline_id = :id AND next_fire_at IS NOT NULL";

  /**
   * What the store knows of a pipeline.
   *
   * @param definition the deployed one, or else the one that was used last
   * @param nextFiring the first time that its schedule has yet to fire for
   * @param runs its latest runs, oldest first
   */
  public record PipelineOverview(
      String name,
      LoadedDefinition definition,
      Optional<Deployment> deployment,
      Optional<Instant> nextFiring,
      Optional<PipelinePause> pause,
      List<RunOutline> runs) {
    public PipelineSpec spec() {
      return definition.spec();
    }

    public Optional<RunOutline> latestRun() {
      return runs.isEmpty() ? Optional.empty() : Optional.of(runs.get(runs.size() - 1));
    }
  }

  private final StoreDatabase database;

  public PipelineCatalog(JdbcStore store) {
    database = store.database();
  }

  /**
   * Lists pipelines by name.
   *
   * @param part text that their names must contain, in any letter case; empty for all
   * @param runs how many runs of each to outline
   */
  public ResultPage<PipelineOverview> page(
      String part, int runs, Optional<String> cursor, int limit) {
    return database.read(
        tx -> {
          Query query =
              tx.query(NAMES)
                  .bind("cursor", PagedQuery.text(cursor, ""))
                  .bind("part", part.toLowerCase(Locale.ROOT));
          ResultPage<String> names =
              PagedQuery.read(query, "pipeline_id", limit, (row, context) -> row.getString(1));
          return new ResultPage<>(
              names.items().stream().flatMap(name -> find(tx, name, runs).stream()).toList(),
              names.next());
        });
  }

  /** Finds a pipeline, which the caller must be allowed to see. */
  public Optional<PipelineOverview> find(String name, int runs) {
    return database.read(tx -> find(tx, name, runs));
  }

  private static Optional<PipelineOverview> find(StoreTx tx, String name, int runs) {
    Optional<StoredDeployment> deployed = DeploymentRepository.find(tx, name);
    return deployed
        .map(StoredDeployment::definition)
        .or(() -> lastDefinition(tx, name))
        .map(
            definition ->
                new PipelineOverview(
                    name,
                    definition,
                    deployed.map(Deployment.class::cast),
                    tx.query(NEXT_FIRING).bind("id", name).mapTo(Instant.class).findOne(),
                    PauseRepository.find(tx, name),
                    RunOutline.latest(tx, name, runs)));
  }

  private static Optional<LoadedDefinition> lastDefinition(StoreTx tx, String name) {
    RowMapper<LoadedDefinition> definition =
        (row, context) ->
            new LoadedDefinition(
                DefinitionRepository.get(tx, row.getString("definition_digest")),
                Path.of(row.getString("folder")));
    return LAST_DEFINITION.stream()
        .flatMap(sql -> tx.query(sql).bind("id", name).map(definition).findOne().stream())
        .findFirst();
  }
}
