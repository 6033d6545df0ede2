package dev.penstock.quality.internal.model;

import java.math.BigDecimal;
import java.util.List;

/**
 * What a measured figure must be.
 *
 * @param operands two in ascending order for a range, otherwise one
 */
public record RuleThreshold(ComparisonOperator operator, List<BigDecimal> operands) {
  /** The comparisons of ODCS. A range does not include its ends. */
  public enum ComparisonOperator {
    EQUAL("mustBe", "must be %s"),
    NOT_EQUAL("mustNotBe", "must not be %s"),
    GREATER("mustBeGreaterThan", "must be greater than %s"),
    AT_LEAST("mustBeGreaterOrEqualTo", "must be at least %s"),
    LESS("mustBeLessThan", "must be less than %s"),
    AT_MOST("mustBeLessOrEqualTo", "must be at most %s"),
    BETWEEN("mustBeBetween", "must be strictly between %s and %s"),
    NOT_BETWEEN("mustNotBeBetween", "must not be strictly between %s and %s");

    private final String key;
    private final String wording;

    ComparisonOperator(String key, String wording) {
      this.key = key;
      this.wording = wording;
    }

    /** The operator's key in a contract. */
    public String key() {
      return key;
    }

    public boolean takesRange() {
      return this == BETWEEN || this == NOT_BETWEEN;
    }
  }

  /** The threshold of a rule that allows no violation. */
  public static final RuleThreshold NONE =
      new RuleThreshold(ComparisonOperator.EQUAL, List.of(BigDecimal.ZERO));

  public RuleThreshold {
    operands = List.copyOf(operands);
    if (operands.size() != (operator.takesRange() ? 2 : 1)) {
      throw new IllegalArgumentException(operator + " cannot take " + operands);
    }
  }

  public boolean isMetBy(long count) {
    return isMetBy(BigDecimal.valueOf(count), 1);
  }

  /** Judges a fraction with a positive denominator, without dividing and so without rounding. */
  public boolean isMetBy(BigDecimal numerator, long denominator) {
    BigDecimal scale = BigDecimal.valueOf(denominator);
    int first = numerator.compareTo(operands.get(0).multiply(scale));
    int last = numerator.compareTo(operands.get(operands.size() - 1).multiply(scale));
    return switch (operator) {
      case EQUAL -> first == 0;
      case NOT_EQUAL -> first != 0;
      case GREATER -> first > 0;
      case AT_LEAST -> first >= 0;
      case LESS -> first < 0;
      case AT_MOST -> first <= 0;
      case BETWEEN -> first > 0 && last < 0;
      case NOT_BETWEEN -> first <= 0 || last >= 0;
    };
  }

  /** Whether only a count of zero meets it, so that each single violation fails its rule. */
  public boolean allowsNone() {
    return (operator == ComparisonOperator.EQUAL
            || operator == ComparisonOperator.AT_MOST
            || operator == ComparisonOperator.LESS)
        && isMetBy(0)
        && !isMetBy(1);
  }

  /** Such as "must be at least 1". */
  public String describe() {
    return operator.wording.formatted(operands.toArray());
  }
}
