package dev.penstock.runtime.internal.model.cost;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a worker measures of an attempt. The attempt's time is taken from the store's clock.
 *
 * @param bytes the size of the files that it handed to the gate
 * @param rows the records that it wrote
 * @param figures the amounts that the job has reported, by name
 */
public record MeasuredUsage(
    long cpuMillis, long bytes, long rows, Map<String, BigDecimal> figures) {
  public static final MeasuredUsage NONE = new MeasuredUsage(0, 0, 0, Map.of());

  public MeasuredUsage {
    figures = Collections.unmodifiableMap(new TreeMap<>(figures));
  }

  MeasuredUsage plus(MeasuredUsage other) {
    Map<String, BigDecimal> sum = new TreeMap<>(figures);
    other.figures.forEach((name, amount) -> sum.merge(name, amount, BigDecimal::add));
    return new MeasuredUsage(
        cpuMillis + other.cpuMillis, bytes + other.bytes, rows + other.rows, sum);
  }

  /** Multiplies each amount by {@code times}, and divides it by {@code per}. */
  public MeasuredUsage scaled(long times, long per) {
    Map<String, BigDecimal> scaled = new TreeMap<>();
    figures.forEach((name, amount) -> scaled.put(name, scale(amount, times, per)));
    return new MeasuredUsage(
        scale(cpuMillis, times, per), scale(bytes, times, per), scale(rows, times, per), scaled);
  }

  static long scale(long amount, long times, long per) {
    return Math.round((double) amount * times / per);
  }

  private static BigDecimal scale(BigDecimal amount, long times, long per) {
    return UsageFigures.plain(
        amount
            .multiply(BigDecimal.valueOf(times))
            .divide(BigDecimal.valueOf(per), UsageFigures.SCALE, RoundingMode.HALF_UP));
  }
}
