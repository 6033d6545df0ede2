package dev.penstock.controlplane.internal.jdbc.lineage;

import dev.penstock.controlplane.internal.jdbc.asset.AssetNameIndex;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.DatasetNameSpelling;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.Query;

/**
 * Which definitions read and write an asset: those that are deployed, and those that last published
 * something. Each answer comes by an index, and is kept.
 */
public final class AssetUsage {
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

  /** One definition makes that output from the asset that was asked about. */
  public record Reading(PipelineSpec by, Optional<String> output) {}

  private final StoreTx tx;
  private final String subject;
  private final Map<String, Optional<AssetRow>> assets = new HashMap<>();
  private final Map<String, Optional<PipelineSpec>> deployed = new HashMap<>();
  private final Map<String, List<Reading>> readings = new HashMap<>();

  /** Leaves out the assets of isolated backfills, unless one is the subject. */
  public AssetUsage(StoreTx tx, String subject) {
    this.tx = tx;
    this.subject = subject;
  }


  public Optional<AssetRow> asset(String name) {
    return assets.computeIfAbsent(
        name,
        key ->
            isHidden(key) || DatasetNameSpelling.isForeign(key)
                ? Optional.empty()
                : AssetRepository.find(tx, key));
  }

  public Optional<String> producer(String asset) {
    return asset(asset).flatMap(AssetRow::producer);
  }

  /** The owner of its producer. */
  public Optional<String> owner(String asset) {
    return producer(asset)
        .flatMap(
            id ->
                deployed(id)
                    .or(() -> published(asset).filter(spec -> spec.pipelineId().equals(id))))
        .map(PipelineSpec::owner);
  }

  /** Those that make the asset. */
  public List<PipelineSpec> writers(String asset) {
    return Stream.concat(
            producer(asset)
                .flatMap(this::deployed)
                .filter(spec -> spec.output(asset).isPresent())
                .stream(),
            published(asset).stream())
        .toList();
  }

  /** Also one with no output, for each deployed pipeline that reads it. */
  public List<Reading> readings(String asset) {
    return readings.computeIfAbsent(asset, this::findReadings);
  }

  /** The pipelines that have it as an input; a deployed one counts as it is deployed. */
  public List<PipelineSpec> readers(String asset) {
    Map<String, PipelineSpec> byId = new TreeMap<>();
    readings(asset).stream()
        .filter(
            reading -> reading.output().isEmpty() || deployed(reading.by().pipelineId()).isEmpty())
        .forEach(reading -> byId.putIfAbsent(reading.by().pipelineId(), reading.by()));
    return List.copyOf(byId.values());
  }

  private List<Reading> findReadings(String asset) {
    if (DatasetNameSpelling.isForeign(asset)) {
      return List.of();
    }
    Query published = tx.query(PUBLISHED_READERS).bind("asset", SafeText.shorten(asset, 300));
    List<Reading> found = new ArrayList<>();
    for (String digest :
        tx.query(DEPLOYED_READERS)
            .bind("asset", SafeText.shorten(asset, 300))
            .mapTo(String.class)
            .list()) {
      PipelineSpec spec = DefinitionRepository.get(tx, digest);
      deployed.put(spec.pipelineId(), Optional.of(spec));
      found.add(new Reading(spec, Optional.empty()));
      spec.outputs().forEach(output -> found.add(new Reading(spec, Optional.of(output.asset()))));
    }
    published
        .map(
            (row, context) ->
                new Reading(
                    DefinitionRepository.get(tx, row.getString("digest")), ResultColumns.text(row, "asset")))
        .filter(reading -> reading.output().filter(this::isHidden).isEmpty())
        .forEach(found::add);
    return found;
  }

  private Optional<PipelineSpec> published(String asset) {
    return asset(asset)
        .flatMap(AssetRow::definitionDigest)
        .map(digest -> DefinitionRepository.get(tx, digest));
  }

  private Optional<PipelineSpec> deployed(String pipelineId) {
    return deployed.computeIfAbsent(
        pipelineId, id -> DeploymentRepository.find(tx, id).map(StoredDeployment::spec));
  }

  private boolean isHidden(String asset) {
    return AssetDependencies.isIsolated(asset) && !asset.equals(subject);
  }
}
