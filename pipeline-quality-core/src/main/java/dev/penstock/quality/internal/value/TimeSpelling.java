package dev.penstock.quality.internal.value;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;

/**
 * How text spells a date or a time. Values that come typed are held only to {@code zoned}.
 *
 * @param format a {@link DateTimeFormatter} pattern; empty for ISO 8601
 * @param zoned whether a value must, or must not, have an offset; an instant has one
 * @param zone of a timestamp that has no offset; empty for UTC
 * @param isoStated whether the contract names ISO 8601, so that CSV may have no other spelling
 */
public record TimeSpelling(
    Optional<String> format, Optional<Boolean> zoned, Optional<ZoneId> zone, boolean isoStated) {
  public static final TimeSpelling ISO =
      new TimeSpelling(Optional.empty(), Optional.empty(), Optional.empty());

  public TimeSpelling(Optional<String> format, Optional<Boolean> zoned, Optional<ZoneId> zone) {
    this(format, zoned, zone, false);
  }

  /** Whether the contract allows a value with an offset, or one without. */
  public boolean allows(boolean hasOffset) {
    return zoned.isEmpty() || zoned.get() == hasOffset;
  }

  public ZoneId zoneOrUtc() {
    return zone.map(ZoneId::normalized).orElse(ZoneOffset.UTC);
  }
}
