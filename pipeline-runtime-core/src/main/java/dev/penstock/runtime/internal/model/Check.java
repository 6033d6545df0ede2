package dev.penstock.runtime.internal.model;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import java.math.BigDecimal;
import java.util.Optional;

/** A {@link CheckResult}. */
public record Check(
    String id,
    CheckOutcome outcome,
    Severity severity,
    Optional<BigDecimal> observed,
    String message)
    implements CheckResult {}
