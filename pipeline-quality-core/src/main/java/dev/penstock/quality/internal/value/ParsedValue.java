package dev.penstock.quality.internal.value;

import java.math.BigDecimal;

/** What a cell turned out to be when read as a type that has an order. */
public sealed interface ParsedValue {
  /**
   * A finite value, as a number that orders and identifies it within its type: itself, days or
   * microseconds since the epoch, nanoseconds since midnight, or 0 and 1.
   */
  record ExactValue(BigDecimal number) implements ParsedValue {}

  /** Everything else. */
  enum SpecialValue implements ParsedValue {
    NAN,
    POSITIVE_INFINITY,
    NEGATIVE_INFINITY,
    /** Not a spelling of the type. */
    MALFORMED,
    /** A number past {@link ExactNumbers#LIMITS}. */
    OVERSIZED
  }

  static ParsedValue of(long number) {
    return new ExactValue(BigDecimal.valueOf(number));
  }
}
