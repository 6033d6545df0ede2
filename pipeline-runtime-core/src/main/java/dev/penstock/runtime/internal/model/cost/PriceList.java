package dev.penstock.runtime.internal.model.cost;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Map;

/**
 * The policy's prices. What has no price is free.
 *
 * @param figures the price of one unit of each figure that jobs report
 */
public record PriceList(
    String currency,
    BigDecimal runHour,
    BigDecimal cpuHour,
    BigDecimal gigabyte,
    BigDecimal millionRows,
    Map<String, BigDecimal> figures) {
  private static final long MILLIS_PER_HOUR = 3_600_000;

  public MoneyAmount price(UsageTotal usage) {
    MeasuredUsage measured = usage.measured();
    BigDecimal sum =
        part(usage.millis(), runHour, MILLIS_PER_HOUR)
            .add(part(measured.cpuMillis(), cpuHour, MILLIS_PER_HOUR))
            .add(part(measured.bytes(), gigabyte, 1_000_000_000))
            .add(part(measured.rows(), millionRows, 1_000_000));
    for (Map.Entry<String, BigDecimal> figure : measured.figures().entrySet()) {
      sum =
          sum.add(
              figure.getValue().multiply(figures.getOrDefault(figure.getKey(), BigDecimal.ZERO)));
    }
    return new MoneyAmount(UsageFigures.plain(sum), currency);
  }

  private static BigDecimal part(long count, BigDecimal price, long per) {
    return BigDecimal.valueOf(count)
        .multiply(price)
        .divide(BigDecimal.valueOf(per), MathContext.DECIMAL128);
  }
}
