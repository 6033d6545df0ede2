package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.model.Names;
import java.util.Optional;

/** An {@link AdoptionRequest}. */
public record AdoptionOrder(String asset, String reason, Optional<Partition> partition)
    implements AdoptionRequest {
  public AdoptionOrder {
    Names.require("asset", asset);
    Names.requireText("reason", reason);
  }

  @Override
  public AdoptionRequest partition(Partition one) {
    return new AdoptionOrder(asset, reason, Optional.of(one));
  }
}
