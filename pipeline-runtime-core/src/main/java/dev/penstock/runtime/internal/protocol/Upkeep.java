package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.spi.Sink;
import dev.penstock.runtime.store.Attempt;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What keeps sinks in step with the store, and clears up after workers that died. */
public interface Upkeep {
  /** Ends every attempt whose lease has run out, and returns their runs. */
  List<StoredRun> endExpiredAttempts();

  /** The layout of every asset that a pipeline produces. */
  List<Layout> layouts();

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
  Map<String, Attempt.Outcome> outcomes(Set<String> attemptIds);

  /** Gives up the asset's versions that nothing needs any more, and lists all not yet deleted. */
  List<Dead> retire(String asset);

  /** Records that a dead version's files are gone; false if that was known. */
  boolean deleted(Dead version);

  /** A slot's current version; it is {@code dirty} until the sink is known to show it. */
  record Pointer(Sink.Marker marker, boolean dirty) {}

  /** A version that no run can pin any more. */
  record Dead(Slot slot, String version) {}
}
