package dev.penstock.runtime.internal.model.cost;

import java.util.Optional;

/**
 * What a backfill has used, and is expected to use.
 *
 * @param estimate for the intervals that have not started; empty if no run of the pipeline has
 *     succeeded, so that there is nothing to go by
 * @param basis how many runs the estimate is the average of
 * @param atBudget whether its next run would take it past its budget
 */
public record BackfillCost(
    PricedUsage spent, Optional<PricedUsage> estimate, long basis, boolean atBudget) {}
