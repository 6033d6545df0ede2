package dev.penstock.spark.internal.sink.iceberg.table;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * The markers in a table's properties, of which each slot has one. Every commit copies them all, so
 * they are short, and the first store's id is stored only once.
 */
public final class MarkerProperties {
  /** The key in a snapshot's summary that names the version which it published. */
  public static final String VERSION = "penstock.version";

  private static final String STORE = "penstock.store";
  private static final String MARKER = "penstock.marker";

  private final Destination destination;
  private final Map<String, String> properties;
  private final MainHistory history;

  /**
   * The position of each version's snapshot. It is for markers of format 1, which hold no position.
   */
  private final Map<String, Long> positions = new HashMap<>();

  public MarkerProperties(Destination destination, TableMetadata state) {
    this.destination = destination;
    properties = state.properties();
    history = new MainHistory(state);
    for (Snapshot snapshot : state.snapshots()) {
      if (snapshot.summary() != null && snapshot.summary().containsKey(VERSION)) {
        positions.putIfAbsent(snapshot.summary().get(VERSION), MainHistory.position(snapshot));
      }
    }
  }

  public static MarkerProperties of(IcebergTarget target) {
    return new MarkerProperties(target.destination(), target.current());
  }

  public Map<AssetSlot, Sink.Marker> markers(Collection<AssetSlot> slots) throws SinkException {
    Map<AssetSlot, Sink.Marker> markers = new HashMap<>();
    for (AssetSlot slot : slots) {
      Optional<MarkerEntry> entry = entry(slot);
      if (entry.isEmpty() && properties.containsKey(key(slot))) {
        throw new SinkException(
            FailureClass.CONFLICT,
            "its property " + key(slot) + " is no marker. Put back what it was");
      }
      entry.ifPresent(found -> markers.put(slot, found.marker()));
    }
    return markers;
  }

  /** The names of the partitions that have a marker. */
  public Set<String> marked() {
    return destination
        .partitionKey()
        .map(
            key ->
                properties.keySet().stream()
                    .filter(name -> name.startsWith(MARKER + "."))
                    .map(name -> key + "=" + name.substring(MARKER.length() + 1))
                    .collect(toSet()))
        .orElse(Set.of(""));
  }

  public boolean isVoid(AssetSlot slot) {
    return entry(slot).filter(MarkerEntry::isVoid).isPresent();
  }

  /** The slots whose latest rows a rollback has taken from main. */
  public Set<AssetSlot> undone() {
    Set<AssetSlot> undone = new HashSet<>();
    for (String name : marked()) {
      destination
          .slot(name)
          .filter(slot -> entry(slot).filter(MarkerEntry::isUndone).isPresent())
          .ifPresent(undone::add);
    }
    return undone;
  }

  /** How a publication has ended; empty if it has not. */
  public Optional<InPlaceSink.Outcome> ending(PendingChange change) throws SinkException {
    return change.earlierOutcome(markers(change.markers().keySet()), this::isVoid);
  }

  /** The properties that record a publication, and which other slots are still undone. */
  public Map<String, String> published(Map<AssetSlot, Sink.Marker> markers, Snapshot snapshot) {
    Map<AssetSlot, MarkerEntry> entries = new HashMap<>();
    undone().forEach(slot -> entries.put(slot, entry(slot).orElseThrow()));
    Optional<Long> position = Optional.of(MainHistory.position(snapshot));
    markers.forEach(
        (slot, marker) -> entries.put(slot, new MarkerEntry(marker, false, position, false)));
    return texts(entries);
  }

  /** The properties that give slots new markers while their rows stay. */
  public Map<String, String> withNewMarkers(Map<AssetSlot, Sink.Marker> markers, boolean isVoid) {
    Map<AssetSlot, MarkerEntry> entries = new HashMap<>();
    markers.forEach(
        (slot, marker) -> {
          Optional<MarkerEntry> old = entry(slot);
          entries.put(
              slot,
              new MarkerEntry(
                  marker,
                  isVoid,
                  old.flatMap(MarkerEntry::position),
                  old.filter(MarkerEntry::isUndone).isPresent()));
        });
    return texts(entries);
  }

  private Map<String, String> texts(Map<AssetSlot, MarkerEntry> entries) {
    Map<String, String> texts = new HashMap<>();
    entries.forEach(
        (slot, entry) -> {
          String first =
              texts.computeIfAbsent(
                  STORE, key -> properties.getOrDefault(key, entry.marker().storeId()));
          texts.put(key(slot), entry.text(first));
        });
    return texts;
  }

  private Optional<MarkerEntry> entry(AssetSlot slot) {
    return Optional.ofNullable(properties.get(key(slot)))
        .flatMap(text -> MarkerEntry.parse(text, properties.getOrDefault(STORE, "")))
        .map(this::againstHistory);
  }

  private MarkerEntry againstHistory(MarkerEntry stored) {
    Optional<Long> position =
        stored.position().or(() -> Optional.ofNullable(positions.get(stored.marker().version())));
    boolean isUndone =
        position.filter(history::lacks).isPresent()
            || (stored.isUndone() && position.filter(history::has).isEmpty());
    return new MarkerEntry(stored.marker(), stored.isVoid(), position, isUndone);
  }

  private static String key(AssetSlot slot) {
    return MARKER + slot.partition().map(partition -> "." + partition.value()).orElse("");
  }
}
