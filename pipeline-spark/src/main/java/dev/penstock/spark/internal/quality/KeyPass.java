package dev.penstock.spark.internal.quality;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.spark.internal.quality.redaction.SparkFailures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Compares real keys, by grouping and joining them. The driver gets only counts. */
record KeyPass(CheckedFrame frame, PartMetrics findings) {
  private static final MetricValue OVERSIZED = MetricValue.NotMeasured.oversized("the key", "");

  void measure(
      Map<DataMetric.RepeatedKeys, RepeatedHashes> suspects, SparkEngine.RelatedFrames related)
      throws InterruptedException {
    List<DataMetric.RepeatedKeys> few =
        suspects.keySet().stream()
            .filter(key -> !requireNonNull(suspects.get(key)).areTooMany())
            .toList();
    // Every repeated key has a repeated hash, so only the rows with such a hash are compared.
    repeats(
        few,
        few.stream()
            .map(key -> requireNonNull(suspects.get(key)).include(HashPass.hash(frame, key)))
            .reduce(functions.lit(false), Column::or));
    repeats(findings.unmeasured(DataMetric.RepeatedKeys.class), functions.lit(true));
    for (DataMetric.OrphanKeys key : findings.unmeasured(DataMetric.OrphanKeys.class)) {
      try {
        SparkFailures.guard(() -> orphans(key, related))
            .ifPresent(failure -> findings.putEverywhere(key, failure));
      } catch (UnreadableDataException e) {
        findings.putEverywhere(
            key, new MetricValue.NotMeasured("in " + key.targetNames().get(0) + ", " + e.reason()));
      }
      findings.putEverywhere(key, MetricValue.RowCounts.ZERO);
    }
  }

  private void repeats(List<DataMetric.RepeatedKeys> keys, Column condition) {
    if (keys.isEmpty()) {
      return;
    }
    List<Row> counts =
        KeyRows.of(frame, condition, keys.stream().map(DataMetric::columns).toList())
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
      DataMetric.RepeatedKeys key = keys.get(row.getInt(1));
      MetricValue found =
          key.primary()
              ? MetricValue.RowCounts.of(row.getLong(2), row.getLong(4), false)
              : MetricValue.RowCounts.of(row.getLong(2) + row.getLong(3), 0, false);
      findings.put(row.getInt(0), key, row.getLong(5) > 0 ? OVERSIZED : found);
    }
    keys.forEach(key -> findings.putEverywhere(key, MetricValue.RowCounts.ZERO));
  }

  /** Records the parts that have orphans, or else says why none can be found. */
  private Optional<MetricValue> orphans(
      DataMetric.OrphanKeys key, SparkEngine.RelatedFrames related) throws UnreadableDataException {
    List<CheckedFrame> targets =
        (key.own() ? List.of(frame.original()) : related.find(key))
            .stream()
                .map(rows -> new CheckedFrame("the data", List.of(rows), key.targetColumns()))
                .toList();
    if (targets.isEmpty()) {
      return Optional.of(MetricValue.NotMeasured.noDataFor(key.targetNames().get(0)));
    }
    List<Dataset<Row>> known = new ArrayList<>();
    for (CheckedFrame target : targets) {
      Optional<ColumnGap> gap = target.gap(key.targetColumns());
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
            .join(
                CheckedFrame.union(known).hint("merge"),
                functions.expr("bytes = target"),
                "left_anti")
            .groupBy("part")
            .agg(sum("count", "TRUE"), sum("count", "state = " + KeyRows.OVERSIZED))
            .collectAsList();
    for (Row row : counts) {
      MetricValue found = MetricValue.RowCounts.of(row.getLong(1), 0, false);
      findings.put(row.getInt(0), key, row.getLong(2) > 0 ? OVERSIZED : found);
    }
    return Optional.empty();
  }

  private static Column sum(String number, String condition) {
    return functions.expr("sum(IF(" + condition + ", " + number + ", 0))");
  }
}
