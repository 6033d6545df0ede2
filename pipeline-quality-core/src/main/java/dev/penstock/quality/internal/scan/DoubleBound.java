package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.value.ExactNumbers;
import java.math.BigDecimal;

/**
 * A minimum or maximum, in the form that values held as doubles are compared with.
 *
 * @param side 1 for a minimum and -1 for a maximum
 */
record DoubleBound(double side, double lastAllowed) {
  /** Rounding keeps order, so only the double nearest to the limit needs an exact comparison. */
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
