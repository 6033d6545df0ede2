package dev.penstock.runtime.internal.model.cost;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** An amount in the currency of the policy's prices. */
public record MoneyAmount(BigDecimal amount, String currency) {
  MoneyAmount plus(MoneyAmount other) {
    return new MoneyAmount(UsageFigures.plain(amount.add(other.amount)), currency);
  }

  /** Shows two decimals, or more where two would make a small amount look like nothing. */
  @Override
  public String toString() {
    boolean small = amount.signum() > 0 && amount.compareTo(new BigDecimal("0.01")) < 0;
    return small
        ? amount.round(new MathContext(2)).toPlainString() + " " + currency
        : String.format(Locale.ROOT, "%,.2f %s", amount, currency);
  }
}
