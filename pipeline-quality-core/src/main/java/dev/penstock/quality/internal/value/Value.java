package dev.penstock.quality.internal.value;

import dev.penstock.quality.internal.model.LogicalType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Locale;

/** What a text turned out to be when read as a logical type other than string. */
public sealed interface Value {
  /**
   * A finite value, as a number that orders and identifies it within its type: itself, days or
   * seconds since the epoch, nanoseconds since midnight, or 0 and 1.
   */
  record Exact(BigDecimal number) implements Value {
    public boolean isWhole() {
      return number.scale() <= 0 || number.stripTrailingZeros().scale() <= 0;
    }
  }

  /** Everything else. */
  enum Special implements Value {
    NAN,
    POSITIVE_INFINITY,
    NEGATIVE_INFINITY,
    /** Not a spelling of the type. */
    MALFORMED,
    /** A number past {@link Numbers#LIMITS}. */
    OVERSIZED
  }

  /**
   * Reads text, ignoring white space around it. An integer is read as any number is, and a
   * timestamp without an offset is in UTC.
   */
  static Value read(LogicalType type, String text) {
    String bare = text.strip();
    return switch (type) {
      case INTEGER, NUMBER -> Numbers.read(bare);
      case BOOLEAN ->
          switch (bare.toLowerCase(Locale.ROOT)) {
            case "true" -> exact(1);
            case "false" -> exact(0);
            default -> Special.MALFORMED;
          };
      case DATE -> Times.date(bare).map(day -> exact(day.toEpochDay())).orElse(Special.MALFORMED);
      case TIME ->
          Times.time(bare).map(time -> exact(time.toNanoOfDay())).orElse(Special.MALFORMED);
      case TIMESTAMP ->
          Times.timestamp(bare, ZoneOffset.UTC)
              .map(time -> seconds(time.toInstant()))
              .orElse(Special.MALFORMED);
      case STRING -> throw new IllegalArgumentException("A string is its own value.");
    };
  }

  private static Value exact(long number) {
    return new Exact(BigDecimal.valueOf(number));
  }

  private static Value seconds(Instant instant) {
    return new Exact(
        BigDecimal.valueOf(instant.getEpochSecond()).add(BigDecimal.valueOf(instant.getNano(), 9)));
  }
}
