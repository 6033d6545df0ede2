package dev.penstock.runtime;

import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The result of one rule on one version of an output. Immutable. Only Penstock implements it; a job
 * makes one with {@link #of}.
 */
public interface CheckResult {
  /**
   * Makes a result.
   *
   * @param message one sentence for people, with counts and row numbers but no cell value
   */
  static CheckResult of(
      String id,
      CheckOutcome outcome,
      Severity severity,
      @Nullable BigDecimal observed,
      String message) {
    return new StoredCheckResult(id, outcome, severity, Optional.ofNullable(observed), message);
  }

  /** The rule's id within its contract. */
  String id();

  CheckOutcome outcome();

  Severity severity();

  /** What was measured, such as a count of violations; empty if the rule was not evaluated. */
  Optional<BigDecimal> observed();

  /** One sentence for people, with no cell value. */
  String message();
}
