package dev.penstock.spark.internal.quality;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.scan.RowEngine;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** Runs the row engine on the executors, for all but keys and queries, and adds up its measures. */
final class RowPass {
  private static final ContractTable NO_TABLE =
      new ContractTable("", "", List.of(), Set.of(), Map.of(), List.of());

  private RowPass() {}

  static void measure(CheckedFrame frame, PartMetrics findings)
      throws UnreadableDataException, InterruptedException {
    Map<Integer, List<DataMetric>> wanted = new HashMap<>();
    for (int part = 0; part < findings.parts(); part++) {
      List<DataMetric> metrics =
          findings.unmeasured(part).stream().flatMap(RowPass::rowMetrics).distinct().toList();
      if (!metrics.isEmpty()) {
        wanted.put(part, metrics);
      }
    }
    if (wanted.isEmpty()) {
      return;
    }
    List<DataMetric> all = wanted.values().stream().flatMap(List::stream).distinct().toList();
    RowFeed feed = RowFeed.of(frame, all.stream().flatMap(metric -> metric.columns().stream()));
    byte[] packed = RecordSerializer.pack(wanted);
    var inParts = functions.col(CheckedFrame.PART).isin(wanted.keySet().toArray());
    byte[] merged =
        feed.select(frame, inParts.and(PatternPrefilter.suspects(frame, all)))
            .javaRDD()
            .mapPartitions(
                rows -> RecordSerializer.result(scan(rows, feed, RecordSerializer.unpack(packed))))
            .fold(RecordSerializer.pack(Map.of()), RecordSerializer.merging(RowPass::merge));
    Map<Integer, List<MetricValue>> found = RecordSerializer.unpack(merged);
    for (var entry : wanted.entrySet()) {
      List<MetricValue> measures = found.get(entry.getKey());
      measures = measures == null ? measure(entry.getValue(), batch -> {}) : measures;
      record(findings, entry.getKey(), entry.getValue(), measures);
    }
  }

  /** Measures some metrics over the rows of a source, in no order. */
  static List<MetricValue> measure(List<DataMetric> metrics, RowSource source)
      throws UnreadableDataException, InterruptedException {
    MetricValues found =
        RowEngine.measure(
            new MetricPlan(NO_TABLE, metrics, key -> Optional.empty(), rows -> {}),
            batch -> {
              batch.markUnordered();
              source.read(batch);
              batch.endPart(Map.of());
            },
            List.of());
    return metrics.stream().map(found::of).toList();
  }

  /**
   * What this pass measures for a metric. For a key, that is whether its nested columns are there.
   */
  private static Stream<DataMetric> rowMetrics(DataMetric metric) {
    return metric instanceof DataMetric.OfColumn
        ? Stream.of(metric)
        : metric.columns().stream()
            .filter(column -> column.parent().isPresent())
            .map(DataMetric.ColumnPresence::new);
  }

  private static void record(
      PartMetrics findings, int part, List<DataMetric> metrics, List<MetricValue> measures) {
    for (DataMetric metric : findings.unmeasured(part)) {
      rowMetrics(metric)
          .map(each -> measures.get(metrics.indexOf(each)))
          .filter(
              measure ->
                  metric instanceof DataMetric.OfColumn || measure instanceof MetricValue.NoColumn)
          .forEach(measure -> findings.put(part, metric, measure));
    }
  }

  private static Map<Integer, List<MetricValue>> scan(
      Iterator<Row> rows, RowFeed feed, Map<Integer, List<DataMetric>> wanted)
      throws UnreadableDataException, InterruptedException {
    Map<Integer, List<MetricValue>> found = new HashMap<>();
    PartIterator parts = new PartIterator(rows);
    while (parts.hasNext()) {
      int part = parts.part();
      RowSource source =
          batch -> {
            RowFeed.BatchFiller filler = feed.into(batch);
            while (parts.continues(part)) {
              filler.add(parts.next());
            }
          };
      found.merge(part, measure(requireNonNull(wanted.get(part)), source), RowPass::add);
    }
    return found;
  }

  private static Map<Integer, List<MetricValue>> merge(
      Map<Integer, List<MetricValue>> some, Map<Integer, List<MetricValue>> more) {
    Map<Integer, List<MetricValue>> all = new HashMap<>(some);
    more.forEach((part, measures) -> all.merge(part, measures, RowPass::add));
    return all;
  }

  private static List<MetricValue> add(List<MetricValue> some, List<MetricValue> more) {
    return IntStream.range(0, some.size()).mapToObj(i -> some.get(i).plus(more.get(i))).toList();
  }
}
