package dev.penstock.quality.internal.stream;

import static java.util.stream.Collectors.toMap;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.rows.CellFilter;
import dev.penstock.quality.internal.rows.ObjectRows;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.scan.CellFilters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads Java rows for some metrics, for as long as a stream runs, so that the JVM compiles the
 * reading of each class once. A metric that a {@link CellFilter} covers sees only the rows that the
 * filter holds back.
 */
final class RowLanes {
  /** Is shown the rows that a metric has to see. */
  interface MetricListener {
    void rows(int metric, RowBatch batch) throws InterruptedException;
  }

  private final List<Lane> lanes = new ArrayList<>();
  private long firstOrdinal;

  private record Lane(RowBatch batch, ObjectRows reader, boolean filtered) {}

  RowLanes(List<? extends DataMetric> metrics, MetricListener listener) {
    List<Integer> filtered = new ArrayList<>();
    List<Integer> whole = new ArrayList<>();
    Map<DataColumn, List<ValueRule>> demands = new HashMap<>();
    for (int i = 0; i < metrics.size(); i++) {
      DataMetric metric = metrics.get(i);
      if (metric instanceof DataMetric.BadValues bad && CellFilters.canFilter(bad)) {
        demands.computeIfAbsent(bad.column(), column -> new ArrayList<>()).addAll(bad.demands());
        filtered.add(i);
      } else {
        (metric instanceof DataMetric.ColumnPresence ? filtered : whole).add(i);
      }
    }
    Map<DataColumn, CellFilter> filters =
        demands.entrySet().stream()
            .collect(toMap(Map.Entry::getKey, it -> CellFilters.of(it.getKey(), it.getValue())));
    for (boolean filtering : List.of(true, false)) {
      List<Integer> members = filtering ? filtered : whole;
      if (!members.isEmpty()) {
        RowBatch batch =
            new RowBatch(
                members.stream().flatMap(i -> metrics.get(i).columns().stream()).toList(),
                rows -> {
                  for (int metric : members) {
                    listener.rows(metric, rows);
                  }
                });
        batch.markUnordered();
        lanes.add(
            new Lane(batch, new ObjectRows(batch, filtering ? filters : Map.of()), filtering));
      }
    }
  }

  /** Shows the rows to the listener, which has seen all of them when this returns. */
  void read(List<?> rows) throws UnreadableDataException, InterruptedException {
    for (Lane lane : lanes) {
      firstOrdinal = lane.batch().rowsSoFar();
      ObjectRows reader = lane.reader();
      try {
        if (lane.filtered()) {
          for (Object row : rows) {
            reader.addIfSuspect(row);
          }
        } else {
          for (Object row : rows) {
            reader.add(row);
          }
        }
        lane.batch().flush();
      } catch (UnreadableDataException | RuntimeException e) {
        lane.batch().clear();
        throw e;
      }
    }
  }

  /** Where a row that the listener is being shown stands in the list that is being read. */
  int indexOf(RowBatch batch, int row) {
    return (int) (batch.ordinal(row) - firstOrdinal);
  }
}
