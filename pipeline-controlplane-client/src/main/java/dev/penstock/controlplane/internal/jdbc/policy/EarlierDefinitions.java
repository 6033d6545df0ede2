package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The definitions that a new one must live up to.
 *
 * @param deployed the pipeline's latest deployment, even if it has been undeployed
 * @param published by asset, the definition that last published it
 */
public record EarlierDefinitions(
    Optional<PipelineSpec> deployed, Map<String, PipelineSpec> published) {
  static EarlierDefinitions read(StoreTx tx, PipelineSpec spec) {
    return of(
        tx,
        DeploymentRepository.lastDigest(tx, spec.pipelineId()),
        AssetRepository.findAll(tx, assetsOf(spec)));
  }

  public static EarlierDefinitions of(
      StoreTx tx, Optional<String> deployedDigest, Map<String, AssetRow> assets) {
    Map<String, PipelineSpec> published = new HashMap<>();
    assets.forEach(
        (name, asset) ->
            asset
                .definitionDigest()
                .ifPresent(digest -> published.put(name, DefinitionRepository.get(tx, digest))));
    return new EarlierDefinitions(
        deployedDigest.map(digest -> DefinitionRepository.get(tx, digest)), published);
  }

  /** The output of an isolated backfill is held to the asset that it stands in for. */
  public static List<String> assetsOf(PipelineSpec spec) {
    return spec.outputs().stream().map(output -> BackfillIsolation.declared(output.asset())).toList();
  }

  Optional<PipelineSpec> published(OutputSpec output) {
    return Optional.ofNullable(published.get(BackfillIsolation.declared(output.asset())));
  }
}
