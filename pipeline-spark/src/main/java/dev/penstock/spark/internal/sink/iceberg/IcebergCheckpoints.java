package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.MainHistory;
import dev.penstock.spark.internal.sink.iceberg.table.MarkerProperties;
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
final class IcebergCheckpoints {
  private static final String KEY = "penstock.checkpoint";

  /**
   * The longest checkpoint that a summary holds. It is limited since every commit copies the
   * summaries of all snapshots.
   */
  private static final int LONGEST_IN_SUMMARY = 20_000;

  private IcebergCheckpoints() {}

  /**
   * Reads the checkpoint. It is empty text if the table is new and empty, or was rolled back and is
   * known to hold no increment.
   */
  static Optional<String> read(IcebergTarget target) throws SinkException {
    TableMetadata state = target.current();
    MarkerProperties markerProperties = MarkerProperties.of(target);
    if (markerProperties.markers(List.of(AssetSlot.whole(target.destination().asset()))).isEmpty()
        && hasNoRows(state)) {
      return Optional.of("");
    }
    if (markerProperties.undone().isEmpty()) {
      return Optional.ofNullable(state.properties().get(KEY));
    }
    MainHistory history = new MainHistory(state);
    Optional<Snapshot> latest = history.latestWith(MarkerProperties.VERSION);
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
