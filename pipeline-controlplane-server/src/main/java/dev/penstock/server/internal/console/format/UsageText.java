package dev.penstock.server.internal.console.format;

import dev.penstock.runtime.internal.model.cost.MoneyAmount;
import dev.penstock.runtime.internal.model.cost.PricedUsage;
import dev.penstock.runtime.internal.view.CostViews;
import java.util.Optional;

/** Words what runs have used, for the places where a page shows it apart from its cost. */
public final class UsageText {
  private UsageText() {}

  /** The cost, or the time if the policy has no prices. */
  public static String headline(PricedUsage used) {
    return used.cost()
        .map(MoneyAmount::toString)
        .orElseGet(() -> CostViews.time(used.usage().millis()));
  }

  /** The time and whatever else was measured, without the cost. */
  public static String measures(PricedUsage used) {
    return CostViews.describe(new PricedUsage(used.usage(), Optional.empty()));
  }
}
