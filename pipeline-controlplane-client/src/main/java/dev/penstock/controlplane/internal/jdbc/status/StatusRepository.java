package dev.penstock.controlplane.internal.jdbc.status;

import static java.util.stream.Collectors.toMap;

import dev.penstock.controlplane.internal.jdbc.asset.NoticeColumns;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.status.RunInputs.PinnedVersion;
import dev.penstock.controlplane.internal.jdbc.status.RunInputs.RunOutputs;
import dev.penstock.controlplane.internal.jdbc.status.SlotFacts.CurrentVersion;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.StoredNotice;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/** Reads the rows from which states are computed. */
final class StatusRepository {
  private static final String CURRENT =
      """
      SELECT v.run_id, v.verdict, v.published_at, v.invalid_at, v.invalid_by, v.invalid_reason,
        s.interval_end
      FROM pipeline_slot s JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name = :partition
      """;
  private static final String ACTIVE =
      """
      SELECT * FROM pipeline_run
      WHERE (status = 'RUNNING' OR publication = 'PUBLISHING')
        AND (publication = 'PUBLISHING' OR lease_until > :now)
      """;
  private static final String ASSET =
      """
      SELECT a.producer, a.deprecated_at, a.deprecated_by, a.deprecation_reason,
        (SELECT max(partition_name) FROM pipeline_slot s WHERE s.asset = a.asset) AS latest
      FROM pipeline_asset a WHERE a.asset = :asset
      """;

  /** The versions of a stream are many, and none of them bears on its inputs. */
  private static final String OUTPUTS =
      """
      SELECT v.asset, v.partition_name, v.supersedes, r.interval_end
      FROM pipeline_version v JOIN pipeline_run r USING (run_id)
      WHERE run_id = :runId AND (SELECT steps FROM pipeline_version WHERE run_id = :runId LIMIT 1) IS NULL
      """;

  /**
   * A new step replaces nothing, and only an invalidation of an input matters to a stream's run.
   */
  private static final String PINS =
      """
      SELECT p.asset, p.partition_name, p.version, v.run_id, v.invalid_at IS NOT NULL AS invalid,
        p.version <> s.version AND v.steps IS NULL AS replaced, p.late_at IS NOT NULL AS late, s.interval_end
      FROM pipeline_pin p
      LEFT JOIN pipeline_version v
        ON v.asset = p.asset AND v.partition_name = p.partition_name AND v.version = p.version
      JOIN pipeline_slot s ON s.asset = p.asset AND s.partition_name = p.partition_name
      WHERE p.run_id = :runId AND p.version IS NOT NULL
        AND (v.invalid_at IS NOT NULL OR (SELECT steps FROM pipeline_version WHERE run_id = :runId LIMIT 1) IS NULL)
      """;

  private static final String SLOTS =
      """
      SELECT asset, partition_name, interval_end FROM pipeline_slot
      WHERE asset = :asset AND partition_name BETWEEN :first AND :last
      """;

  record AssetOverview(
      Optional<String> producer,
      Optional<StoredNotice> deprecation,
      Optional<String> latestPartition) {}

  private StatusRepository() {}

  /** The runs that are publishing, or running with a live lease. */
  static List<RunRow> activeRuns(StoreTx tx) {
    return tx.query(ACTIVE).bind("now", tx.now()).map((row, context) -> RunRow.read(row)).list();
  }

  static AssetOverview overview(StoreTx tx, String asset) {
    return tx.query(ASSET)
        .bind("asset", asset)
        .map(
            (row, context) ->
                new AssetOverview(
                    ResultColumns.text(row, "producer"),
                    NoticeColumns.deprecation(row),
                    ResultColumns.text(row, "latest")))
        .findOne()
        .orElse(new AssetOverview(Optional.empty(), Optional.empty(), Optional.empty()));
  }

  static Optional<CurrentVersion> current(StoreTx tx, AssetSlot slot) {
    return SlotRepository.bind(tx.query(CURRENT), slot)
        .map(
            (row, context) ->
                new CurrentVersion(
                    ResultColumns.text(row, "run_id"),
                    JsonCodec.read(row.getString("verdict"), GateVerdict.class),
                    ResultColumns.time(row, "published_at"),
                    NoticeColumns.invalidation(row),
                    ResultColumns.time(row, "interval_end")))
        .findOne();
  }

  static Instant firstDeployed(StoreTx tx, String pipelineId) {
    return tx.query("SELECT min(deployed_at) FROM pipeline_deployment WHERE pipeline_id = :id")
        .bind("id", pipelineId)
        .mapTo(Instant.class)
        .one();
  }

  static RunOutputs outputs(StoreTx tx, String runId) {
    return tx.query(OUTPUTS)
        .bind("runId", runId)
        .reduceResultSet(
            new RunOutputs(new TreeMap<>(), Optional.empty()),
            (outputs, row, context) -> {
              outputs
                  .superseded()
                  .put(SlotRepository.read(row), ResultColumns.text(row, "supersedes"));
              return new RunOutputs(
                  outputs.superseded(), ResultColumns.number(row, "interval_end"));
            });
  }

  static List<PinnedVersion> pins(StoreTx tx, String runId) {
    return tx.query(PINS)
        .bind("runId", runId)
        .map(ConstructorMapper.of(PinnedVersion.class))
        .list();
  }

  /** The published slots in a range of partitions, each with the end of its data's interval. */
  static Map<AssetSlot, Optional<Long>> intervalEnds(StoreTx tx, String asset, List<String> range) {
    return tx.query(SLOTS)
        .bindMap(Map.of("asset", asset, "first", range.get(0), "last", range.get(1)))
        .map(
            (row, context) ->
                Map.entry(SlotRepository.read(row), ResultColumns.number(row, "interval_end")))
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
