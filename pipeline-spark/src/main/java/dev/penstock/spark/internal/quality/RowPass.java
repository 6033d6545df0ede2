package dev.penstock.spark.internal.quality;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.measure.Measurement;
import dev.penstock.quality.internal.measure.Plan;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.model.Table;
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
  private static final Table NO_TABLE = new Table("", "", List.of(), Set.of(), Map.of(), List.of());

  private RowPass() {}

  static void measure(Frame frame, Findings findings)
      throws UnreadableDataException, InterruptedException {
    Map<Integer, List<Metric>> wanted = new HashMap<>();
    for (int part = 0; part < findings.parts(); part++) {
      List<Metric> metrics =
          findings.open(part).stream().flatMap(RowPass::share).distinct().toList();
      if (!metrics.isEmpty()) {
        wanted.put(part, metrics);
      }
    }
    if (wanted.isEmpty()) {
      return;
    }
    List<Metric> all = wanted.values().stream().flatMap(List::stream).distinct().toList();
    Feed feed = Feed.of(frame, all.stream().flatMap(metric -> metric.columns().stream()));
    byte[] packed = Wire.pack(wanted);
    Map<Integer, List<Measure>> found =
        Wire.unpack(
            feed.select(
                    frame,
                    functions
                        .col(Frame.PART)
                        .isin(wanted.keySet().toArray())
                        .and(PatternSieve.suspects(frame, all)))
                .javaRDD()
                .mapPartitions(
                    rows -> List.of(Wire.pack(scan(rows, feed, Wire.unpack(packed)))).iterator())
                .fold(
                    Wire.pack(Map.of()),
                    (some, more) -> Wire.pack(merge(Wire.unpack(some), Wire.unpack(more)))));
    for (var entry : wanted.entrySet()) {
      List<Measure> measures = found.get(entry.getKey());
      record(
          findings,
          entry.getKey(),
          entry.getValue(),
          measures == null ? measure(entry.getValue(), batch -> {}) : measures);
    }
  }

  /** A measure for each metric, of rows that the source gives with no part around them. */
  static List<Measure> measure(List<Metric> metrics, RowSource source)
      throws UnreadableDataException, InterruptedException {
    Measurement found =
        RowEngine.measure(
            new Plan(NO_TABLE, metrics, key -> Optional.empty(), rows -> {}),
            batch -> {
              batch.beUnordered();
              source.read(batch);
              batch.endPart(Map.of());
            },
            List.of());
    return metrics.stream().map(found::of).toList();
  }

  /** Of a key, only the rows can show whether its nested columns can be told from others. */
  private static Stream<Metric> share(Metric metric) {
    return metric instanceof Metric.OfColumn
        ? Stream.of(metric)
        : metric.columns().stream()
            .filter(column -> column.parent().isPresent())
            .map(Metric.Presence::new);
  }

  private static void record(
      Findings findings, int part, List<Metric> metrics, List<Measure> measures) {
    for (Metric metric : findings.open(part)) {
      share(metric)
          .map(each -> measures.get(metrics.indexOf(each)))
          .filter(
              measure -> metric instanceof Metric.OfColumn || measure instanceof Measure.Missing)
          .forEach(measure -> findings.put(part, metric, measure));
    }
  }

  private static Map<Integer, List<Measure>> scan(
      Iterator<Row> rows, Feed feed, Map<Integer, List<Metric>> wanted)
      throws UnreadableDataException, InterruptedException {
    Map<Integer, List<Measure>> found = new HashMap<>();
    Stretches stretches = new Stretches(rows);
    while (stretches.hasNext()) {
      int part = stretches.part();
      found.merge(
          part,
          measure(
              requireNonNull(wanted.get(part)),
              batch -> {
                Feed.Filler filler = feed.into(batch);
                while (stretches.continues(part)) {
                  filler.add(stretches.next());
                }
              }),
          RowPass::add);
    }
    return found;
  }

  private static Map<Integer, List<Measure>> merge(
      Map<Integer, List<Measure>> some, Map<Integer, List<Measure>> more) {
    Map<Integer, List<Measure>> all = new HashMap<>(some);
    more.forEach((part, measures) -> all.merge(part, measures, RowPass::add));
    return all;
  }

  private static List<Measure> add(List<Measure> some, List<Measure> more) {
    return IntStream.range(0, some.size()).mapToObj(i -> some.get(i).plus(more.get(i))).toList();
  }
}
