package dev.penstock.runtime.internal.model.cost;

import java.time.LocalDate;

/**
 * What one pipeline used in one month, while it had one owner.
 *
 * @param month the first day of that month
 */
public record MonthlyCost(LocalDate month, String pipelineId, String owner, PricedUsage used) {}
