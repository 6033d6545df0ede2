package dev.penstock.controlplane.internal.jdbc.explain;

import dev.penstock.runtime.internal.explanation.RetentionDeletion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells when retention deleted a version's rows from a table that keeps snapshots. */
final class SnapshotReleases {
  private final List<Optional<Instant>> times = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();

  /** Adds the table's next snapshot, with the time of its deletion if it has been deleted. */
  SnapshotReleases add(String version, Optional<Instant> deletedAt) {
    positions.putIfAbsent(version, times.size());
    times.add(deletedAt);
    return this;
  }

  /** A version's rows are in each snapshot from its own until its successor's, so all must go. */
  Optional<RetentionDeletion> deletionOf(String version, String successor) {
    Integer from = positions.get(version);
    Integer to = positions.get(successor);
    if (from == null
        || to == null
        || to <= from
        || times.subList(from, to).contains(Optional.empty())) {
      return Optional.empty();
    }
    Stream<Instant> released = times.subList(from, to).stream().flatMap(Optional::stream);
    return Optional.of(new RetentionDeletion(released.max(Instant::compareTo)));
  }
}
