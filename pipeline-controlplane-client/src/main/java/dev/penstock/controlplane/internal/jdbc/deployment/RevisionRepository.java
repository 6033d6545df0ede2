package dev.penstock.controlplane.internal.jdbc.deployment;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.overdue.WatchRepository;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Writes what is deployed. {@code DeploymentRepository} reads it. */
final class RevisionRepository {
  private RevisionRepository() {}

  /**
   * Inserts a revision and puts it in force. Its cron schedule, if any, fires next at that time.
   */
  static void insert(StoreTx tx, StoredDeployment revision, Optional<Instant> nextFiring) {
    PipelineSpec spec = revision.spec();
    tx.update(
            """
            INSERT INTO pipeline_deployment (pipeline_id, revision, definition_digest, folder, policy_version,
              decisions, deployed_by, deployed_at)
            VALUES (:spec.pipelineId, :revision, :definitionDigest, :folder, :policyVersion,
              :rulings, :deployedBy, :deployedAt)
            """)
        .bindMethods(revision)
        .bind("folder", revision.definition().folder().toString())
        .bind("rulings", JsonCodec.write(revision.decisions()))
        .execute();
    tx.update(
            """
            INSERT INTO pipeline_deployed (pipeline_id, revision, next_fire_at) VALUES (:spec.pipelineId, :revision, :next)
            ON CONFLICT (pipeline_id) DO UPDATE SET revision = excluded.revision, next_fire_at = excluded.next_fire_at
            """)
        .bindMethods(revision)
        .bind("next", nextFiring)
        .execute();
    deleteReads(tx, spec.pipelineId());
    boolean triggered = spec.schedule().type() == ScheduleSpec.Type.ASSET;
    for (String asset : DeployedPipelines.reads(spec).toList()) {
      tx.update(
              "INSERT INTO pipeline_reader (asset, pipeline_id, triggered) VALUES (:asset, :id, :triggered)")
          .bind("asset", asset)
          .bind("id", spec.pipelineId())
          .bind("triggered", triggered && spec.output(asset).isEmpty())
          .execute();
    }
  }

  /** Takes a pipeline out of force, and returns whether it was in force. Its revisions stay. */
  static boolean undeploy(StoreTx tx, String id) {
    int deleted =
        tx.update("DELETE FROM pipeline_deployed WHERE pipeline_id = :id").bind("id", id).execute();
    deleteReads(tx, id);
    WatchRepository.delete(tx, id);
    return deleted == 1;
  }

  /** Returns the runs of a pipeline that wait for their first worker, outside any backfill. */
  static List<String> unstartedRuns(StoreTx tx, String pipelineId) {
    return tx.query(
            """
            SELECT run_id FROM pipeline_run
            WHERE pipeline_id = :id AND ended_at IS NULL AND attempt = 0 AND due_at IS NOT NULL AND backfill_id IS NULL
            ORDER BY id
            """)
        .bind("id", pipelineId)
        .mapTo(String.class)
        .list();
  }

  private static void deleteReads(StoreTx tx, String id) {
    tx.update("DELETE FROM pipeline_reader WHERE pipeline_id = :id").bind("id", id).execute();
  }
}
