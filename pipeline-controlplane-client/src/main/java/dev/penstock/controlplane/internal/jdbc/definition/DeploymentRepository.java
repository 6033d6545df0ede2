package dev.penstock.controlplane.internal.jdbc.definition;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.calls.RowLimit;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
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
import org.jdbi.v3.core.statement.Query;

/** Reads what is deployed. */
public final class DeploymentRepository {
  private static final String IN_FORCE =
      "SELECT d.* FROM pipeline_deployed JOIN pipeline_deployment d USING (pipeline_id, revision)";

  private DeploymentRepository() {}

  /** Keeps every other deployment out. */
  public static void lock(StoreTx tx) {
    tx.lock("store", List.of("deployments"));
  }

  public static Optional<StoredDeployment> find(StoreTx tx, String pipelineId) {
    return list(
            tx,
            tx.query(IN_FORCE + " WHERE pipeline_id = :id")
                .bind("id", SafeText.shorten(pipelineId, 300)))
        .stream()
        .findFirst();
  }

  /** The digest of its latest revision's definition, even if it has been undeployed. */
  public static Optional<String> lastDigest(StoreTx tx, String pipelineId) {
    return tx.query(
            "SELECT definition_digest FROM pipeline_deployment WHERE pipeline_id = :id ORDER BY revision DESC LIMIT 1")
        .bind("id", pipelineId).mapTo(String.class).findOne();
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
    return PagedQuery.read(
        tx.query(
                IN_FORCE
                    + " WHERE pipeline_id > :cursor AND {scope pipeline_id} ORDER BY pipeline_id LIMIT :limit")
            .bind("cursor", PagedQuery.text(cursor, "")),
        "pipeline_id",
        limit,
        (row, context) -> read(tx, row));
  }

  /** By pipeline. */
  public static List<StoredDeployment> all(StoreTx tx) {
    return list(tx, tx.query(IN_FORCE)).stream()
        .sorted(Comparator.comparing(each -> each.spec().pipelineId()))
        .toList();
  }

  public static List<StoredDeployment> history(StoreTx tx, String pipelineId, int limit) {
    return list(
        tx,
        tx.query(
                "SELECT * FROM pipeline_deployment WHERE pipeline_id = :id ORDER BY revision DESC LIMIT :limit")
            .bind("id", SafeText.shorten(pipelineId, 300))
            .bind("limit", RowLimit.checked(limit)));
  }

  private static List<StoredDeployment> list(StoreTx tx, Query query) {
    return query.map((row, context) -> read(tx, row)).list();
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
