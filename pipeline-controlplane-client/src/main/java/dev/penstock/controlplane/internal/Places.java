package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.internal.model.DatasetName;
import dev.penstock.runtime.internal.model.References;
import dev.penstock.runtime.internal.spec.InputSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The names by which other producers may know our assets. They are worked out at the first use. */
final class Places {
  /** What was recorded from outside, or written by its job, is where its latest version says. */
  private static final String REPORTED =
      """
      SELECT v.asset, v.partition_name, v.storage_ref FROM pipeline_version v WHERE v.id IN (
        SELECT (SELECT id FROM pipeline_version l WHERE l.asset = a.asset AND l.published_at IS NOT NULL
                ORDER BY l.published_at DESC LIMIT 1)
        FROM pipeline_asset a WHERE NOT a.location_fixed)
      """;

  private final Tx tx;
  private final Map<String, AssetRow> stored = new HashMap<>();
  private final Set<InputSpec> inputs = new HashSet<>();
  private final Map<String, Set<String>> names = new HashMap<>();
  private final Map<String, Set<String>> assets = new HashMap<>();

  Places(Tx tx) {
    this.tx = tx;
  }

  void add(AssetRow asset) {
    stored.put(asset.name(), asset);
  }

  void add(InputSpec input) {
    inputs.add(input);
  }

  boolean isProduced(String asset) {
    return Optional.ofNullable(stored.get(asset)).flatMap(AssetRow::producer).isPresent();
  }

  Set<String> namesOf(String asset) {
    survey();
    return names.getOrDefault(asset, Set.of());
  }

  /** Those at that name, or else at the nearest folder above it that is the place of any. */
  Set<String> assetsAt(String name) {
    survey();
    for (int end = name.length(); end > 0; end = name.lastIndexOf('/', end - 1)) {
      Set<String> found = assets.get(name.substring(0, end));
      if (found != null) {
        return found;
      }
    }
    return Set.of();
  }

  private void survey() {
    if (!names.isEmpty()) {
      return;
    }
    for (AssetRow asset : stored.values()) {
      place(asset.name(), new DatasetName(DatasetName.OURS, asset.name()));
      place(asset.name(), asset.layout().dataset());
      asset.layout().registerTable().ifPresent(table -> locate(asset.name(), table, ""));
    }
    for (InputSpec input : inputs) {
      place(input.asset(), new DatasetName(DatasetName.OURS, input.asset()));
      input
          .external()
          .filter(location -> !References.occurIn(location))
          .ifPresent(location -> locate(input.asset(), location, ""));
    }
    tx.query(REPORTED)
        .map(row -> Map.entry(Slots.read(row), row.getString("storage_ref")))
        .filter(version -> stored.containsKey(version.getKey().asset()))
        .forEach(
            version ->
                locate(
                    version.getKey().asset(),
                    version.getValue(),
                    version.getKey().partitionName()));
  }

  private void locate(String asset, String location, String partition) {
    DatasetName dataset = DatasetName.ofLocation(location).without(partition);
    if (dataset.namespace().equals(DatasetName.OURS)) {
      ForeignNames.table(location).ifPresent(table -> name(asset, table));
    } else {
      place(asset, dataset);
    }
  }

  private void place(String asset, DatasetName dataset) {
    name(asset, ForeignNames.dataset(dataset).replaceFirst("/$", ""));
  }

  private void name(String asset, String name) {
    names.computeIfAbsent(asset, unused -> new TreeSet<>()).add(name);
    assets.computeIfAbsent(name, unused -> new TreeSet<>()).add(asset);
  }
}
