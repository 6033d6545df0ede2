package dev.penstock.controlplane.internal.jdbc.definition;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.calls.RowLimit;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Deployment;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.result.ResultIterable;
import org.jdbi.v3.core.statement.Query;

/** Reads what is deployed. */
public final class DeploymentRepository {
  private static final String FIND =
      """
      SELECT d.* FROM pipeline_deployed JOIN pipeline_deployment d USING (pipeline_id, revision)
      WHERE pipeline_id = :id
      """;
  private static final String PAGE =
      """
      SELECT d.* FROM pipeline_deployed JOIN pipeline_deployment d USING (pipeline_id, revision)
      WHERE pipeline_id > :cursor AND {scope pipeline_id} ORDER BY pipeline_id LIMIT :limit
      """;
  private static final String ALL =
      "SELECT d.* FROM pipeline_deployed JOIN pipeline_deployment d USING (pipeline_id, revision)";
  private static final String HISTORY =
      "SELECT * FROM pipeline_deployment WHERE pipeline_id = :id ORDER BY revision DESC LIMIT :limit";

  private DeploymentRepository() {}

  /** Makes every other deployment wait until this transaction ends. */
  public static void lock(StoreTx tx) {
    tx.lock("store", List.of("deployments"));
  }

  public static Optional<StoredDeployment> find(StoreTx tx, String pipelineId) {
    return read(tx, tx.query(FIND).bind("id", SafeText.shorten(pipelineId, 300))).findOne();
  }

  /** The digest of the pipeline's latest deployed definition, even if it is undeployed now. */
  public static Optional<String> lastDigest(StoreTx tx, String pipelineId) {
    return tx.query(
            "SELECT definition_digest FROM pipeline_deployment WHERE pipeline_id = :id ORDER BY revision DESC LIMIT 1")
        .bind("id", pipelineId)
        .mapTo(String.class)
        .findOne();
  }

  /** Whether some revision has that definition, in that folder. */
  public static boolean wasDeployed(StoreTx tx, String pipelineId, String digest, String folder) {
    return tx.query(
            """
            SELECT count(*) > 0 FROM pipeline_deployment
            WHERE pipeline_id = :id AND definition_digest = :digest AND folder = :folder
            """)
        .bind("id", pipelineId)
        .bind("digest", digest)
        .bind("folder", folder)
        .mapTo(Boolean.class)
        .one();
  }

  public static ResultPage<Deployment> page(StoreTx tx, Optional<String> cursor, int limit) {
    Query query = tx.query(PAGE).bind("cursor", PagedQuery.text(cursor, ""));
    return PagedQuery.read(query, "pipeline_id", limit, (row, context) -> read(tx, row));
  }

  /** All that are deployed, sorted by pipeline, whatever the caller's scope. */
  public static List<StoredDeployment> all(StoreTx tx) {
    return read(tx, tx.query(ALL)).list().stream()
        .sorted(Comparator.comparing(each -> each.spec().pipelineId()))
        .toList();
  }

  public static List<StoredDeployment> history(StoreTx tx, String pipelineId, int limit) {
    Query query = tx.query(HISTORY).bind("id", SafeText.shorten(pipelineId, 300));
    return read(tx, query.bind("limit", RowLimit.checked(limit))).list();
  }

  private static ResultIterable<StoredDeployment> read(StoreTx tx, Query query) {
    return query.map((row, context) -> read(tx, row));
  }

  private static StoredDeployment read(StoreTx tx, ResultSet row) throws SQLException {
    return new StoredDeployment(
        new LoadedDefinition(
            DefinitionRepository.get(tx, row.getString("definition_digest")),
            Path.of(row.getString("folder"))),
        row.getInt("revision"),
        row.getString("definition_digest"),
        row.getInt("policy_version"),
        List.copyOf(JsonCodec.readList(row.getString("decisions"), StoredPolicyDecision.class)),
        row.getString("deployed_by"),
        EpochMicros.toInstant(row.getLong("deployed_at")));
  }
}
