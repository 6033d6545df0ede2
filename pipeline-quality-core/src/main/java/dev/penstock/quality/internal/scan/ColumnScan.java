package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.CellVector;
import java.util.BitSet;
import java.util.List;

/** Finds the values of a column that break a demand. For one thread. */
public interface ColumnScan {
  /** Sets the bit of each such value. */
  void mark(CellVector cells, BitSet marks) throws InterruptedException;

  static ColumnScan of(DataMetric.BadValues metric) {
    List<ColumnScan> scans =
        metric.demands().stream().map(demand -> ColumnScans.of(demand, metric.column())).toList();
    return scans.size() == 1
        ? scans.get(0)
        : (cells, marks) -> {
          for (ColumnScan scan : scans) {
            scan.mark(cells, marks);
          }
        };
  }
}
