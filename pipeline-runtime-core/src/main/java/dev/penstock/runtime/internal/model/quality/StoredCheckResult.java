package dev.penstock.runtime.internal.model.quality;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.text.SafeText;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A {@link CheckResult}. */
public record StoredCheckResult(
    String id,
    CheckOutcome outcome,
    Severity severity,
    Optional<BigDecimal> observed,
    String message)
    implements CheckResult {
  /** The most digits that a figure may have in the store, written out with no exponent. */
  public static final int MAX_DIGITS = JsonCodec.MAX_DIGITS;

  public StoredCheckResult {
    // The store writes no exponent, so 1E+3 would come back as 1000, which is not equal to it.
    observed =
        observed.map(
            figure ->
                figure.scale() < 0 && digits(figure) <= MAX_DIGITS ? figure.setScale(0) : figure);
  }

  /** How many digits the number has when it is written out with no exponent. */
  public static long digits(BigDecimal number) {
    return Math.max((long) number.precision() - number.scale(), 1) + Math.max(number.scale(), 0);
  }

  /** Refuses a result whose figure the store could not give back. */
  public StoredCheckResult requireStorable() {
    if (observed.filter(figure -> digits(figure) > MAX_DIGITS).isPresent()) {
      throw PipelineException.invalid(
          "Cannot take the result %s: its figure has more than %s. Round it, or leave it out."
              .formatted(SafeText.quote(id), SafeText.count(MAX_DIGITS, "digit")));
    }
    return this;
  }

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
