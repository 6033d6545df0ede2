package dev.penstock.quality.internal.value;

import java.math.BigDecimal;

/** A cell that was read as a number, a boolean, a date or a time. */
public sealed interface ParsedValue {
  /**
   * A finite value, as a number that orders and identifies it within its type: itself, days or
   * microseconds since the epoch, nanoseconds since midnight, or 0 and 1.
   */
  record ExactValue(BigDecimal number) implements ParsedValue {}

  /** A value that is not finite, or a cell that is no value of the type. */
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
