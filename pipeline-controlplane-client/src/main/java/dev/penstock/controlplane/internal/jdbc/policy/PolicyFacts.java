package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What the rules of a policy look up in the store. Most requests need only a few of these. */
public interface PolicyFacts {
  Instant now();

  /** Returns the id of the approval that granted a ruling's scope. */
  Optional<String> grant(String scope);

  boolean isPublished(AssetSlot slot);

  EarlierDefinitions earlier(PipelineSpec spec);

  Optional<AssetRow> asset(String name);

  /** Returns the declared consumers of an asset, which do not include pipelines. */
  List<String> consumers(String asset);
}
