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

  private record Keyed(String key) {}

  private QualityBenchmark() {}

  /** Takes {@code patterns}, {@code plain} or {@code keys}; each wants a JVM of its own. */
  public static void main(String[] args) {
    if (args[0].equals("keys")) {
      Rounds.report(
          "Exact uniqueness in a heap of " + (Runtime.getRuntime().maxMemory() >> 20) + " MiB",
          "5M keys",
          "50M keys",
          Rounds.medians(1, 3, () -> findRepeats(ROWS), () -> findRepeats(10 * ROWS)));
      return;
    }
    TwentyChecks checks = new TwentyChecks(args[0].equals("patterns"));
    String what = checks.patterns() ? "20 checks, 2 of them patterns" : "20 checks, no pattern";
    List<Order> orders = Order.generate(ROWS);
    System.gc();
    long expected = checks.byHand(orders);
    Rounds.report(
        what,
        "by hand",
        "by contract",
        Rounds.medians(
            3,
            9,
            () -> Rounds.expect(expected, checks.byHand(orders)),
            () -> Rounds.expect(expected, checks.byContract(orders))));
    Rounds.report(
        what,
        "5M rows",
        "50M rows",
        Rounds.medians(
            1,
            5,
            () -> Rounds.expect(expected, checks.byContract(cycle(orders, 1))),
            () -> Rounds.expect(10 * expected, checks.byContract(cycle(orders, 10)))));
  }

  private static List<Order> cycle(List<Order> orders, int times) {
    return new AbstractList<>() {
      @Override
      public Order get(int index) {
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
    Stream<Keyed> keys =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    new Keyed(
                        "order-"
                            + Long.toHexString(
                                (i % REPEAT_EVERY == 0 ? 0 : i) * 0x9e3779b97f4a7c15L)));
    QualityReport report =
        DataContract.builder("keys")
            .property(Property.string("key").unique())
            .build()
            .check(Data.of(keys));
    Rounds.expect(
        count / REPEAT_EVERY - 1,
        report.failedChecks().get(0).observed().orElseThrow().longValueExact());
  }
}
