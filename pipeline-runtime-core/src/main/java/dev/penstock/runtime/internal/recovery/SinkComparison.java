package dev.penstock.runtime.internal.recovery;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.Verification;
import dev.penstock.runtime.Verification.Basis;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.PublicationStore.SlotPointer;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.DamagedMarkerException;
import dev.penstock.runtime.spi.sink.FileManifest;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Compares the markers, links and data in a sink with the versions that the store has as current.
 */
final class SinkComparison {
  /** What was found in one slot. */
  record SlotFinding(AssetSlot slot, Optional<String> version, Basis basis, List<String> damage)
      implements Verification.Version {
    SlotFinding {
      damage = damage.stream().map(SafeText::line).toList();
    }

    @Override
    public String asset() {
      return slot.asset();
    }

    @Override
    public Optional<Partition> partition() {
      return slot.partition();
    }
  }

  private final PublicationStore upkeep;
  private final AssetLayout layout;
  private final Sink sink;

  SinkComparison(PublicationStore upkeep, AssetLayout layout, Sink sink) {
    this.upkeep = upkeep;
    this.layout = layout;
    this.sink = sink;
  }

  /**
   * Compares those of the wanted slots that the store has published, or in which the sink shows
   * something.
   *
   * @param pointers those of the whole asset
   * @throws IOException if the location cannot be read, or has nothing of the asset
   */
  List<SlotFinding> compare(
      Map<AssetSlot, PublicationStore.SlotPointer> pointers, Predicate<AssetSlot> wanted)
      throws IOException {
    Set<AssetSlot> slots = new TreeSet<>(pointers.keySet());
    sink.markedPartitions(layout).forEach(name -> layout.slot(name).ifPresent(slots::add));
    Map<AssetSlot, List<String>> faults = new HashMap<>();
    Map<AssetSlot, Sink.Marker> markers = markers(List.copyOf(slots), faults);
    if (markers.isEmpty() && faults.isEmpty()) {
      requireAnyVersion(pointers);
    }
    for (AssetSlot slot : slots) {
      if (wanted.test(slot) && !faults.containsKey(slot)) {
        markerFault(slot, markers.get(slot), pointers.get(slot))
            .ifPresent(fault -> add(faults, slot, fault));
      }
    }
    if (sink instanceof VersionedSink folders) {
      Map<AssetSlot, String> versions = new HashMap<>();
      pointers.forEach((slot, pointer) -> versions.put(slot, pointer.marker().version()));
      // A link whose name is no partition's counts as a fault of the whole asset.
      folders
          .findLinkFaults(layout, versions)
          .forEach(
              (name, fault) ->
                  add(faults, layout.slot(name).orElse(AssetSlot.whole(layout.asset())), fault));
    }
    slots.addAll(faults.keySet());
    List<SlotFinding> findings = new ArrayList<>();
    for (AssetSlot slot : slots.stream().filter(wanted).toList()) {
      PublicationStore.SlotPointer pointer = pointers.get(slot);
      List<String> found = faults.getOrDefault(slot, List.of());
      if (pointer != null) {
        findings.add(withData(slot, pointer.marker().version(), found));
      } else if (!found.isEmpty()) {
        findings.add(new SlotFinding(slot, Optional.empty(), Basis.MARKER, found));
      }
    }
    return findings;
  }

  private Map<AssetSlot, Sink.Marker> markers(
      List<AssetSlot> slots, Map<AssetSlot, List<String>> faults) throws IOException {
    try {
      return slots.isEmpty() ? Map.of() : sink.markers(layout, slots);
    } catch (DamagedMarkerException e) {
      // One bad marker must not hide the others, so they are read one by one.
      Map<AssetSlot, Sink.Marker> markers = new HashMap<>();
      for (AssetSlot slot : slots) {
        try {
          markers.putAll(sink.markers(layout, List.of(slot)));
        } catch (DamagedMarkerException damaged) {
          add(faults, slot, String.valueOf(damaged.getMessage()));
        }
      }
      return markers;
    }
  }

  /**
   * Fails if the location has nothing of the asset, which suggests a disk that is not mounted or
   * the wrong database, and not damage.
   */
  private void requireAnyVersion(Map<AssetSlot, PublicationStore.SlotPointer> pointers)
      throws IOException {
    for (PublicationStore.SlotPointer pointer : pointers.values()) {
      if (sink instanceof VersionedSink folders
          && folders.hasVersion(layout, pointer.slot(), pointer.marker().version())) {
        return;
      }
    }
    if (!pointers.isEmpty()) {
      throw new IOException(
          "%s has nothing of what the store published there. %s or, if the data is lost, build it again with --reprocess"
              .formatted(
                  layout.place(), layout.isInPlace() ? "Check the connection" : "Mount its disk"));
    }
  }

  private Optional<String> markerFault(
      AssetSlot slot, Sink.@Nullable Marker marker, @Nullable SlotPointer pointer) {
    if (marker != null && pointer != null && marker.isSameDecision(pointer.marker())) {
      return Optional.empty();
    }
    if (marker != null && !StoreRetry.briefly(() -> upkeep.knows(slot, marker))) {
      return Optional.of(
          "its marker names version " + marker.version() + ", which this store did not publish");
    }
    if (pointer == null) {
      return Optional.empty();
    }
    if (pointer.dirty()) {
      return Optional.of("readers are not yet shown the current version; run 'pipeline recover'");
    }
    if (marker == null) {
      return Optional.of("its marker is missing");
    }
    // A table's marker is rightly ahead after a void publication, and until the store has confirmed
    // an applied one.
    return layout.isInPlace() && marker.generation() > pointer.marker().generation()
        ? Optional.empty()
        : Optional.of(
            "its marker names version " + marker.version() + ", which is not the current one");
  }

  private SlotFinding withData(AssetSlot slot, String version, List<String> faults)
      throws IOException {
    if (layout.isInPlace() && !layout.keepsSnapshots()) {
      return new SlotFinding(slot, Optional.of(version), Basis.MARKER, faults);
    }
    List<String> damage = new ArrayList<>(faults);
    Optional<Sink.Sealed> sealed = StoreRetry.briefly(() -> upkeep.sealed(slot, version));
    // Only Penstock's own sinks have versions of format 1, which lack a manifest.
    boolean hasManifest =
        layout.customSink().isPresent()
            || sealed.map(each -> FileManifest.isDigest(each.fingerprint())).orElse(true);
    try {
      damage.addAll(
          sealed.isPresent()
              ? sink.findDamage(layout, sealed.get())
              : List.of("the store has no record of its seal"));
    } catch (NoSuchFileException e) {
      // Retention may delete a version that was replaced while it was being read.
      damage.add(IoErrors.describe(e));
    }
    Basis basis =
        layout.keepsSnapshots() ? Basis.SNAPSHOT : hasManifest ? Basis.MANIFEST : Basis.SIZES;
    return new SlotFinding(slot, Optional.of(version), basis, damage);
  }

  private static void add(Map<AssetSlot, List<String>> faults, AssetSlot slot, String fault) {
    faults.computeIfAbsent(slot, unused -> new ArrayList<>()).add(fault);
  }
}
