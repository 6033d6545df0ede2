package dev.penstock.runtime.definition;

import java.time.Duration;

/** An input of a definition built in Java. Immutable: each method returns a changed copy. */
public final class Input {
  private final DefinitionKeys keys;

  private Input(DefinitionKeys keys) {
    this.keys = keys;
  }

  /** Reads the partitions of the run's interval, or the whole asset if it has none. */
  public static Input of(String asset) {
    return new Input(DefinitionKeys.forAsset(asset));
  }

  /** Reads every published partition. */
  public Input snapshot() {
    return new Input(keys.with("mode", "read_snapshot"));
  }

  /** Reads the last {@code count} partitions, counted back from the end of the run's interval. */
  public Input lastPartitions(int count) {
    return new Input(keys.with("partitions", "last", count));
  }

  /** By default {@link OnMissing#WAIT}. */
  public Input onMissing(OnMissing onMissing) {
    return new Input(keys.with("partitions", "missing", onMissing));
  }

  /** Waits unless some partition of the asset was published within this time. */
  public Input freshnessRequired(Duration within) {
    return new Input(keys.with("freshness_required", within));
  }

  /** Files that no pipeline here produces. They are recorded, but neither pinned nor waited for. */
  public Input externalLocation(String location) {
    return new Input(keys.with("external", true).with("location", location));
  }

  /** As {@link #externalLocation}, for a table. */
  public Input externalTable(String table) {
    return new Input(keys.with("external", true).with("table", table));
  }

  DefinitionKeys keys() {
    return keys;
  }
}
