package dev.penstock.quality;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import java.util.List;
import java.util.Optional;

/** What a check found. It holds counts and row numbers, and no cell value. Immutable. */
public final class QualityReport {
  private final List<CheckResult> results;
  private final Optional<Long> rows;

  QualityReport(List<CheckResult> results, Optional<Long> rows) {
    this.results = List.copyOf(results);
    this.rows = rows;
  }

  /** One result for each rule, in the contract's order. */
  public List<CheckResult> checks() {
    return results;
  }

  /** The results that are FAILED or ERROR, of any severity. */
  public List<CheckResult> failedChecks() {
    return results.stream().filter(result -> result.outcome() != CheckOutcome.PASSED).toList();
  }

  /** Empty if the data could not be read to its end. */
  public Optional<Long> recordCount() {
    return rows;
  }

  /** The status that a run's gate would give: FAILED blocks, and DEGRADED does not. */
  public QualityStatus status() {
    return StoredCheckResult.status(results);
  }

  /** The status, and a line for each failure. */
  @Override
  public String toString() {
    return status()
        + failedChecks().stream()
            .map(result -> "\n  " + result.id() + ": " + result.message())
            .collect(joining());
  }
}
