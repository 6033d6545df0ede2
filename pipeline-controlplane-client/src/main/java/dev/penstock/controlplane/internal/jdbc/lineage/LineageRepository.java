package dev.penstock.controlplane.internal.jdbc.lineage;

import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.mapper.Nested;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.Query;

/** Finds the definitions and the runs that read an asset. */
final class LineageRepository {
  private static final String DEPLOYED_READERS =
      """
      SELECT i.digest FROM pipeline_input i WHERE i.asset = :asset AND i.digest = (
        SELECT d.definition_digest FROM pipeline_deployed p JOIN pipeline_deployment d USING (pipeline_id, revision)
        WHERE p.pipeline_id = i.pipeline_id)
      """;
  private static final String PUBLISHED_READERS =
      """
      SELECT a.asset, i.digest FROM pipeline_input i JOIN pipeline_asset a ON a.definition_digest = i.digest
      WHERE i.asset = :asset
      """;
  private static final String READERS_OF_SLOTS =
      """
      SELECT DISTINCT run_id FROM pipeline_pin
      WHERE asset = :asset AND partition_name BETWEEN :first AND :last
      """;
  private static final String READERS_OF_RUN =
      """
      SELECT DISTINCT p.run_id, p.asset FROM pipeline_version v
      JOIN pipeline_pin p USING (version, partition_name, asset)
      WHERE v.run_id = :runId
      """;
  private static final String PUBLISHED =
      """
      SELECT v.asset, v.partition_name, v.replaced_at IS NULL AS is_current, r.pipeline_id
      FROM pipeline_version v JOIN pipeline_run r USING (run_id)
      WHERE run_id = :runId AND v.publication = 'PUBLISHED'
      """;

  public record RunOutput(@Nested AssetSlot slot, boolean isCurrent, String pipelineId) {}

  private LineageRepository() {}

  /** The digests of the deployed definitions that read the asset. */
  static List<String> deployedReaders(StoreTx tx, String asset) {
    return tx.query(DEPLOYED_READERS).bind("asset", asset).mapTo(String.class).list();
  }

  /** Each asset that was last published by a definition which reads this one, with its digest. */
  static List<Map.Entry<String, String>> publishedReaders(StoreTx tx, String asset) {
    return pairs(tx.query(PUBLISHED_READERS).bind("asset", asset));
  }

  static List<String> runsThatRead(StoreTx tx, PartitionSelection selection) {
    return selection.bind(tx.query(READERS_OF_SLOTS)).mapTo(String.class).list();
  }

  /** Each run that read an output of this one, with the asset that it read. */
  static List<Map.Entry<String, String>> runsThatReadOutputOf(StoreTx tx, String runId) {
    return pairs(tx.query(READERS_OF_RUN).bind("runId", runId));
  }

  static List<String> runsThatSkipped(StoreTx tx, String asset) {
    return tx.query("SELECT DISTINCT run_id FROM pipeline_gap WHERE asset = :asset")
        .bind("asset", asset)
        .mapTo(String.class)
        .list();
  }

  static List<RunOutput> published(StoreTx tx, String runId) {
    return tx.query(PUBLISHED)
        .bind("runId", runId)
        .map(ConstructorMapper.of(RunOutput.class))
        .list();
  }

  private static List<Map.Entry<String, String>> pairs(Query query) {
    return query.map((row, context) -> Map.entry(row.getString(1), row.getString(2))).list();
  }
}
