package dev.penstock.quality.internal.judge;

import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/** The outcome of a rule, without the rule's id and severity. */
record RuleVerdict(CheckOutcome outcome, @Nullable BigDecimal observed, String message) {
  static RuleVerdict of(boolean passed, @Nullable BigDecimal observed, String message) {
    return new RuleVerdict(
        passed ? CheckOutcome.PASSED : CheckOutcome.FAILED,
        observed == null ? null : ExactNumbers.tidy(observed),
        message);
  }

  static RuleVerdict of(boolean passed, long observed, String message) {
    return of(passed, BigDecimal.valueOf(observed), message);
  }

  static RuleVerdict error(String cause) {
    return new RuleVerdict(CheckOutcome.ERROR, null, "Cannot evaluate the rule: " + cause + ".");
  }

  /** A rounded quotient for messages. Rules are judged on the exact fraction. */
  static BigDecimal ratio(BigDecimal numerator, long denominator) {
    return numerator.divide(BigDecimal.valueOf(denominator), MathContext.DECIMAL128);
  }

  static String brief(BigDecimal percentage) {
    return ExactNumbers.tidy(percentage.round(new MathContext(6))).toPlainString();
  }

  CheckResult as(String id, Severity severity) {
    return CheckResult.of(id, outcome, severity, observed, message);
  }
}
