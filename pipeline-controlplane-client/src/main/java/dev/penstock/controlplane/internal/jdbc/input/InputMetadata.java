package dev.penstock.controlplane.internal.jdbc.input;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a job asks about an input, beyond its pins, in order to read it. */
public final class InputMetadata {
  private static final String VERDICT =
      """
      SELECT verdict FROM pipeline_version
      WHERE asset = :asset AND partition_name = :partition AND version = :version AND fenced
      """;
  private static final String NEWEST =
      """
      SELECT asset, partition_name, version, storage_ref FROM pipeline_version
      WHERE asset = :asset AND publication = 'PUBLISHED' AND replaced_at IS NULL
        AND invalid_at IS NULL AND files_state NOT IN ('DEAD', 'DELETED')
      ORDER BY id DESC LIMIT 1
      """;
  private static final String DEPLOYED =
      """
      SELECT definition_digest FROM pipeline_deployed JOIN pipeline_deployment USING (pipeline_id, revision)
      WHERE pipeline_id = :id
      """;
  private static final String LAST_RUN =
      "SELECT definition_digest FROM pipeline_run WHERE pipeline_id = :id ORDER BY id DESC LIMIT 1";

  private InputMetadata() {}

  public static Map<String, TextFileFormat> readings(StoreTx tx, List<PinnedInput> pins) {
    Map<String, TextFileFormat> readings = new TreeMap<>();
    for (PinnedInput pin : pins) {
      pin.version()
          .flatMap(
              version ->
                  SlotRepository.bind(tx.query(VERDICT), pin.slot())
                      .bind("version", version)
                      .mapTo(String.class)
                      .findOne())
          .map(verdict -> JsonCodec.read(verdict, GateVerdict.class).reading().orElse(TextFileFormat.NONE))
          .ifPresent(reading -> readings.put(pin.slot().partitionName(), reading));
    }
    return readings;
  }

  public static PublicationStore.ColumnSources columnSources(StoreTx tx, String asset) {
    Optional<AssetRow> row = AssetRepository.find(tx, asset);
    return new PublicationStore.ColumnSources(
        tx.query(NEWEST)
            .bind("asset", asset)
            .map(
                (found, context) ->
                    new PinnedInput(
                        SlotRepository.read(found),
                        Optional.of(found.getString("version")),
                        found.getString("storage_ref")))
            .findOne(),
        row.flatMap(AssetRow::producer)
            .flatMap(producer -> definition(tx, producer))
            .flatMap(definition -> definition.output(asset))
            .flatMap(OutputSpec::contract),
        row.flatMap(known -> known.layout().partitionKey()),
        row.map(known -> known.layout().timeline().grain()));
  }

  /** The one that is deployed, or else that of the latest run, which need not have published. */
  private static Optional<PipelineSpec> definition(StoreTx tx, String pipelineId) {
    return Stream.of(DEPLOYED, LAST_RUN)
        .flatMap(sql -> tx.query(sql).bind("id", pipelineId).mapTo(String.class).findOne().stream())
        .findFirst()
        .map(digest -> DefinitionRepository.get(tx, digest));
  }
}
