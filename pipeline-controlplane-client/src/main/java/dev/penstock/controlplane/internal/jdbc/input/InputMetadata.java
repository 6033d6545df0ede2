package dev.penstock.controlplane.internal.jdbc.input;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.protocol.PublicationStore.ColumnSources;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Looks up what a job needs, beyond its pins, to read an input: its format and its columns. */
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
  private static final String LAST_RUN =
      "SELECT definition_digest FROM pipeline_run WHERE pipeline_id = :id ORDER BY id DESC LIMIT 1";

  private InputMetadata() {}

  /** The format in which the gate read each pinned version, by the name of its partition. */
  public static Map<String, TextFileFormat> readings(StoreTx tx, List<PinnedInput> pins) {
    Map<String, TextFileFormat> formats = new TreeMap<>();
    for (PinnedInput pin : pins) {
      pin.version()
          .map(
              version ->
                  SlotRepository.bind(tx.query(VERDICT), pin.slot()).bind("version", version))
          .flatMap(query -> query.mapTo(String.class).findOne())
          .map(
              json -> JsonCodec.read(json, GateVerdict.class).reading().orElse(TextFileFormat.NONE))
          .ifPresent(format -> formats.put(pin.slot().partitionName(), format));
    }
    return formats;
  }

  public static ColumnSources columnSources(StoreTx tx, String asset) {
    Optional<AssetRow> row = AssetRepository.find(tx, asset);
    return new ColumnSources(
        tx.query(NEWEST).bind("asset", asset).map((found, context) -> pin(found)).findOne(),
        row.flatMap(AssetRow::producer)
            .flatMap(producer -> definition(tx, producer))
            .flatMap(definition -> definition.output(asset))
            .flatMap(OutputSpec::contract),
        row.flatMap(known -> known.layout().partitionKey()),
        row.map(known -> known.layout().timeline().grain()));
  }

  /** The deployed definition, or else that of the latest run, which need not have published. */
  private static Optional<PipelineSpec> definition(StoreTx tx, String pipelineId) {
    return DeploymentRepository.find(tx, pipelineId)
        .map(StoredDeployment::definitionDigest)
        .or(() -> tx.query(LAST_RUN).bind("id", pipelineId).mapTo(String.class).findOne())
        .map(digest -> DefinitionRepository.get(tx, digest));
  }

  private static PinnedInput pin(ResultSet row) throws SQLException {
    return new PinnedInput(
        SlotRepository.read(row), ResultColumns.text(row, "version"), row.getString("storage_ref"));
  }
}
