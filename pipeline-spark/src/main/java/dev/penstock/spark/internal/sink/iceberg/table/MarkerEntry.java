package dev.penstock.spark.internal.sink.iceberg.table;

import dev.penstock.runtime.spi.sink.Sink;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One slot's property: {@code [undone ][void ]GENERATION[@REACH][#POSITION] VERSION[ STORE]}.
 * Format 1 had no reach, no position and no {@code undone}.
 *
 * @param position that in {@link MainHistory} of the snapshot which gave the slot its rows
 * @param isUndone whether main was seen to lack that snapshot, which expiry could later hide
 */
record MarkerEntry(Sink.Marker marker, boolean isVoid, Optional<Long> position, boolean isUndone) {
  private static final Pattern TEXT =
      Pattern.compile(
          "(undone )?(void )?(\\d{1,18})(?:@(-?\\d{1,19}))?(?:#(-?\\d{1,19}))? ([^ ]+)(?: (.+))?");

  /** Empty if the text is no marker. */
  static Optional<MarkerEntry> parse(String text, String firstStore) {
    Matcher parts = TEXT.matcher(text);
    try {
      return parts.matches()
          ? Optional.of(
              new MarkerEntry(
                  new Sink.Marker(
                      Optional.ofNullable(parts.group(7)).orElse(firstStore),
                      Long.parseLong(parts.group(3)),
                      parts.group(6),
                      Optional.ofNullable(parts.group(4)).map(Long::valueOf)),
                  parts.group(2) != null,
                  Optional.ofNullable(parts.group(5)).map(Long::valueOf),
                  parts.group(1) != null))
          : Optional.empty();
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  String text(String firstStore) {
    return (isUndone ? "undone " : "")
        + (isVoid ? "void " : "")
        + marker.generation()
        + marker.reach().map(reach -> "@" + reach).orElse("")
        + position.map(at -> "#" + at).orElse("")
        + " "
        + marker.version()
        + (firstStore.equals(marker.storeId()) ? "" : " " + marker.storeId());
  }
}
