package dev.penstock.quality.internal.model;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;

/**
 * How text spells a date or a time. Values that come typed are not held to it.
 *
 * @param format a {@link DateTimeFormatter} pattern; empty for ISO 8601
 * @param zoned whether the text must, or must not, have an offset
 * @param zone of a timestamp that has no offset; empty for UTC
 */
public record Spelling(Optional<String> format, Optional<Boolean> zoned, Optional<ZoneId> zone) {
  public static final Spelling ISO =
      new Spelling(Optional.empty(), Optional.empty(), Optional.empty());

  public ZoneId zoneOrUtc() {
    return zone.map(ZoneId::normalized).orElse(ZoneOffset.UTC);
  }
}
