package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.backfill.BackfillBudget;
import dev.penstock.controlplane.internal.jdbc.cost.UsageRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.cost.MonthlyCost;
import dev.penstock.runtime.internal.model.cost.PriceList;
import dev.penstock.runtime.internal.model.cost.PricedUsage;
import dev.penstock.runtime.internal.protocol.CostStore;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Prices what attempts have used by the policy in force. */
record JdbcCosts(StoreDatabase database) implements CostStore {
  private static final int MAX_MONTHS = 120;

  @Override
  public List<MonthlyCost> byMonth(LocalDate from, LocalDate to, Optional<String> pipelineId) {
    LocalDate first = from.withDayOfMonth(1);
    long months = ChronoUnit.MONTHS.between(first, to.withDayOfMonth(1)) + 1;
    if (months < 1 || months > MAX_MONTHS || first.getYear() < 1970 || first.getYear() > 9999) {
      throw PipelineException.invalid(
          "Cannot show the cost from %s to %s: that must be 1 to %s months, from 1970 on. Choose other months."
              .formatted(YearMonth.from(from), YearMonth.from(to), MAX_MONTHS));
    }
    return database.read(
        tx -> {
          Optional<PriceList> prices = prices(tx);
          return UsageRepository.byMonth(tx, first, first.plusMonths(months), pipelineId)
              .entrySet()
              .stream()
              .map(
                  sum ->
                      new MonthlyCost(
                          sum.getKey().month(),
                          sum.getKey().pipelineId(),
                          sum.getKey().owner(),
                          PricedUsage.of(sum.getValue(), prices)))
              .sorted(
                  Comparator.comparing(MonthlyCost::month)
                      .thenComparing(MonthlyCost::pipelineId)
                      .thenComparing(MonthlyCost::owner))
              .toList();
        });
  }

  @Override
  public PricedUsage ofRun(String runId) {
    return database.read(
        tx ->
            PricedUsage.of(
                UsageRepository.ofRuns(tx, List.of(RunRepository.get(tx, runId).runId())),
                prices(tx)));
  }

  @Override
  public void setBudget(String backfillId, BigDecimal budget) {
    database.change("budget", backfillId, tx -> BackfillBudget.change(tx, backfillId, budget));
  }

  private static Optional<PriceList> prices(StoreTx tx) {
    return PolicyRepository.review(tx).rules().prices();
  }
}
