package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The definitions that a new one is compared with, to find what it weakens or breaks.
 *
 * @param deployed the pipeline's latest deployment, even if it has been undeployed
 * @param published by asset, the definition that last published it
 */
public record EarlierDefinitions(
    Optional<PipelineSpec> deployed, Map<String, PipelineSpec> published) {

  /** Returns the assets to compare with. An isolated output counts as the asset it stands for. */
  public static List<String> assetsOf(PipelineSpec spec) {
    return spec.outputs().stream()
        .map(output -> BackfillIsolation.declared(output.asset()))
        .toList();
  }

  Optional<PipelineSpec> published(OutputSpec output) {
    return Optional.ofNullable(published.get(BackfillIsolation.declared(output.asset())));
  }
}
