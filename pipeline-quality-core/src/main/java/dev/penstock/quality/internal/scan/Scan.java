package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.rows.Cells;
import java.util.BitSet;
import java.util.List;

/** Finds the values of a column that break a demand. For one thread. */
public interface Scan {
  /** Sets the bit of each such value. */
  void mark(Cells cells, BitSet marks) throws InterruptedException;

  static Scan of(Metric.Violations metric) {
    List<Scan> scans =
        metric.demands().stream().map(demand -> Scans.of(demand, metric.column())).toList();
    return scans.size() == 1
        ? scans.get(0)
        : (cells, marks) -> {
          for (Scan scan : scans) {
            scan.mark(cells, marks);
          }
        };
  }
}
