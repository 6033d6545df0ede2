package dev.penstock.spark.internal.quality;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.measure.Hits;
import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.rows.Gap;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Compares real keys, by grouping and joining them. The driver gets only counts. */
record KeyPass(Frame frame, Findings findings) {
  private static final Measure OVERSIZED = Measure.Failure.oversized("the key", "");

  void measure(Map<Metric.Repeats, Suspects> suspects, SparkEngine.Related related)
      throws InterruptedException {
    List<Metric.Repeats> few =
        suspects.keySet().stream()
            .filter(key -> !requireNonNull(suspects.get(key)).areTooMany())
            .toList();
    // Every repeat of a key is among its suspects, and other rows add none.
    repeats(
        few,
        few.stream()
            .map(key -> requireNonNull(suspects.get(key)).include(HashPass.hash(frame, key)))
            .reduce(functions.lit(false), org.apache.spark.sql.Column::or));
    repeats(findings.open(Metric.Repeats.class), functions.lit(true));
    for (Metric.Orphans key : findings.open(Metric.Orphans.class)) {
      try {
        Faults.guard(() -> orphans(key, related))
            .ifPresent(failure -> findings.putEverywhere(key, failure));
      } catch (UnreadableDataException e) {
        findings.putEverywhere(
            key, new Measure.Failure("in " + key.targetNames().get(0) + ", " + e.reason()));
      }
      findings.putEverywhere(key, Measure.Count.of(Hits.NONE));
    }
  }

  private void repeats(List<Metric.Repeats> keys, org.apache.spark.sql.Column condition) {
    if (keys.isEmpty()) {
      return;
    }
    List<Row> counts =
        KeyRows.of(frame, condition, keys.stream().map(Metric::columns).toList())
            .groupBy("part", "metric", "state", "bytes")
            .count()
            .groupBy("part", "metric")
            .agg(
                sum("count - 1", "state = " + KeyRows.WHOLE),
                sum("count - 1", "state = " + KeyRows.PARTLY_NULL),
                sum("count", "state IN (%s, %s)".formatted(KeyRows.PARTLY_NULL, KeyRows.NULL)),
                sum("count", "state = " + KeyRows.OVERSIZED))
            .collectAsList();
    for (Row row : counts) {
      Metric.Repeats key = keys.get(row.getInt(1));
      Measure.Count whole = Measure.Count.of(Hits.of(row.getLong(2)));
      findings.put(
          row.getInt(0),
          key,
          row.getLong(5) > 0
              ? OVERSIZED
              : key.primary()
                  ? whole.with(whole.hits(), Hits.of(row.getLong(4)))
                  : whole.plus(Measure.Count.of(Hits.of(row.getLong(3)))));
    }
    keys.forEach(key -> findings.putEverywhere(key, Measure.Count.of(Hits.NONE)));
  }

  /** Records the parts that have orphans, or else says why none can be found. */
  private Optional<Measure> orphans(Metric.Orphans key, SparkEngine.Related related)
      throws UnreadableDataException {
    List<Frame> targets =
        (key.own() ? List.of(frame.original()) : related.find(key))
            .stream()
                .map(rows -> new Frame("the data", List.of(rows), key.targetColumns()))
                .toList();
    if (targets.isEmpty()) {
      return Optional.of(Measure.Failure.noDataFor(key.targetNames().get(0)));
    }
    List<Dataset<Row>> known = new ArrayList<>();
    for (Frame target : targets) {
      Optional<Gap> gap = target.gap(key.targetColumns());
      if (gap.isPresent()) {
        throw new UnreadableDataException(gap.get().cause());
      }
      known.add(
          KeyRows.of(target, functions.lit(true), List.of(key.targetColumns()))
              .where("state = " + KeyRows.WHOLE)
              .selectExpr("bytes AS target")
              .distinct());
    }
    // The hint rules out a broadcast, which would bring the target's keys to the driver.
    List<Row> counts =
        KeyRows.of(frame, functions.lit(true), List.of(key.columns()))
            .where("state IN (%s, %s)".formatted(KeyRows.WHOLE, KeyRows.OVERSIZED))
            .groupBy("part", "state", "bytes")
            .count()
            .join(Frame.union(known).hint("merge"), functions.expr("bytes = target"), "left_anti")
            .groupBy("part")
            .agg(sum("count", "TRUE"), sum("count", "state = " + KeyRows.OVERSIZED))
            .collectAsList();
    counts.forEach(
        row ->
            findings.put(
                row.getInt(0),
                key,
                row.getLong(2) > 0 ? OVERSIZED : Measure.Count.of(Hits.of(row.getLong(1)))));
    return Optional.empty();
  }

  private static org.apache.spark.sql.Column sum(String number, String condition) {
    return functions.expr("sum(IF(" + condition + ", " + number + ", 0))");
  }
}
