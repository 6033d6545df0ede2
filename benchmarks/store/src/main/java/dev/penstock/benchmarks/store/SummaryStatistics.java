package dev.penstock.benchmarks.store;

import java.util.List;
import java.util.stream.IntStream;

/** Medians and ratios of measurements. */
final class SummaryStatistics {
  private SummaryStatistics() {}

  static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  /** The median of the rounds' own ratios, which a machine that changes pace disturbs least. */
  static double ratio(List<Double> dividends, List<Double> divisors) {
    return rounded(
        median(
            IntStream.range(0, dividends.size())
                .mapToObj(i -> dividends.get(i) / divisors.get(i))
                .toList()));
  }

  static double rounded(double value) {
    return Math.round(value * 100) / 100.0;
  }
}
