package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.StoredVersion;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.RunProvenance;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a run's {@link RunProvenance}. */
public final class ProvenanceReader {
  private static final String SIZES =
      """
      SELECT p.asset, max(p.partition_name) AS latest,
        CASE WHEN count(v.record_count) = count(*) THEN sum(v.record_count) END AS total
      FROM pipeline_pin p JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE p.run_id = :runId GROUP BY p.asset ORDER BY p.asset
      """;
  private static final String PINNED =
      """
      SELECT v.* FROM pipeline_pin p
      JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE p.run_id = :runId AND p.asset = :asset AND p.partition_name = :partition
      """;

  private record VersionSize(AssetSlot latest, Optional<Long> rows) {}

  private ProvenanceReader() {}

  public static RunProvenance of(StoreTx tx, String runId) {
    RunRow run = RunRepository.find(tx, runId).orElseThrow();
    PipelineSpec definition = RunRepository.definition(tx, run);
    List<VersionSize> sizes =
        definition.inputs().isEmpty()
            ? List.of()
            : tx.query(SIZES)
                .bind("runId", runId)
                .map(
                    (row, context) ->
                        new VersionSize(
                            new AssetSlot(row.getString("asset"), row.getString("latest")),
                            ResultColumns.number(row, "total")))
                .list();
    return new RunProvenance(
        namespace(tx, runId),
        definition,
        run.plan().layouts(),
        Stream.concat(
                sizes.stream().map(size -> source(tx, runId, size)),
                topics(tx, runId, definition).stream())
            .toList());
  }

  private static List<RunProvenance.InputSource> topics(
      StoreTx tx, String runId, PipelineSpec definition) {
    if (definition.inputs().stream().allMatch(input -> input.topic().isEmpty())) {
      return List.of();
    }
    return tx.query(
            "SELECT asset, dataset FROM pipeline_pin WHERE run_id = :runId AND dataset IS NOT NULL")
        .bind("runId", runId)
        .map(
            (row, context) ->
                new RunProvenance.InputSource(
                    row.getString("asset"),
                    JsonCodec.read(row.getString("dataset"), DatasetName.class),
                    Optional.empty(),
                    List.of()))
        .list();
  }

  static String namespace(StoreTx tx, String runId) {
    return tx.query("SELECT job_namespace FROM pipeline_run WHERE run_id = :runId")
        .bind("runId", runId)
        .mapTo(String.class)
        .one();
  }

  private static RunProvenance.InputSource source(StoreTx tx, String runId, VersionSize size) {
    StoredVersion version =
        (StoredVersion)
            VersionRepository.list(
                    SlotRepository.bind(tx.query(PINNED), size.latest()).bind("runId", runId))
                .get(0);
    Optional<AssetLayout> layout =
        version.runId().flatMap(producer -> RunRepository.find(tx, producer)).stream()
            .flatMap(producer -> producer.plan().layouts().stream())
            .filter(each -> each.asset().equals(version.asset()))
            .findAny();
    // An increment or a step counts only the rows that it added, while its reader sees the whole
    // table.
    Optional<Long> rows =
        layout.filter(it -> it.isIncremental() || it.isStreamed()).isPresent()
            ? Optional.empty()
            : size.rows();
    return new RunProvenance.InputSource(
        version.asset(),
        version.dataset(layout.map(AssetLayout::dataset)),
        rows,
        version.verdict().fields());
  }
}
