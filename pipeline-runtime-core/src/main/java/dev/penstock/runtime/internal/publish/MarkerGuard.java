package dev.penstock.runtime.internal.publish;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the slots where a sink and the store disagree. Nothing may write or read such a slot. */
public final class MarkerGuard {
  private final PublicationStore upkeep;
  private final WorkerPlugins plugins;

  public MarkerGuard(PublicationStore upkeep, WorkerPlugins plugins) {
    this.upkeep = upkeep;
    this.plugins = plugins;
  }

  /**
   * Says why one of the slots must not be used. It is empty if the sink shows what the store
   * published in each, or if the store knows that the sink is still behind.
   *
   * @param rebuilding whether the caller means to replace what the sink may have lost
   */
  public Optional<String> objection(AssetLayout layout, List<AssetSlot> slots, boolean rebuilding)
      throws IOException {
    return objection(layout, slots, rebuilding, true);
  }

  /**
   * As above. If {@code placed} is false, the store has published nothing of the asset, and is not
   * asked.
   */
  Optional<String> objection(
      AssetLayout layout, List<AssetSlot> slots, boolean rebuilding, boolean placed)
      throws IOException {
    Optional<Sink> sink = plugins.findSink(layout);
    if (sink.isEmpty() || slots.isEmpty()) {
      return Optional.empty();
    }
    // The pointers are read first, so that a publication between the two reads only puts a marker
    // ahead.
    List<Optional<PublicationStore.SlotPointer>> pointers =
        slots.stream()
            .map(
                slot ->
                    placed
                        ? StoreRetry.briefly(() -> upkeep.pointer(slot))
                        : Optional.<PublicationStore.SlotPointer>empty())
            .toList();
    Map<AssetSlot, Sink.Marker> markers = sink.get().markers(layout, slots);
    for (int i = 0; i < slots.size(); i++) {
      AssetSlot slot = slots.get(i);
      Optional<PublicationStore.SlotPointer> pointer = pointers.get(i);
      Optional<Sink.Marker> marker = Optional.ofNullable(markers.get(slot));
      if (marker.isPresent()
          && pointer
              .map(PublicationStore.SlotPointer::marker)
              .filter(marker.get()::isSameDecision)
              .isEmpty()
          && !StoreRetry.briefly(() -> upkeep.knows(slot, marker.get()))) {
        return Optional.of(layout.strangeMarker(slot, marker.get()));
      }
      long shown = marker.map(Sink.Marker::generation).orElse(0L);
      if (!rebuilding
          && pointer.filter(p -> !p.dirty() && p.marker().generation() > shown).isPresent()) {
        return Optional.of(lostData(layout, slot));
      }
    }
    return Optional.empty();
  }

  /**
   * Says which of these slots have lost their latest publication to a rollback of the table, if any
   * have.
   */
  public Optional<String> rolledBack(AssetLayout layout, Predicate<AssetSlot> which)
      throws IOException {
    Optional<SnapshotSink> sink = plugins.findSnapshots(layout);
    List<AssetSlot> undone =
        sink.isEmpty()
            ? List.of()
            : sink.get().rolledBackSlots(layout).stream().filter(which).sorted().toList();
    if (undone.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "Cannot use %s: the main branch of %s was rolled back to before the latest publication of %s. Roll it forward again, or %s."
            .formatted(
                layout.asset(),
                layout.place(),
                AssetSlot.range(undone),
                layout.isIncremental()
                    ? "add --reprocess, which goes on from the cursor that it has now; a job that selects its rows by date needs that for each undone date"
                    : "build that again with --reprocess"));
  }

  /** As {@link #objection}, for the pins of one input, which must also be there to read. */
  Optional<String> objectionToInput(String asset, List<PinnedInput> pins) throws IOException {
    Optional<AssetLayout> layout =
        StoreRetry.briefly(() -> upkeep.layout(asset)).filter(it -> !it.isStreamed());
    Optional<VersionedSink> sink = layout.filter(plugins::reaches).flatMap(plugins::findVersioned);
    // A table with snapshots is checked too: if it was made anew, it would silently give no rows
    // for the partitions that it has lost.
    if (sink.isEmpty()
        && layout.filter(AssetLayout::keepsSnapshots).filter(plugins::reaches).isEmpty()) {
      return Optional.empty();
    }
    // Before a sink took the asset over, its job may have reported partitions elsewhere.
    List<PinnedInput> kept =
        pins.stream().filter(pin -> pin.storageRef().startsWith(layout.get().location())).toList();
    Optional<String> objection =
        objection(layout.get(), kept.stream().map(PinnedInput::slot).toList(), false);
    for (PinnedInput pin : kept) {
      if (objection.isEmpty()
          && sink.isPresent()
          && !sink.get().hasVersion(layout.get(), pin.slot(), pin.version().orElseThrow())) {
        return Optional.of(lostData(layout.get(), pin.slot()));
      }
    }
    Set<AssetSlot> pinned = kept.stream().map(PinnedInput::slot).collect(toSet());
    return objection.isPresent() ? objection : rolledBack(layout.get(), pinned::contains);
  }

  static String lostData(AssetLayout layout, AssetSlot slot) {
    return "Cannot use %s: %s lacks what the store published there. %s or, %s."
        .formatted(
            slot,
            layout.place(),
            layout.keepsSnapshots()
                ? "Check the catalog"
                : layout.isInPlace() ? "Check the connection" : "Mount its disk",
            layout.isIncremental()
                ? "if the table was restored or made anew, add --reprocess to 'pipeline run'. That goes on from the cursor in its marker, or from the start if it is empty. With rows and no marker it keeps the store's cursor, and brings back no lost row"
                : layout.isInPlace()
                    ? "if the data is lost, build it again with --reprocess"
                    : "if the data is lost, see that the folder exists and build it again with --reprocess");
  }
}
