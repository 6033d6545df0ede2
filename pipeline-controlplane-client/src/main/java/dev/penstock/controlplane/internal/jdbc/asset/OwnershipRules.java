package dev.penstock.controlplane.internal.jdbc.asset;

import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The rules that an asset has one producer and one layout, and that no location lies within
 * another. An objection is a whole message for the user.
 */
public final class OwnershipRules {
  private OwnershipRules() {}

  public static String partitioning(AssetLayout layout) {
    return layout
        .partitionKey()
        .map(key -> "partitioned by " + key + " into " + layout.timeline())
        .orElse("unpartitioned");
  }

  static Optional<String> objectionAnywhere(AssetRow asset, String pipelineId, AssetLayout layout) {
    String cannot = "Cannot publish " + asset.name() + " from " + pipelineId + ": ";
    AssetLayout kept = asset.layout();
    if (!asset.producer().equals(Optional.of(pipelineId))) {
      return Optional.of(
          "%sit is %s. To hand it over: pipeline assets transfer %s --to %s --reason TEXT"
              .formatted(
                  cannot,
                  asset.producer().map(id -> "produced by " + id).orElse("recorded from outside"),
                  asset.name(),
                  pipelineId));
    }
    if (asset.partitioningFixed() && !partitioning(kept).equals(partitioning(layout))) {
      return Optional.of(
          "%sit was first published %s, and is now %s. Change it back, or use a new asset name."
              .formatted(cannot, partitioning(kept), partitioning(layout)));
    }
    return Optional.empty();
  }

  static Optional<String> objection(AssetRow asset, String pipelineId, AssetLayout layout) {
    return objectionAnywhere(asset, pipelineId, layout)
        .or(() -> objectionToPlace(asset, pipelineId, layout));
  }

  private static Optional<String> objectionToPlace(
      AssetRow asset, String pipelineId, AssetLayout layout) {
    String cannot = "Cannot publish " + asset.name() + " from " + pipelineId + ": ";
    AssetLayout kept = asset.layout();
    if (asset.locationFixed() && !kept.place().equals(layout.place())) {
      return Optional.of(
          "%sit was first published in %s, and is now in %s. Set its location to the first, or use a new asset name."
              .formatted(cannot, kept.place(), layout.place()));
    }
    if (asset.locationFixed()
        && kept.isStreamed() != layout.isStreamed()
        && (kept.isStreamed() || !kept.isInPlace())) {
      return Optional.of(
          "%sit was first published by %s. Change it back, or use a new asset name and another location."
              .formatted(cannot, kept.isStreamed() ? "a stream" : "a batch job"));
    }
    if (asset.locationFixed() && !mode(kept).equals(mode(layout))) {
      return Optional.of(
          "%sit was first published with mode %s, and now has %s. Change it back, or use a new asset name."
              .formatted(cannot, mode(kept), mode(layout)));
    }
    return Optional.empty();
  }

  /**
   * Whether overlaps need no check: the location is fixed, or the job writes elsewhere by itself.
   */
  static boolean isSettled(AssetRow asset, AssetLayout layout) {
    return asset.locationFixed() || (asset.partitioningFixed() && asset.layout().equals(layout));
  }

  static Optional<String> overlap(AssetLayout layout, List<AssetLayout> others) {
    return others.stream()
        .filter(other -> !other.asset().equals(layout.asset()))
        .filter(other -> contains(layout, other) || contains(other, layout))
        .findFirst()
        .map(
            other ->
                "Cannot publish %s in %s: that overlaps %s, where %s is. Give each asset a place of its own."
                    .formatted(layout.asset(), layout.place(), other.place(), other.asset()));
  }

  private static boolean contains(AssetLayout outer, AssetLayout inner) {
    return (inner.place() + "/").startsWith(outer.place() + "/");
  }

  private static String mode(AssetLayout layout) {
    return layout
        .table()
        .map(OutputSpec.TableSpec::mode)
        .orElse(WriteMode.REPLACE)
        .name()
        .toLowerCase(Locale.ROOT);
  }
}
