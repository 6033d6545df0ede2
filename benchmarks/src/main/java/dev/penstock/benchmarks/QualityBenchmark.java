package dev.penstock.benchmarks;

import dev.penstock.quality.Data;
import dev.penstock.quality.DataContract;
import dev.penstock.quality.Property;
import dev.penstock.quality.QualityReport;
import java.util.AbstractList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The row engine beside a hand-written loop, and beside itself on ten times the rows. */
public final class QualityBenchmark {
  private static final int ROWS = 5_000_000;
  private static final int REPEAT_EVERY = 1_000_000;

  private record KeyedRecord(String key) {}

  private QualityBenchmark() {}

  /** Takes {@code patterns}, {@code plain} or {@code keys}; each wants a JVM of its own. */
  public static void main(String[] args) {
    if (args[0].equals("keys")) {
      AlternatingTimer.report(
          "Exact uniqueness in a heap of " + (Runtime.getRuntime().maxMemory() >> 20) + " MiB",
          "5M keys",
          "50M keys",
          AlternatingTimer.medians(1, 3, () -> findRepeats(ROWS), () -> findRepeats(10 * ROWS)));
      return;
    }
    TwentyChecks checks = new TwentyChecks(args[0].equals("patterns"));
    String what = checks.patterns() ? "20 checks, 2 of them patterns" : "20 checks, no pattern";
    List<OrderRecord> orders = OrderRecord.generate(ROWS);
    System.gc();
    long expected = checks.byHand(orders);
    AlternatingTimer.report(
        what,
        "by hand",
        "by contract",
        AlternatingTimer.medians(
            3,
            9,
            () -> AlternatingTimer.expect(expected, checks.byHand(orders)),
            () -> AlternatingTimer.expect(expected, checks.byContract(orders))));
    AlternatingTimer.report(
        what,
        "5M rows",
        "50M rows",
        AlternatingTimer.medians(
            1,
            5,
            () -> AlternatingTimer.expect(expected, checks.byContract(cycle(orders, 1))),
            () -> AlternatingTimer.expect(10 * expected, checks.byContract(cycle(orders, 10)))));
  }

  private static List<OrderRecord> cycle(List<OrderRecord> orders, int times) {
    return new AbstractList<>() {
      @Override
      public OrderRecord get(int index) {
        return orders.get(index % ROWS);
      }

      @Override
      public int size() {
        return times * ROWS;
      }
    };
  }

  /** Keys of about 22 characters in no order, of which each millionth repeats the first. */
  private static void findRepeats(int count) {
    Stream<KeyedRecord> keys =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    new KeyedRecord(
                        "order-"
                            + Long.toHexString(
                                (i % REPEAT_EVERY == 0 ? 0 : i) * 0x9e3779b97f4a7c15L)));
    QualityReport report =
        DataContract.builder("keys")
            .property(Property.string("key").unique())
            .build()
            .check(Data.of(keys));
    AlternatingTimer.expect(
        count / REPEAT_EVERY - 1,
        report.failedChecks().get(0).observed().orElseThrow().longValueExact());
  }
}
