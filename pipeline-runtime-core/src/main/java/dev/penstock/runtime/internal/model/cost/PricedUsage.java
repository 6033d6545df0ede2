package dev.penstock.runtime.internal.model.cost;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * What was used, and what that costs.
 *
 * @param cost empty if the policy has no prices
 */
public record PricedUsage(UsageTotal usage, Optional<MoneyAmount> cost) {
  public static final PricedUsage NONE = new PricedUsage(UsageTotal.NONE, Optional.empty());

  public static PricedUsage of(UsageTotal usage, Optional<PriceList> prices) {
    return new PricedUsage(usage, prices.map(list -> list.price(usage)));
  }

  public PricedUsage plus(PricedUsage other) {
    return new PricedUsage(
        usage.plus(other.usage),
        Stream.concat(cost.stream(), other.cost.stream()).reduce(MoneyAmount::plus));
  }
}
