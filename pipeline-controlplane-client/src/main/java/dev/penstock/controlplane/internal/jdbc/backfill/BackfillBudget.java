package dev.penstock.controlplane.internal.jdbc.backfill;

import dev.penstock.controlplane.internal.jdbc.cost.UsageRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyDocument;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.cost.BackfillCost;
import dev.penstock.runtime.internal.model.cost.PriceList;
import dev.penstock.runtime.internal.model.cost.PricedUsage;
import dev.penstock.runtime.internal.model.cost.UsageTotal;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.RunStatus;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;

/** Estimates what a backfill will cost, and decides whether its budget allows another run. */
public final class BackfillBudget {
  private final Optional<PriceList> prices;
  private final Optional<BigDecimal> budget;
  private final UsageTotal ended;
  private final UsageTotal underWay;

  /** The runs whose average the next one is expected to use. It may have none. */
  private final UsageTotal sample;

  BackfillBudget(
      Optional<PriceList> prices,
      Optional<BigDecimal> budget,
      UsageTotal ended,
      UsageTotal underWay,
      UsageTotal sample) {
    this.prices = prices;
    this.budget = budget;
    this.ended = ended;
    this.underWay = underWay;
    this.sample = sample;
  }

  /**
   * Goes by the backfill's own runs once one has succeeded, since a past interval or a changed job
   * may cost more than the pipeline's recent runs did.
   */
  static BackfillBudget read(
      StoreTx tx, String id, PipelineSpec spec, Optional<BigDecimal> budget) {
    Map<RunStatus, UsageTotal> used = UsageRepository.ofBackfill(tx, id);
    return new BackfillBudget(
        PolicyRepository.review(tx).rules().prices(),
        budget,
        sum(used, true),
        sum(used, false),
        Optional.ofNullable(used.get(RunStatus.SUCCEEDED))
            .orElseGet(() -> UsageRepository.ofRecentRuns(tx, spec)));
  }

  /** Gives a backfill another budget, and returns whether that is a change. */
  public static boolean change(StoreTx tx, String id, BigDecimal amount) {
    BackfillRow row = BackfillRepository.lock(tx, id);
    requirePrices(PolicyRepository.review(tx).rules());
    DefaultBackfillRequest.BackfillTerms terms = row.terms().withBudget(Optional.of(amount));
    if (terms.equals(row.terms())) {
      return false;
    }
    BackfillRepository.amend(tx, id, terms, row.definitionDigest(), row.folder());
    AuditTrail.change(tx, "backfill.amended", id, "budget " + terms.budget().orElseThrow());
    return true;
  }

  static void requirePrices(PolicyDocument rules) {
    if (rules.prices().isEmpty()) {
      throw PipelineException.invalid(
          "Cannot give a backfill a budget: the policy has no prices. Apply one with 'prices', or leave the budget out.");
    }
  }

  /**
   * Whether one more run is expected to fit. Each unfinished run counts as an average one, unless
   * together they have used more already. With no average yet, runs go one at a time. If the prices
   * have been taken out of the policy, no run is known to fit.
   *
   * @param offered how many runs are about to start
   */
  boolean allowsAnother(long offered) {
    long unfinished = underWay.runs() + offered;
    if (budget.isEmpty() || prices.isEmpty()) {
      return budget.isEmpty();
    }
    if (sample.runs() == 0) {
      return unfinished == 0 && price(ended).compareTo(budget.get()) < 0;
    }
    BigDecimal committed = price(ended).add(price(underWay).max(price(sample.forRuns(unfinished))));
    return committed.add(price(sample.forRuns(1))).compareTo(budget.get()) <= 0;
  }

  /**
   * Whether it allows no further run, other than for want of an average that a running one will
   * give.
   */
  boolean isSpent() {
    return !allowsAnother(0) && (prices.isEmpty() || sample.runs() > 0 || underWay.runs() == 0);
  }

  /** Describes the cost of a backfill that has so many intervals yet to start. */
  BackfillCost describe(int unstarted, boolean atBudget) {
    return new BackfillCost(
        PricedUsage.of(ended.plus(underWay), prices),
        Optional.of(sample)
            .filter(it -> it.runs() > 0)
            .map(it -> PricedUsage.of(it.forRuns(unstarted), prices)),
        sample.runs(),
        atBudget);
  }

  private BigDecimal price(UsageTotal usage) {
    return prices.orElseThrow().price(usage).amount();
  }

  private static UsageTotal sum(Map<RunStatus, UsageTotal> byStatus, boolean ended) {
    return byStatus.entrySet().stream()
        .filter(each -> each.getKey().isFinal() == ended)
        .map(Map.Entry::getValue)
        .reduce(UsageTotal.NONE, UsageTotal::plus);
  }
}
