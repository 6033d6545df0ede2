package dev.penstock.runtime.internal.recovery;

import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.text.NameRules;
import java.util.Optional;

public record DefaultAdoptionRequest(String asset, String reason, Optional<Partition> partition)
    implements AdoptionRequest {
  public DefaultAdoptionRequest {
    NameRules.require("asset", asset);
    NameRules.requireText("reason", reason);
  }

  @Override
  public AdoptionRequest partition(Partition one) {
    return new DefaultAdoptionRequest(asset, reason, Optional.of(one));
  }
}
