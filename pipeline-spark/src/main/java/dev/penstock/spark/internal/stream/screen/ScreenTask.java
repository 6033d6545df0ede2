package dev.penstock.spark.internal.stream.screen;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.stream.EventTimeField;
import dev.penstock.quality.internal.stream.StepScreen;
import dev.penstock.quality.internal.stream.StreamRules;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.spark.internal.quality.FrameCells;
import dev.penstock.spark.internal.quality.RecordSerializer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Screens and measures one partition of a step's rows, on an executor, in one pass.
 *
 * @param definition the stream's definition, as JSON
 * @param refused the rows that the sink has refused, by their ids
 * @param unjudged the ids of the row rules whose columns the frame lacks
 */
record ScreenTask(
    String definition,
    String asset,
    FrameCells cells,
    Set<String> unjudged,
    SinkDemands demands,
    Map<Long, String> refused)
    implements FlatMapFunction<Iterator<Row>, byte[]> {
  private static final int CHUNK_ROWS = 1_024;

  /** Spark's {@code monotonically_increasing_id} keeps a row's partition above this many bits. */
  private static final int ROW_BITS = 33;

  /**
   * What was found in some partitions.
   *
   * @param values of the rows that passed
   * @param failed why each other row is set aside, by its id
   */
  record ScreenResult(MetricValues values, EventSpans times, Map<Long, String> failed) {}

  @Override
  public Iterator<byte[]> call(Iterator<Row> rows) throws InterruptedException {
    if (!rows.hasNext()) {
      return Collections.emptyIterator();
    }
    StreamRules rules =
        requireNonNull(StreamRules.of(JsonCodec.read(definition, PipelineSpec.class)).get(asset));
    StepScreen screen = new StepScreen(rules);
    EventTimeField eventTime = EventTimeField.of(rules).orElse(null);
    String timeless =
        rules.eventTime().map(it -> "event_time: " + it.name() + " is null or no time").orElse("");
    SinkDemands.RowTest sink = demands.open();
    EventSpans.SpanCollector times = new EventSpans.SpanCollector();
    Map<Long, String> failed = new HashMap<>();
    long id = (long) TaskContext.getPartitionId() << ROW_BITS;
    while (rows.hasNext()) {
      List<Map<String, @Nullable Object>> chunk = new ArrayList<>(CHUNK_ROWS);
      while (chunk.size() < CHUNK_ROWS && rows.hasNext()) {
        chunk.add(cells.read(rows.next()));
      }
      SortedMap<Integer, List<String>> broken = screen.screen(chunk);
      List<Object> kept = new ArrayList<>(chunk.size());
      for (int i = 0; i < chunk.size(); i++, id++) {
        Map<String, @Nullable Object> row = chunk.get(i);
        long millis = eventTime == null ? 0 : eventTime.millis(row);
        String reason = broken.isEmpty() ? null : reason(broken.get(i));
        if (reason == null) {
          reason = millis == EventTimeField.NONE ? timeless : sink.objection(row);
        }
        if (reason == null && !refused.isEmpty()) {
          reason = refused.get(id);
        }
        if (reason != null) {
          failed.put(id, reason.intern());
          continue;
        }
        kept.add(row);
        if (eventTime != null) {
          times.add(millis);
        }
      }
      screen.tally(kept);
    }
    return RecordSerializer.result(new ScreenResult(screen.finish(), times.spans(), failed));
  }

  private @Nullable String reason(@Nullable List<String> broken) {
    if (broken == null) {
      return null;
    }
    List<String> judged =
        broken.stream()
            .filter(it -> unjudged.stream().noneMatch(id -> it.startsWith(id + ": ")))
            .toList();
    return judged.isEmpty() ? null : String.join("; ", judged);
  }
}
