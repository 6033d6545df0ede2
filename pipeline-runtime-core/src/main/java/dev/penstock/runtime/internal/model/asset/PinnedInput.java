package dev.penstock.runtime.internal.model.asset;

import dev.penstock.internal.shaded.jackson.annotation.JsonInclude;
import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.Optional;

/** The version of one input partition that a run reads. */
public record PinnedInput(
    AssetSlot slot,
    Optional<String> version,
    String storageRef,
    boolean deleted,
    @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<StreamPin> stream)
    implements InputAsset, SlotScoped {

  /** A pin of data that retention has not deleted. */
  public PinnedInput(AssetSlot slot, Optional<String> version, String storageRef) {
    this(slot, version, storageRef, false, Optional.empty());
  }

  public PinnedInput with(StreamPin pin) {
    return new PinnedInput(slot, version, storageRef, deleted, Optional.of(pin));
  }
}
