package dev.penstock.spark.internal.iceberg;

import dev.penstock.runtime.internal.model.asset.AssetSlot;
import dev.penstock.runtime.internal.sink.SinkException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;

/**
 * Keeps an increment's checkpoint with its rows: in a property, which outlives snapshot expiry, and
 * in the snapshot's summary, which follows a rollback.
 */
final class Checkpoints {
  private static final String KEY = "penstock.checkpoint";

  /** Every commit copies the summaries of all snapshots. */
  private static final int LONGEST_IN_SUMMARY = 20_000;

  private Checkpoints() {}

  /**
   * The empty text if the table is new and empty, or was rolled back and is known to hold no
   * increment.
   */
  static Optional<String> read(Target target) throws SinkException {
    TableMetadata state = target.current();
    MarkerBook book = MarkerBook.of(target);
    if (book.markers(List.of(AssetSlot.whole(target.layout().asset()))).isEmpty() && hasNoRows(state)) {
      return Optional.of("");
    }
    if (book.undone().isEmpty()) {
      return Optional.ofNullable(state.properties().get(KEY));
    }
    MainHistory history = new MainHistory(state);
    Optional<Snapshot> latest = history.latestWith(MarkerBook.VERSION);
    boolean startsAfresh = (latest.isEmpty() && history.isComplete()) || hasNoRows(state);
    return latest
        .map(snapshot -> snapshot.summary().get(KEY))
        .or(() -> startsAfresh ? Optional.of("") : Optional.empty());
  }

  static void addToSummary(SnapshotUpdate<?> update, Optional<String> checkpoint) {
    checkpoint
        .filter(text -> text.length() <= LONGEST_IN_SUMMARY)
        .ifPresent(text -> update.set(KEY, text));
  }

  static void setProperty(TableMetadata.Builder next, Optional<String> checkpoint) {
    checkpoint.ifPresentOrElse(
        text -> next.setProperties(Map.of(KEY, text)), () -> next.removeProperties(Set.of(KEY)));
  }

  private static boolean hasNoRows(TableMetadata state) {
    Snapshot main = state.currentSnapshot();
    return main == null
        || (main.summary() != null
            && "0".equals(main.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP)));
  }
}
