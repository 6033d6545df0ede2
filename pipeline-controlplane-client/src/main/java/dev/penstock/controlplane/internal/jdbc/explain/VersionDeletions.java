package dev.penstock.controlplane.internal.jdbc.explain;

import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.explanation.RetentionDeletion;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which versions retention had deleted at one time. */
final class VersionDeletions {

  private static final String SNAPSHOTS =
      "SELECT version, deleted_at FROM pipeline_snapshot WHERE asset = :asset ORDER BY ordinal";

  /** When each snapshot of a table was released, oldest first, and where each version's is. */
  private record Releases(List<Optional<Instant>> times, Map<String, Integer> positions) {}

  private final StoreTx tx;
  private final Optional<Instant> asOf;
  private final Map<String, Releases> byAsset = new HashMap<>();

  VersionDeletions(StoreTx tx, Optional<Instant> asOf) {
    this.tx = tx;
    this.asOf = asOf;
  }

  /**
   * Reads a row of {@code pipeline_version}.
   *
   * @param successor the version that replaced it, if one is on record
   */
  Optional<RetentionDeletion> of(ResultSet row, Optional<String> successor) throws SQLException {
    Optional<RetentionDeletion> deletion = Optional.empty();
    if (row.getBoolean("versioned")) {
      deletion = ofFiles(row);
    } else if (successor.isPresent()) {
      deletion = ofRows(row, successor.get());
    }
    return deletion.filter(known -> known.showsAsOf(asOf));
  }

  private static Optional<RetentionDeletion> ofFiles(ResultSet row) throws SQLException {
    return Set.of("DEAD", "DELETED").contains(row.getString("files_state"))
        ? Optional.of(new RetentionDeletion(ResultColumns.time(row, "deleted_at")))
        : Optional.empty();
  }

  /** A version's rows are in each snapshot of its table from its own until its successor's. */
  private Optional<RetentionDeletion> ofRows(ResultSet row, String successor) throws SQLException {
    Releases releases = byAsset.computeIfAbsent(row.getString("asset"), this::releases);
    Integer from = releases.positions().get(row.getString("version"));
    Integer to = releases.positions().get(successor);
    if (from == null || to == null || to <= from) {
      return Optional.empty();
    }
    List<Instant> released =
        releases.times().subList(from, to).stream().flatMap(Optional::stream).toList();
    return released.size() < to - from
        ? Optional.empty()
        : Optional.of(new RetentionDeletion(Optional.of(Collections.max(released))));
  }

  private Releases releases(String asset) {
    Releases releases = new Releases(new ArrayList<>(), new HashMap<>());
    tx.query(SNAPSHOTS)
        .bind("asset", asset)
        .map((row, context) -> Map.entry(row.getString("version"), ResultColumns.time(row, "deleted_at")))
        .forEach(
            snapshot -> {
              releases.positions().putIfAbsent(snapshot.getKey(), releases.times().size());
              releases.times().add(snapshot.getValue());
            });
    return releases;
  }
}
