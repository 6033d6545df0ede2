package dev.penstock.controlplane.internal.jdbc.asset;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.lineage.AssetUsage;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.Query;

/** The names by which other producers may know our assets. They are indexed as they are stored. */
public final class AssetNameIndex {
  private static final String OURS = DatasetName.OURS + "/";

  /** An input's row stays when its definition has gone out of use, so these are only candidates. */
  private static final String NAMED =
      """
      SELECT asset FROM pipeline_name WHERE name IN (%1$s)
      UNION SELECT asset FROM pipeline_input WHERE name IN (%1$s)
      """;

  private final StoreTx tx;
  private final AssetUsage uses;
  private final Map<String, Set<String>> names = new HashMap<>();
  private final Map<String, Set<String>> assets = new HashMap<>();

  public AssetNameIndex(StoreTx tx, AssetUsage uses) {
    this.tx = tx;
    this.uses = uses;
  }

  /**
   * For an asset whose row has just been written.
   *
   * @param reportedAt where its latest version is, if no sink has placed it
   */
  static void index(StoreTx tx, AssetLayout layout, Optional<String> reportedAt) {
    tx.update("DELETE FROM pipeline_name WHERE asset = :asset")
        .bind("asset", layout.asset())
        .execute();
    for (String name : namesOf(layout, reportedAt)) {
      tx.update(
              "INSERT INTO pipeline_name (asset, name) VALUES (:asset, :name) ON CONFLICT DO NOTHING")
          .bind("asset", layout.asset())
          .bind("name", name)
          .execute();
    }
  }

  public static Optional<String> nameOf(InputSpec input) {
    return input
        .external()
        .filter(location -> !EnvReferences.occurIn(location))
        .flatMap(AssetNameIndex::nameOf);
  }

  public boolean isProduced(String asset) {
    return uses.producer(asset).isPresent();
  }

  public Set<String> namesOf(String asset) {
    return names.computeIfAbsent(asset, this::findNames);
  }

  /** Those at that name, or else at the nearest folder above it that is the place of any. */
  public Set<String> assetsAt(String name) {
    return assets.computeIfAbsent(name, this::findAssets);
  }

  private Set<String> findNames(String asset) {
    Set<String> found = new TreeSet<>();
    uses.asset(asset).ifPresent(row -> found.addAll(namesOf(row.layout(), row.reportedAt())));
    uses.readers(asset).stream()
        .flatMap(reader -> reader.inputs().stream())
        .filter(input -> input.asset().equals(asset))
        .forEach(input -> nameOf(input).ifPresent(found::add));
    if (uses.asset(asset).isPresent() || !uses.readers(asset).isEmpty()) {
      found.add(OURS + asset);
    }
    return found;
  }

  private Set<String> findAssets(String name) {
    List<String> above = new ArrayList<>();
    for (int end = name.length(); end > 0; end = name.lastIndexOf('/', end - 1)) {
      above.add(name.substring(0, end));
    }
    Query query =
        tx.query(
            NAMED.formatted(
                IntStream.range(0, above.size()).mapToObj(i -> ":n" + i).collect(joining(","))));
    IntStream.range(0, above.size()).forEach(i -> query.bind("n" + i, above.get(i)));
    Set<String> candidates = new TreeSet<>(query.mapTo(String.class).list());
    if (name.startsWith(OURS)) {
      candidates.add(name.substring(OURS.length()).split("/", 2)[0]);
    }
    return above.stream()
        .<Set<String>>map(
            place ->
                candidates.stream()
                    .filter(asset -> namesOf(asset).contains(place))
                    .collect(toCollection(TreeSet::new)))
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(Set.of());
  }

  private static List<String> namesOf(AssetLayout layout, Optional<String> reportedAt) {
    return Stream.of(
            Optional.of(nameOf(layout.dataset())),
            layout.registerTable().flatMap(AssetNameIndex::nameOf),
            reportedAt.flatMap(AssetNameIndex::nameOf))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<String> nameOf(String location) {
    DatasetName dataset = DatasetName.ofLocation(location);
    return dataset.namespace().equals(DatasetName.OURS)
        ? DatasetNameSpelling.table(location)
        : Optional.of(nameOf(dataset));
  }

  private static String nameOf(DatasetName dataset) {
    return DatasetNameSpelling.dataset(dataset).replaceFirst("/$", "");
  }
}
