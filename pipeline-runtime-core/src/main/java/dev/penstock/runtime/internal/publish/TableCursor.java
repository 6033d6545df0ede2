package dev.penstock.runtime.internal.publish;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.IncrementalSink;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes the store's copy of a cursor agree with the table's, which was committed together with the
 * rows.
 */
public final class TableCursor {
  /** The part of a checkpoint that holds the job's state. */
  record JobCursor(Map<String, String> state) {}

  private TableCursor() {}

  /**
   * Brings the store's cursor into line with the table's. It does nothing for an output that is no
   * increment, or that the store has never published there.
   *
   * @param rebuilding whether a table that holds no increment is to be filled from the start
   * @throws PipelineException if the table was rolled back to a cursor that cannot be known
   */
  public static void align(
      PublicationStore upkeep, WorkerPlugins plugins, AssetLayout layout, boolean rebuilding)
      throws IOException {
    if (!layout.isIncremental()
        || layout.isStreamed()
        || StoreRetry.briefly(() -> upkeep.layout(layout.asset()))
            .filter(known -> known.place().equals(layout.place()))
            .isEmpty()) {
      return;
    }
    IncrementalSink sink = plugins.incrementalSink(layout);
    Optional<String> known = StoreRetry.briefly(() -> upkeep.checkpoint(layout.asset()));
    Optional<String> found = sink.checkpoint(layout);
    if (found.isPresent() && found.equals(known)) {
      return;
    }
    boolean rolledBack =
        sink instanceof SnapshotSink snapshots && !snapshots.rolledBackSlots(layout).isEmpty();
    AssetSlot slot = AssetSlot.whole(layout.asset());
    // An Iceberg table that was rolled back to before its first increment keeps its marker.
    boolean holdsNoIncrement = found.filter(String::isEmpty).isPresent();
    Optional<Sink.Marker> marker =
        holdsNoIncrement
            ? Optional.empty()
            : Optional.ofNullable(sink.markers(layout, List.of(slot)).get(slot));
    // Rows with no marker may be any of the increments, so starting afresh could double them.
    if (marker.isPresent() || (holdsNoIncrement && (rebuilding || rolledBack))) {
      boolean unused =
          StoreRetry.briefly(
              () ->
                  upkeep.align(
                      layout.asset(),
                      new PublicationStore.TableProgress(
                          known, found.filter(text -> !holdsNoIncrement), marker)));
    }
    // An append needs its checkpoint even without a cursor: it says which intervals the table has.
    if (rolledBack && found.isEmpty() && (layout.isAppend() || hasCursor(upkeep, layout))) {
      throw PipelineException.invalid(
          "Cannot go on with %s: the main branch of %s was rolled back, and no snapshot says how far the rows that it has now go, so rows could be lost. Roll it forward again; or delete all its rows and load it from the start with --reprocess, date by date if its job keeps no cursor."
              .formatted(layout.asset(), layout.place()));
    }
  }

  private static boolean hasCursor(PublicationStore upkeep, AssetLayout layout) {
    return StoreRetry.briefly(() -> upkeep.checkpoint(layout.asset()))
        .filter(checkpoint -> !JsonCodec.read(checkpoint, JobCursor.class).state().isEmpty())
        .isPresent();
  }
}
