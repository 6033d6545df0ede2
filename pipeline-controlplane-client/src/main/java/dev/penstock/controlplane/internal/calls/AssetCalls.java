package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.Assets;
import dev.penstock.runtime.store.Materialization;
import java.util.List;
import java.util.Optional;

/** The remote form of {@link Assets}, whose lists come in pages. */
public interface AssetCalls extends Assets {
  /** Lists assets by name. */
  ResultPage<Asset> page(Optional<String> cursor, int limit);

  /** See {@link #currentVersions(String, int)}. */
  ResultPage<Materialization> currentVersions(String asset, Optional<String> cursor, int limit);

  /** See {@link #history(String, int)}. */
  ResultPage<Materialization> versions(
      String asset, Optional<Partition> partition, Optional<String> cursor, int limit);

  @Override
  default List<Asset> list() {
    return ResultPage.all(this::page);
  }

  @Override
  default List<Materialization> currentVersions(String asset, int limit) {
    return ResultPage.first(limit, (cursor, size) -> currentVersions(asset, cursor, size));
  }

  @Override
  default List<Materialization> history(String asset, int limit) {
    return ResultPage.first(
        limit, (cursor, size) -> versions(asset, Optional.empty(), cursor, size));
  }

  @Override
  default List<Materialization> history(String asset, Partition partition, int limit) {
    return ResultPage.first(
        limit, (cursor, size) -> versions(asset, Optional.of(partition), cursor, size));
  }
}
