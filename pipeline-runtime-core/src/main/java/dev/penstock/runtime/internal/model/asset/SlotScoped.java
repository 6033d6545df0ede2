package dev.penstock.runtime.internal.model.asset;

import dev.penstock.runtime.AssetPartition;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.Optional;

/** Something that belongs to one slot, and takes its asset and partition from there. */
public interface SlotScoped extends AssetPartition {
  AssetSlot slot();

  @Override
  default String asset() {
    return slot().asset();
  }

  @Override
  default Optional<Partition> partition() {
    return slot().partition();
  }
}
