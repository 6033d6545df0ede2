package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.cost.MonthlyCost;
import dev.penstock.runtime.internal.model.cost.PricedUsage;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** Sums up what attempts have used, and prices it by the policy that is now in force. */
public interface CostStore {
  /**
   * One row for each month, pipeline and owner, in that order. An attempt counts in the month, in
   * UTC, in which it started.
   *
   * @param from any day of the first month
   * @param to any day of the last month, which is included
   * @throws PipelineException if that is no range, or has more than 120 months
   */
  List<MonthlyCost> byMonth(LocalDate from, LocalDate to, Optional<String> pipelineId);

  /** What all the attempts of a run have used so far. */
  PricedUsage ofRun(String runId);

  /**
   * Gives a backfill another budget.
   *
   * @throws PipelineException if the policy has no prices
   */
  void setBudget(String backfillId, BigDecimal budget);
}
