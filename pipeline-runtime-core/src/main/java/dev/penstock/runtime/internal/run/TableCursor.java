package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.sink.InPlaceSink;
import dev.penstock.runtime.internal.sink.Sink;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Has the store take a table's word for its cursor, which was committed there with the rows. */
final class TableCursor {
  private TableCursor() {}

  /**
   * Does nothing for an output that is no increment, or that the store has never published there.
   *
   * @param rebuilding whether a table that holds no increment is to be filled from the start
   */
  static void align(Upkeep upkeep, Ports ports, Layout layout, boolean rebuilding)
      throws IOException {
    if (!layout.isIncremental()
        || Patience.briefly(() -> upkeep.layout(layout.asset()))
            .filter(known -> known.place().equals(layout.place()))
            .isEmpty()) {
      return;
    }
    InPlaceSink sink = (InPlaceSink) ports.sink(layout);
    Optional<String> known = Patience.briefly(() -> upkeep.checkpoint(layout.asset()));
    Optional<String> found = sink.checkpoint(layout);
    if (found.isPresent() && found.equals(known)) {
      return;
    }
    Slot slot = Slot.whole(layout.asset());
    // An Iceberg table that was rolled back to before its first increment keeps its marker.
    boolean undone = found.filter(String::isEmpty).isPresent();
    Optional<Sink.Marker> marker =
        undone
            ? Optional.empty()
            : Optional.ofNullable(sink.markers(layout, List.of(slot)).get(slot));
    // Rows with no marker may be any of the increments, so starting afresh could double them.
    if (marker.isPresent() || (rebuilding && undone)) {
      boolean unused =
          Patience.briefly(
              () ->
                  upkeep.align(
                      layout.asset(),
                      new Upkeep.TableProgress(known, found.filter(text -> !undone), marker)));
    }
  }
}
