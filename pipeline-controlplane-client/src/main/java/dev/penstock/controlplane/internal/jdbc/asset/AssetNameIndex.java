package dev.penstock.controlplane.internal.jdbc.asset;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Indexes our assets by the dataset names that other producers may report them under. */
public final class AssetNameIndex {
  private static final String ADD =
      "INSERT INTO pipeline_name (asset, name) VALUES (:asset, :name) ON CONFLICT DO NOTHING";
  private static final String NAMED =
      """
      SELECT asset FROM pipeline_name WHERE name IN (<names>)
      UNION SELECT asset FROM pipeline_input WHERE name IN (<names>)
      """;

  private AssetNameIndex() {}

  /**
   * Replaces the names of an asset whose row has just been written.
   *
   * @param reportedAt where its latest version is, if no sink has placed it
   */
  static void index(StoreTx tx, AssetLayout layout, Optional<String> reportedAt) {
    tx.update("DELETE FROM pipeline_name WHERE asset = :asset")
        .bind("asset", layout.asset())
        .execute();
    for (String name : namesOf(layout, reportedAt)) {
      tx.update(ADD).bind("asset", layout.asset()).bind("name", name).execute();
    }
  }

  /** The assets that may have one of the names. A definition's rows stay when it is out of use. */
  public static List<String> candidates(StoreTx tx, List<String> names) {
    return tx.query(NAMED).bindList("names", names).mapTo(String.class).list();
  }

  /** The names that workers have found for an external topic. */
  public static List<String> topicNames(StoreTx tx, String asset, String digest) {
    return tx.query(
            "SELECT name FROM pipeline_input WHERE asset = :asset AND digest = :digest AND name IS NOT NULL")
        .bind("asset", asset)
        .bind("digest", digest)
        .mapTo(String.class)
        .list();
  }

  public static Optional<String> nameOf(InputSpec input) {
    return input
        .external()
        .filter(location -> input.topic().isEmpty() && !EnvReferences.occurIn(location))
        .flatMap(AssetNameIndex::nameOf);
  }

  public static List<String> namesOf(AssetLayout layout, Optional<String> reportedAt) {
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
