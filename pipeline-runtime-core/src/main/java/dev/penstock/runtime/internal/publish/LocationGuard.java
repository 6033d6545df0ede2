package dev.penstock.runtime.internal.publish;

import static java.util.stream.Collectors.toMap;

import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Lets only one store, and only one copy of that store, publish to a folder or table. Markers
 * cannot do that, since they guard only the slots that exist, and a copy of a store has the
 * original's id.
 */
public final class LocationGuard {
  private final PublicationStore upkeep;
  private final WorkerPlugins plugins;
  private @Nullable String copyId;

  public LocationGuard(PublicationStore upkeep, WorkerPlugins plugins) {
    this.upkeep = upkeep;
    this.plugins = plugins;
  }

  /** Whether this copy of the store has taken the location over, and so may delete there. */
  boolean isOurs(AssetLayout layout) throws IOException {
    Optional<Sink> sink = plugins.findSink(layout);
    return sink.isPresent()
        && sink.get().owner(layout).filter(owner -> owner.equals(copyId())).isPresent();
  }

  /**
   * Says why the location cannot be taken over: it shows something that the store does not know, or
   * nothing of what the store has published.
   *
   * @param rebuilding whether the caller means to replace what the location has lost
   * @param placed false if the store is known to have published nothing there
   */
  Optional<String> objection(AssetLayout layout, boolean rebuilding, boolean placed)
      throws IOException {
    Optional<Sink> sink = plugins.findSink(layout);
    if (sink.isEmpty() || isOurs(layout)) {
      return Optional.empty();
    }
    // The pointers are read first, so that a publication between the two reads only puts a marker
    // ahead.
    List<PublicationStore.SlotPointer> pointers =
        placed ? StoreRetry.briefly(() -> upkeep.pointers(layout.asset())) : List.of();
    Map<AssetSlot, Sink.Marker> published =
        pointers.stream()
            .collect(
                toMap(PublicationStore.SlotPointer::slot, PublicationStore.SlotPointer::marker));
    Set<String> marked = sink.get().markedPartitions(layout);
    Map<AssetSlot, Sink.Marker> markers =
        new TreeMap<>(
            sink.get()
                .markers(
                    layout, marked.stream().flatMap(name -> layout.slot(name).stream()).toList()));
    for (var shown : markers.entrySet()) {
      Sink.Marker expected = published.get(shown.getKey());
      if ((expected == null || !expected.isSameDecision(shown.getValue()))
          && !StoreRetry.briefly(() -> upkeep.knows(shown.getKey(), shown.getValue()))) {
        return Optional.of(layout.strangeMarker(shown.getKey(), shown.getValue()));
      }
    }
    if (pointers.isEmpty()
        && marked.stream().anyMatch(name -> name.contains("=") && layout.slot(name).isEmpty())) {
      return Optional.of(
          "Cannot use %s: %s holds an asset with other partitions, which another store published. Give each asset a place of its own."
              .formatted(layout.asset(), layout.place()));
    }
    if (markers.isEmpty() && !rebuilding) {
      for (PublicationStore.SlotPointer pointer : pointers) {
        if (!awaitsFirstLink(layout, pointer)) {
          return Optional.of(MarkerGuard.lostData(layout, pointer.slot()));
        }
      }
    }
    return Optional.empty();
  }

  private boolean awaitsFirstLink(AssetLayout layout, PublicationStore.SlotPointer pointer)
      throws IOException {
    Optional<VersionedSink> folders = plugins.findVersioned(layout);
    return pointer.dirty()
        && folders.isPresent()
        && folders.get().hasVersion(layout, pointer.slot(), pointer.marker().version());
  }

  /** Takes the location over, or says why not. */
  public Optional<String> take(AssetLayout layout, boolean rebuilding, boolean placed)
      throws IOException {
    if (isOurs(layout)) {
      return Optional.empty();
    }
    Optional<String> objection = objection(layout, rebuilding, placed);
    if (objection.isEmpty()) {
      takeRegardless(layout);
    }
    return objection;
  }

  /**
   * Takes the location over with no check. Only an adoption may, since there an operator has
   * decided.
   */
  public void takeRegardless(AssetLayout layout) throws IOException {
    plugins.sink(layout).setOwner(layout, copyId());
  }

  private synchronized String copyId() {
    if (copyId == null) {
      copyId = StoreRetry.briefly(upkeep::copyId);
    }
    return copyId;
  }
}
