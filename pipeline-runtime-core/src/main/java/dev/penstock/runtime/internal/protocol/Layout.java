package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.DatasetName;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.Timeline;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.spec.OutputSpec;
import java.util.Optional;

/**
 * Where an asset lives and how it is cut. Its first publication fixes this.
 *
 * @param location a folder, or a table's name
 */
public record Layout(
    String asset,
    String sink,
    String location,
    Optional<OutputSpec.Table> table,
    Optional<String> partitionKey,
    Timeline timeline,
    DatasetName dataset,
    Optional<String> registerTable) {

  /** Whether a publication changes what readers have, so that no old version is kept. */
  public boolean isInPlace() {
    return table.isPresent();
  }

  /** Whether each publication builds on the one before. */
  public boolean isIncremental() {
    return table.filter(OutputSpec.Table::isIncremental).isPresent();
  }

  /** The place, for messages and for telling it from another. */
  public String place() {
    return location + table.map(known -> " on the connection " + known.connection()).orElse("");
  }

  /** Why a slot stops when its sink shows a publication that the store does not know. */
  public String strangeMarker(Slot slot, Sink.Marker marker) {
    return "Cannot use %s: %s shows version %s, which this store did not publish. Either another store writes there, or this one was restored from an older backup. Nothing was deleted. Use the store that published it, or remove this one marker and reprocess."
        .formatted(slot, place(), marker.version());
  }
}
