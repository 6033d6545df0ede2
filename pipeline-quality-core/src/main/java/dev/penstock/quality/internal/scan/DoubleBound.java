package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.value.ExactNumbers;
import java.math.BigDecimal;

/**
 * A bound, for values that are held as doubles.
 *
 * @param side 1 for a minimum and -1 for a maximum
 */
record DoubleBound(double side, double lastAllowed) {
  /** Rounding keeps order, so only the limit's own nearest double needs a closer look. */
  static DoubleBound of(ValueRule.ValueBound demand) {
    BigDecimal limit = demand.limit();
    double nearest = limit.doubleValue();
    double side = demand.bound().allows(1) ? 1 : -1;
    int tie =
        Double.isFinite(nearest) ? ExactNumbers.decimal(nearest).compareTo(limit) : limit.signum();
    return new DoubleBound(
        side,
        demand.bound().allows(tie)
            ? nearest
            : Math.nextAfter(nearest, side * Double.POSITIVE_INFINITY));
  }

  boolean allows(double number) {
    return side * number >= side * lastAllowed;
  }
}
