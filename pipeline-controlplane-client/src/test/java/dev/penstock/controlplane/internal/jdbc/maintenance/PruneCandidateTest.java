package dev.penstock.controlplane.internal.jdbc.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Publication;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PruneCandidateTest {
  private final Definition.Builder pipeline = Definition.builder("orders", "sales");

  @Test
  void aPublishedRunStaysUntilItsDeliveryHasLandedOrALaterRunFollows() {
    assertThat(published(false, false).mayGo(spec())).isTrue();

    pipeline.output(Output.of("gold.orders")).afterPublish(List.of("true"), true);
    assertThat(published(false, false).mayGo(spec())).isFalse();
    assertThat(published(true, false).mayGo(spec())).isTrue();
    assertThat(published(false, true).mayGo(spec())).isTrue();
  }

  @Test
  void aRunWithNoOutputsStaysIfItHasDeadLettersOrReplayedThem() {
    String replay = JsonCodec.write(Map.of(RunOptions.REPLAY, "earlier"));

    assertThat(withoutOutputs("SUCCEEDED", "{}", false).mayGo(spec())).isTrue();
    assertThat(withoutOutputs("SUCCEEDED", "{}", true).mayGo(spec())).isFalse();
    assertThat(withoutOutputs("SUCCEEDED", replay, false).mayGo(spec())).isFalse();
    assertThat(withoutOutputs("FAILED", replay, true).mayGo(spec())).isTrue();
  }

  private PipelineSpec spec() {
    return ((LoadedDefinition) pipeline.build()).spec();
  }

  private static PruneCandidate published(boolean delivered, boolean followed) {
    return new PruneCandidate(
        "r",
        "",
        "{}",
        "SUCCEEDED",
        Publication.PUBLISHED,
        Optional.empty(),
        false,
        delivered,
        followed);
  }

  private static PruneCandidate withoutOutputs(String status, String parameters, boolean letters) {
    return new PruneCandidate(
        "r", "", parameters, status, Publication.NONE, Optional.empty(), letters, false, false);
  }
}
