package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.AssetPartition;
import dev.penstock.runtime.OutputAsset;
import dev.penstock.runtime.Partition;
import java.util.List;
import java.util.Optional;

/**
 * One partition of one asset: the unit that is published.
 *
 * @param partitionName {@code key=value}, or empty text for an unpartitioned asset
 */
public record AssetSlot(String asset, String partitionName)
    implements OutputAsset, Comparable<AssetSlot> {
  /** The only slot of an unpartitioned asset. */
  public static AssetSlot whole(String asset) {
    return new AssetSlot(asset, "");
  }

  public static AssetSlot of(String asset, Partition partition) {
    return new AssetSlot(asset, partition.toString());
  }

  public static AssetSlot of(AssetPartition named) {
    return new AssetSlot(named.asset(), named.partition().map(Partition::toString).orElse(""));
  }

  /** Names the partitions of one asset's slots, which are in order, for a message. */
  public static String range(List<AssetSlot> slots) {
    AssetSlot first = slots.get(0);
    if (slots.size() == 1) {
      return first.partitionName.isEmpty() ? "the whole asset" : first.partitionName;
    }
    String last = slots.get(slots.size() - 1).partition().orElseThrow().value();
    return "%s to %s (%s partitions)".formatted(first.partitionName, last, slots.size());
  }

  @Override
  public Optional<Partition> partition() {
    return partitionName.isEmpty() ? Optional.empty() : Optional.of(Partition.parse(partitionName));
  }

  @Override
  public int compareTo(AssetSlot other) {
    int byAsset = asset.compareTo(other.asset);
    return byAsset != 0 ? byAsset : partitionName.compareTo(other.partitionName);
  }

  @Override
  public String toString() {
    return partitionName.isEmpty() ? asset : asset + " " + partitionName;
  }
}
