package dev.penstock.spark.internal.stream.screen;

import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.stream.StreamRules;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.spark.internal.quality.FrameCells;
import dev.penstock.spark.internal.quality.RecordSerializer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Screens and measures what each step has for one output, with one Spark job. */
public final class OutputScreen {
  private final String definition;
  private final String asset;
  private final StreamRules rules;
  private final SinkDemands demands;

  public OutputScreen(PipelineSpec stream, String asset, StreamRules rules, SinkDemands demands) {
    definition = JsonCodec.write(stream);
    this.asset = asset;
    this.rules = rules;
    this.demands = demands;
  }

  /**
   * Screens the rows of a {@link HeldFrame}.
   *
   * @param refused the rows that the sink has refused since an earlier screen, by their ids
   */
  public ScreenedRows screen(Dataset<Row> frame, Map<Long, String> refused) {
    List<DataMetric> metrics = rules.plan().metrics();
    List<String> wanted =
        Stream.concat(
                Stream.concat(
                        metrics.stream(),
                        rules.rowRules().stream().map(StreamRules.RowRule::metric))
                    .flatMap(metric -> metric.columns().stream()),
                rules.eventTime().stream())
            .map(column -> column.root().name())
            .distinct()
            .toList();
    HeaderIndex header = new HeaderIndex("the frame", List.of(frame.columns()), wanted, false);
    Map<String, ColumnGap> gaps = header.gaps();
    rules
        .eventTime()
        .filter(column -> gaps.containsKey(column.name()))
        .ifPresent(
            column -> {
              throw PipelineException.invalid(
                  "Cannot write %s: its rows have no column %s, which is its event_time. Add it."
                      .formatted(asset, column.name()));
            });
    Set<String> needed =
        IntStream.range(0, wanted.size())
            .map(header::position)
            .filter(position -> position >= 0)
            .mapToObj(position -> frame.columns()[position])
            .collect(Collectors.toSet());
    FrameCells cells =
        new FrameCells(frame, name -> demands != SinkDemands.NONE || needed.contains(name));
    // A missing column is the fault of the code, so it blocks the step and makes no letters.
    Set<String> unjudged =
        rules.rowRules().stream()
            .filter(rule -> ColumnGap.among(gaps, rule.metric().columns()).isPresent())
            .map(StreamRules.RowRule::id)
            .collect(Collectors.toSet());

    long rows = 0;
    Map<DataMetric, MetricValue> measures = new HashMap<>();
    EventSpans times = EventSpans.NONE;
    Map<Long, String> failed = new HashMap<>();
    for (byte[] packed :
        cells
            .select(frame)
            .javaRDD()
            .mapPartitions(new ScreenTask(definition, asset, cells, unjudged, demands, refused))
            .collect()) {
      ScreenTask.ScreenResult part = RecordSerializer.unpack(packed);
      rows += part.values().rows();
      part.values()
          .measures()
          .forEach((metric, value) -> measures.merge(metric, value, MetricValue::plus));
      times = times.plus(part.times());
      failed.putAll(part.failed());
    }
    for (DataMetric metric : rows == 0 ? List.<DataMetric>of() : metrics) {
      ColumnGap.among(gaps, metric.columns())
          .ifPresent(gap -> measures.put(metric, new MetricValue.NoColumn(gap)));
    }
    MetricValues values = new MetricValues(rows, MatchedRows.NONE, measures, Set.of());
    return new ScreenedRows(frame, new WindowGate.MeasuredOutput(values, times), failed);
  }
}
