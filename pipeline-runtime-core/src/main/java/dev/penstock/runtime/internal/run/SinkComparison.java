package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.Verification;
import dev.penstock.runtime.Verification.Basis;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.protocol.Upkeep.Pointer;
import dev.penstock.runtime.internal.sink.DamagedMarkerException;
import dev.penstock.runtime.internal.sink.FileManifest;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.sink.VersionedSink;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.Plain;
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
  record Finding(Slot slot, Optional<String> version, Basis basis, List<String> damage)
      implements Verification.Version {
    Finding {
      damage = damage.stream().map(Plain::line).toList();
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

  private final Upkeep upkeep;
  private final Layout layout;
  private final Sink sink;

  SinkComparison(Upkeep upkeep, Layout layout, Sink sink) {
    this.upkeep = upkeep;
    this.layout = layout;
    this.sink = sink;
  }

  /**
   * Covers the wanted slots that the store has published, or in which the sink shows something.
   *
   * @param pointers those of the whole asset
   * @throws IOException if the location cannot be read, or has nothing of the asset
   */
  List<Finding> compare(Map<Slot, Upkeep.Pointer> pointers, Predicate<Slot> wanted)
      throws IOException {
    Set<Slot> slots = new TreeSet<>(pointers.keySet());
    sink.marked(layout).forEach(name -> layout.slot(name).ifPresent(slots::add));
    Map<Slot, List<String>> faults = new HashMap<>();
    Map<Slot, Sink.Marker> markers = markers(List.copyOf(slots), faults);
    if (markers.isEmpty() && faults.isEmpty()) {
      requireAnyVersion(pointers);
    }
    for (Slot slot : slots) {
      if (wanted.test(slot) && !faults.containsKey(slot)) {
        markerFault(slot, markers.get(slot), pointers.get(slot))
            .ifPresent(fault -> add(faults, slot, fault));
      }
    }
    if (sink instanceof VersionedSink folders) {
      Map<Slot, String> versions = new HashMap<>();
      pointers.forEach((slot, pointer) -> versions.put(slot, pointer.marker().version()));
      // An entry whose name is that of no partition is held against the asset as a whole.
      folders
          .linkFaults(layout, versions)
          .forEach(
              (name, fault) ->
                  add(faults, layout.slot(name).orElse(Slot.whole(layout.asset())), fault));
    }
    slots.addAll(faults.keySet());
    List<Finding> findings = new ArrayList<>();
    for (Slot slot : slots.stream().filter(wanted).toList()) {
      Upkeep.Pointer pointer = pointers.get(slot);
      List<String> found = faults.getOrDefault(slot, List.of());
      if (pointer != null) {
        findings.add(withData(slot, pointer.marker().version(), found));
      } else if (!found.isEmpty()) {
        findings.add(new Finding(slot, Optional.empty(), Basis.MARKER, found));
      }
    }
    return findings;
  }

  private Map<Slot, Sink.Marker> markers(List<Slot> slots, Map<Slot, List<String>> faults)
      throws IOException {
    try {
      return slots.isEmpty() ? Map.of() : sink.markers(layout, slots);
    } catch (DamagedMarkerException e) {
      // One bad marker must not hide the others, so they are read one by one.
      Map<Slot, Sink.Marker> markers = new HashMap<>();
      for (Slot slot : slots) {
        try {
          markers.putAll(sink.markers(layout, List.of(slot)));
        } catch (DamagedMarkerException damaged) {
          add(faults, slot, String.valueOf(damaged.getMessage()));
        }
      }
      return markers;
    }
  }

  /** A bare mount point, or the wrong database, says nothing of the data. */
  private void requireAnyVersion(Map<Slot, Upkeep.Pointer> pointers) throws IOException {
    for (Upkeep.Pointer pointer : pointers.values()) {
      if (sink instanceof VersionedSink folders
          && folders.has(layout, pointer.slot(), pointer.marker().version())) {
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
      Slot slot, Sink.@Nullable Marker marker, @Nullable Pointer pointer) {
    if (marker != null && pointer != null && marker.isSameDecision(pointer.marker())) {
      return Optional.empty();
    }
    if (marker != null && !Patience.briefly(() -> upkeep.knows(slot, marker))) {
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
    // A table's marker is ahead after a void publication, and until the store hears of a real one.
    return layout.isInPlace() && marker.generation() > pointer.marker().generation()
        ? Optional.empty()
        : Optional.of(
            "its marker names version " + marker.version() + ", which is not the current one");
  }

  private Finding withData(Slot slot, String version, List<String> faults) throws IOException {
    if (layout.isInPlace() && !layout.keepsSnapshots()) {
      return new Finding(slot, Optional.of(version), Basis.MARKER, faults);
    }
    List<String> damage = new ArrayList<>(faults);
    Optional<Sink.Sealed> sealed = Patience.briefly(() -> upkeep.sealed(slot, version));
    boolean hasManifest =
        sealed.map(each -> FileManifest.isDigest(each.fingerprint())).orElse(true);
    try {
      damage.addAll(
          sealed.isPresent()
              ? sink.damage(layout, sealed.get())
              : List.of("the store has no record of its seal"));
    } catch (NoSuchFileException e) {
      // Retention may delete a version that was replaced while it was being read.
      damage.add(IoErrors.describe(e));
    }
    Basis basis =
        layout.keepsSnapshots() ? Basis.SNAPSHOT : hasManifest ? Basis.MANIFEST : Basis.SIZES;
    return new Finding(slot, Optional.of(version), basis, damage);
  }

  private static void add(Map<Slot, List<String>> faults, Slot slot, String fault) {
    faults.computeIfAbsent(slot, unused -> new ArrayList<>()).add(fault);
  }
}
