package dev.penstock.runtime.internal.model;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.Partition;
import java.util.Optional;

/** An {@link InputAsset}. */
public record Pin(Slot slot, Optional<String> version, String storageRef) implements InputAsset {
  @Override
  public String asset() {
    return slot.asset();
  }

  @Override
  public Optional<Partition> partition() {
    return slot.partition();
  }
}
