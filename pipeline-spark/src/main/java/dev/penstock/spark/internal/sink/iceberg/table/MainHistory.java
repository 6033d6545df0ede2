package dev.penstock.spark.internal.sink.iceberg.table;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/** The snapshots that main descends from, as far back as expiry has left them. */
public final class MainHistory {
  /** Main's snapshots, with the newest first. */
  private final List<Snapshot> ancestors;

  private final Set<Long> positions = new HashSet<>();
  private final long knownFrom;

  public MainHistory(TableMetadata state) {
    Snapshot main = state.currentSnapshot();
    ancestors =
        main == null
            ? List.of()
            : StreamSupport.stream(
                    SnapshotUtil.ancestorsOf(main.snapshotId(), state::snapshot).spliterator(),
                    false)
                .toList();
    ancestors.forEach(snapshot -> positions.add(position(snapshot)));
    knownFrom =
        main == null ? Long.MIN_VALUE : knownFrom(state, ancestors.get(ancestors.size() - 1));
  }

  /**
   * A number that orders snapshots. Those of format version 1 have only a time, and precede all
   * others.
   */
  public static long position(Snapshot snapshot) {
    return snapshot.sequenceNumber() > 0
        ? snapshot.sequenceNumber()
        : Long.MIN_VALUE + snapshot.timestampMillis();
  }

  boolean has(long position) {
    return positions.contains(position);
  }

  /** Whether main is known not to descend from the snapshot at a position. */
  public boolean lacks(long position) {
    return position >= knownFrom && !has(position);
  }

  /** Whether no ancestor has expired. */
  public boolean isComplete() {
    return knownFrom == Long.MIN_VALUE;
  }

  /** The newest ancestor whose summary has this key. */
  public Optional<Snapshot> latestWith(String key) {
    return ancestors.stream()
        .filter(snapshot -> snapshot.summary() != null && snapshot.summary().containsKey(key))
        .findFirst();
  }

  private static long knownFrom(TableMetadata state, Snapshot oldest) {
    Long expired = oldest.parentId();
    if (expired == null) {
      return startsEmpty(oldest) ? Long.MIN_VALUE : position(oldest);
    }
    // The expired parent came before each of its children, also those that main has left behind.
    return state.snapshots().stream()
        .filter(snapshot -> expired.equals(snapshot.parentId()))
        .mapToLong(MainHistory::position)
        .min()
        .orElseThrow();
  }

  /**
   * Whether the snapshot was the table's first. A missing parent does not prove that, since some
   * libraries erase a parent's id when it expires.
   */
  private static boolean startsEmpty(Snapshot snapshot) {
    Map<String, String> summary = snapshot.summary();
    return summary != null
        && !summary.containsKey(SnapshotSummary.DELETED_FILES_PROP)
        && summary
            .getOrDefault(SnapshotSummary.ADDED_FILES_PROP, "0")
            .equals(summary.get(SnapshotSummary.TOTAL_DATA_FILES_PROP));
  }
}
