package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.Fault;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.internal.sink.Sink;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What keeps sinks in step with the store, and clears up after workers that died. */
public interface Upkeep {
  /** Ends every attempt whose lease has run out, and returns their runs. */
  List<StoredRun> endExpiredAttempts();

  /** The ids of the runs that are PUBLISHING. */
  List<String> publishing();

  /** What a run has to apply; empty unless it is PUBLISHING. */
  Optional<Pending> pending(String runId);

  /** Records that the sink holds a pending publication, and advances the pipeline's state. */
  StoredRun confirm(String runId);

  /** Records that the sink has marked a pending publication void. */
  StoredRun abandon(String runId, Fault cause);

  /** The layout of every asset that a pipeline produces. */
  List<Layout> layouts();

  /** Those of {@link #layouts} that have {@link #dirtySlots}. */
  List<Layout> dirtyLayouts();

  /** The asset's slots whose sink may not show the current version. */
  List<Slot> dirtySlots(String asset);

  /** What the sink should show for a slot; empty if it has published nothing there. */
  Optional<Pointer> pointer(Slot slot);

  /** The layout of an asset that a sink has published. */
  Optional<Layout> layout(String asset);

  /** Whether this store made the publication that a marker names. */
  boolean knows(Slot slot, Sink.Marker marker);

  /** Records that the sink shows this generation; false if the slot has moved on since. */
  boolean shown(Slot slot, long generation);

  /** How those of the attempts that this store knows stand, by their id. */
  Map<String, Standing> standings(Set<String> attemptIds);

  /** Gives up the asset's versions that nothing needs any more, and lists all not yet deleted. */
  List<Dead> retire(String asset);

  /** Records that a dead version's files are gone; false if that was known. */
  boolean deleted(Dead version);

  /** The versions of a table whose snapshots neither retention nor any run needs, now or later. */
  Set<String> unneededSnapshots(String asset);

  /**
   * Where an asset is, even if this store has yet to publish it.
   *
   * @throws PipelineException if that is not known, or the partition cannot be one of the asset's
   */
  Layout adoptable(String asset, Optional<Partition> partition);

  /** The last generation of each of an asset's slots that has had any, by its partition's name. */
  Map<String, Long> generations(String asset);

  /** Records what a sink shows, and returns the markers that it is to get. */
  List<Takeover.Stamp> adopt(Takeover takeover);

  /** Audits that a sink's side refused an adoption; false if that was just recorded. */
  boolean adoptionRefused(String asset, String why);

  /** What an attempt's output is still needed for. */
  enum Standing {
    /** The attempt is running. */
    LIVE,
    /** It is blocked, or waits to be applied. */
    HELD,
    /** Its publication has ended, one way or another. */
    DONE,
    /** It never got to the gate, and never will. */
    DEAD
  }

  /** A slot's current version; it is {@code dirty} until the sink is known to show it. */
  record Pointer(Sink.Marker marker, boolean dirty) {}

  /** A version that no run can pin any more. */
  record Dead(Slot slot, String version) {}
}
