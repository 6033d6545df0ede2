package dev.penstock.quality.internal.stream;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * What one rule makes of a step.
 *
 * @param result over the window, before any waiver
 * @param kept what the step adds to the window
 * @param violations how many rows of the step the rule counts; empty for an aggregate
 * @param forgiven how many of them a waiver forgives; empty if none is applied
 */
record RuleFinding(
    StoredCheckResult result,
    WindowTally kept,
    Optional<Long> violations,
    Optional<Long> forgiven) {
  /** For a rule that has no count to forgive, and so is waived for the whole step. */
  static RuleFinding ofAggregate(StoredCheckResult result, WindowTally step, boolean waived) {
    return new RuleFinding(
        result,
        waived ? WindowTally.NONE : step,
        Optional.empty(),
        Optional.of(0L).filter(none -> waived));
  }

  /**
   * For a rule that counts violations. The waiver is applied only if the rule passes without those
   * that it forgives.
   *
   * @param judge gives the result if the step has so many violations
   */
  static RuleFinding ofCount(
      long violations, long allowance, LongFunction<StoredCheckResult> judge) {
    long forgiven = Math.min(violations, allowance);
    boolean waived =
        forgiven > 0 && judge.apply(violations - forgiven).outcome() == CheckOutcome.PASSED;
    return new RuleFinding(
        judge.apply(violations),
        WindowTally.of(waived ? violations - forgiven : violations),
        Optional.of(violations),
        Optional.of(forgiven).filter(count -> waived));
  }

  /** Whether the rule starts again, since the tallies that it has would block the next step too. */
  boolean restartsRule() {
    return forgiven.equals(Optional.of(0L));
  }
}
