package dev.penstock.quality.internal.stream;

import dev.penstock.quality.internal.model.RuleThreshold;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;

/** A threshold on a count of violations, or on their percentage, as a window judges it. */
record CountBound(RuleThreshold threshold, boolean percent) {
  private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

  /** Violations among rows. A padded one has more rows than the window does. */
  record CountSample(long violations, long rows, boolean padded) {}

  /** The part of a threshold that too large a figure breaks, if it has one. */
  static Optional<RuleThreshold> upperPart(RuleThreshold threshold) {
    List<BigDecimal> last = List.of(threshold.operands().get(threshold.operands().size() - 1));
    return switch (threshold.operator()) {
      case EQUAL, AT_MOST ->
          Optional.of(new RuleThreshold(RuleThreshold.ComparisonOperator.AT_MOST, last));
      case LESS, BETWEEN ->
          Optional.of(new RuleThreshold(RuleThreshold.ComparisonOperator.LESS, last));
      case NOT_EQUAL, GREATER, AT_LEAST, NOT_BETWEEN -> Optional.empty();
    };
  }

  /**
   * What the threshold is held against: the window with a step in it. If one violation in so few
   * rows would be too high a percentage, it is the last rows that are enough to allow one.
   */
  CountSample sample(TrailingWindow window, String rule, long stepRows, long stepViolations) {
    long rows = window.rows() + stepRows;
    long violations = window.tally(rule).count() + stepViolations;
    long needed = rowsToAllowOne();
    Long clean = window.cleanRows().get(rule);
    long earlier = clean != null && rows + clean < needed ? 1 : 0;
    return rows >= needed || violations == 0
        ? new CountSample(violations, rows, false)
        : new CountSample(violations + earlier, needed, true);
  }

  boolean isExceededBy(CountSample sample) {
    BigDecimal count = BigDecimal.valueOf(sample.violations());
    return upperPart(threshold)
        .filter(
            upper ->
                !(percent
                    ? upper.isMetBy(count.multiply(HUNDRED), Math.max(1, sample.rows()))
                    : upper.isMetBy(count, 1)))
        .isPresent();
  }

  private long rowsToAllowOne() {
    RuleThreshold upper = upperPart(threshold).orElse(RuleThreshold.NONE);
    BigDecimal limit = upper.operands().get(0);
    if (!percent || limit.signum() <= 0) {
      return 0;
    }
    long rows =
        HUNDRED
            .divide(limit, 0, RoundingMode.FLOOR)
            .min(BigDecimal.valueOf(Long.MAX_VALUE / 2))
            .longValue();
    return rows > 0 && upper.isMetBy(HUNDRED, rows) ? rows : rows + 1;
  }
}
