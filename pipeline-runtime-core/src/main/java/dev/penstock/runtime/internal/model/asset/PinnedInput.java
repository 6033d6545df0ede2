package dev.penstock.runtime.internal.model.asset;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.Optional;

/** The version of one input partition that a run reads. */
public record PinnedInput(
    AssetSlot slot, Optional<String> version, String storageRef, boolean deleted)
    implements InputAsset, SlotScoped {

  /** A pin of data that retention has not deleted. */
  public PinnedInput(AssetSlot slot, Optional<String> version, String storageRef) {
    this(slot, version, storageRef, false);
  }
}
