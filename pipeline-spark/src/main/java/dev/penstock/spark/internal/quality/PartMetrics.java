package dev.penstock.spark.internal.quality;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Collects the metrics' values for each part. The first pass to measure a metric decides it. */
final class PartMetrics {
  private final List<MetricPlan> plans;
  private final List<Map<DataMetric, MetricValue>> measures = new ArrayList<>();
  private final List<Set<DataMetric>> pushedDown = new ArrayList<>();
  private final Map<Integer, Long> rows = new HashMap<>();

  PartMetrics(List<MetricPlan> plans) {
    this.plans = plans;
    plans.forEach(plan -> measures.add(new HashMap<>()));
  }

  int parts() {
    return plans.size();
  }

  ContractTable table() {
    return plans.get(0).table();
  }

  /** The columns that the contract describes, and those that a metric reads. */
  List<DataColumn> columns() {
    Stream<DataMetric> metrics = plans.stream().flatMap(plan -> plan.metrics().stream());
    return Stream.concat(
            table().topColumns().stream(), metrics.flatMap(it -> it.columns().stream()))
        .toList();
  }

  /** The metrics that have no value for this part yet. */
  List<DataMetric> unmeasured(int part) {
    return plans.get(part).metrics().stream()
        .filter(metric -> !measures.get(part).containsKey(metric))
        .toList();
  }

  /** The metrics of one kind that have no value yet for some part. */
  <M extends DataMetric> List<M> unmeasured(Class<M> kind) {
    return IntStream.range(0, parts())
        .boxed()
        .flatMap(part -> unmeasured(part).stream())
        .filter(kind::isInstance)
        .map(kind::cast)
        .distinct()
        .toList();
  }

  void put(int part, DataMetric metric, MetricValue measure) {
    measures.get(part).putIfAbsent(metric, measure);
  }

  void putEverywhere(DataMetric metric, MetricValue measure) {
    measures.forEach(part -> part.putIfAbsent(metric, measure));
  }

  void putRows(int part, long count) {
    rows.putIfAbsent(part, count);
  }

  boolean knowsRows() {
    return rows.size() == parts();
  }

  long allRows() {
    return rows.values().stream().mapToLong(Long::longValue).sum();
  }

  void markPushedDown() {
    measures.forEach(part -> pushedDown.add(Set.copyOf(part.keySet())));
  }

  List<MetricValues> measurements() {
    List<MetricValues> all = new ArrayList<>();
    for (int part = 0; part < parts(); part++) {
      long count = requireNonNull(rows.get(part));
      all.add(new MetricValues(count, MatchedRows.NONE, measures.get(part), pushedDown.get(part)));
    }
    return all;
  }
}
