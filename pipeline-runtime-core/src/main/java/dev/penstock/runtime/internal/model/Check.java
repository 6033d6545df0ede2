package dev.penstock.runtime.internal.model;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.Severity;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A {@link CheckResult}. */
public record Check(
    String id,
    CheckOutcome outcome,
    Severity severity,
    Optional<BigDecimal> observed,
    String message)
    implements CheckResult {
  /** The worst that some results show. The gate and a check outside a run both go by it. */
  public static QualityStatus status(List<? extends CheckResult> results) {
    return results.stream()
        .filter(result -> result.outcome() != CheckOutcome.PASSED)
        .map(
            result ->
                switch (result.severity()) {
                  case ERROR -> QualityStatus.FAILED;
                  case WARNING -> QualityStatus.DEGRADED;
                  case INFO -> QualityStatus.PASSED;
                })
        .max(Comparator.naturalOrder())
        .orElse(QualityStatus.PASSED);
  }
}
