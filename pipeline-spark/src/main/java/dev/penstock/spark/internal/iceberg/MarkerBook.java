package dev.penstock.spark.internal.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Pending;
import dev.penstock.runtime.internal.sink.InPlaceSink;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.sink.SinkException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The markers among a table's properties: one for each slot, however often it is published. Every
 * commit copies them all, so they are short, and the store that came first is named only once.
 */
record MarkerBook(Map<String, String> properties) {
  private static final String STORE = "penstock.store";
  private static final String MARKER = "penstock.marker";
  private static final String VOID = "void ";

  static MarkerBook of(Target target) {
    return new MarkerBook(target.current().properties());
  }

  Map<Slot, Sink.Marker> markers(Collection<Slot> slots) throws SinkException {
    Map<Slot, Sink.Marker> markers = new HashMap<>();
    for (Slot slot : slots) {
      String text = properties.get(key(slot));
      if (text == null) {
        continue;
      }
      String[] words = text.replaceFirst("^" + VOID, "").split(" ", 3);
      if (words.length < 2 || !words[0].matches("\\d{1,18}")) {
        throw new SinkException(
            FailureClass.CONFLICT,
            "its property " + key(slot) + " is no marker. Put back what it was");
      }
      String store = words.length == 3 ? words[2] : properties.getOrDefault(STORE, "");
      markers.put(
          slot, new Sink.Marker(store, Long.parseLong(words[0]), words[1], Optional.empty()));
    }
    return markers;
  }

  /** The names of the partitions that have a marker. */
  Set<String> marked(Layout layout) {
    return layout
        .partitionKey()
        .map(
            key ->
                properties.keySet().stream()
                    .filter(name -> name.startsWith(MARKER + "."))
                    .map(name -> key + "=" + name.substring(MARKER.length() + 1))
                    .collect(toSet()))
        .orElse(Set.of(""));
  }

  boolean isVoid(Slot slot) {
    return properties.getOrDefault(key(slot), "").startsWith(VOID);
  }

  /** How a publication has ended; empty if it has yet to. */
  Optional<InPlaceSink.Outcome> ending(Pending.Change change) throws SinkException {
    Optional<InPlaceSink.Outcome> ended = Optional.empty();
    for (var entry : markers(change.markers().keySet()).entrySet()) {
      Sink.Marker found = entry.getValue();
      Sink.Marker mine = requireNonNull(change.markers().get(entry.getKey()));
      if (found.equals(mine)) {
        ended =
            Optional.of(
                isVoid(entry.getKey()) ? InPlaceSink.Outcome.VOID : InPlaceSink.Outcome.APPLIED);
      } else if (found.generation() >= mine.generation()
          || !found.storeId().equals(mine.storeId())) {
        return Optional.of(InPlaceSink.Outcome.PASSED_BY);
      }
    }
    return ended;
  }

  /** The properties that record a publication's end. */
  Map<String, String> entries(Map<Slot, Sink.Marker> markers, boolean isVoid) {
    Map<String, String> entries = new HashMap<>();
    markers.forEach(
        (slot, marker) -> {
          String first = properties.getOrDefault(STORE, marker.storeId());
          String store = first.equals(marker.storeId()) ? "" : " " + marker.storeId();
          entries.put(STORE, first);
          entries.put(
              key(slot),
              (isVoid ? VOID : "") + marker.generation() + " " + marker.version() + store);
        });
    return entries;
  }

  private static String key(Slot slot) {
    return MARKER + slot.partition().map(partition -> "." + partition.value()).orElse("");
  }
}
