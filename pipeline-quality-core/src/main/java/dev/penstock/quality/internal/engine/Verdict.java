package dev.penstock.quality.internal.engine;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A result before it has its rule's id and severity. */
record Verdict(CheckOutcome outcome, @Nullable BigDecimal observed, String message) {
  static Verdict of(boolean passed, BigDecimal observed, String message) {
    return new Verdict(passed ? CheckOutcome.PASSED : CheckOutcome.FAILED, observed, message);
  }

  /** Passes if there are none. */
  static Verdict ofViolations(long count, String message) {
    return of(count == 0, BigDecimal.valueOf(count), message);
  }

  static Verdict error(String cause) {
    return new Verdict(CheckOutcome.ERROR, null, "Cannot evaluate the rule: " + cause + ".");
  }

  /** For a rule whose outcome depends on whether some empty strings are nulls. */
  static Verdict nullsInDoubt(Hits rows) {
    return error(
        "every field is quoted, so \"\" may be null or an empty string in "
            + rows.describe()
            + "; quote only where needed, or give null a spelling such as NA");
  }

  CheckResult as(String id, Severity severity) {
    return CheckResult.of(id, outcome, severity, observed, message);
  }
}
