package dev.penstock.quality.internal.value;

import java.math.BigDecimal;
import java.time.Instant;

/** What a cell turned out to be when read as a type that has an order. */
public sealed interface Value {
  /**
   * A finite value, as a number that orders and identifies it within its type: itself, days or
   * microseconds since the epoch, nanoseconds since midnight, or 0 and 1.
   */
  record Exact(BigDecimal number) implements Value {}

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

  static Value of(long number) {
    return new Exact(BigDecimal.valueOf(number));
  }

  static Value of(Instant instant) {
    return new Exact(Times.micros(instant));
  }
}
