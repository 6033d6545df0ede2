package dev.penstock.quality.internal.stream;

import java.math.BigDecimal;

/**
 * What one rule has found in some rows.
 *
 * @param count the rows that the rule counts, or the values in an aggregate
 * @param unusable the values that an aggregate cannot take, such as NaN
 * @param low for a minimum or a maximum, not the cell but a number that compares with the rule's
 *     thresholds as the cell does; so is {@code high}
 */
record WindowTally(long count, long unusable, BigDecimal sum, BigDecimal low, BigDecimal high) {
  static final WindowTally NONE = of(0);

  static WindowTally of(long count) {
    return new WindowTally(count, 0, BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO);
  }

  boolean isEmpty() {
    return count == 0 && unusable == 0;
  }

  WindowTally plus(WindowTally other) {
    return new WindowTally(
        count + other.count,
        unusable + other.unusable,
        sum.add(other.sum),
        count == 0 ? other.low : other.count == 0 ? low : low.min(other.low),
        count == 0 ? other.high : other.count == 0 ? high : high.max(other.high));
  }
}
