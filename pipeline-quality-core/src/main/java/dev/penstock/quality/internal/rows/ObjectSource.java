package dev.penstock.quality.internal.rows;

import dev.penstock.quality.internal.model.DataColumn;
import java.util.Iterator;
import java.util.Map;

/** Java records, beans or maps, as one part. */
public record ObjectSource(Iterable<?> rows) implements RowSource {
  @Override
  public void read(RowBatch batch) throws UnreadableDataException, InterruptedException {
    ObjectRows reader = new ObjectRows(batch, Map.of());
    for (Object row : rows) {
      reader.add(row);
    }
    reader.end();
  }

  /** Gives every row to {@code batch}, and to {@code suspects} those that a sieve holds back. */
  public void read(RowBatch batch, RowBatch suspects, Map<DataColumn, CellFilter> sieves)
      throws UnreadableDataException, InterruptedException {
    ObjectRows all = new ObjectRows(batch, Map.of());
    ObjectRows some = new ObjectRows(suspects, sieves);
    for (Iterator<?> rest = rows.iterator(); rest.hasNext(); ) {
      sift(rest, all, some, suspects);
    }
    all.end();
    some.end();
  }

  /** A few rows at a time, since a loop that never returns is compiled less well. */
  private static void sift(Iterator<?> rest, ObjectRows all, ObjectRows some, RowBatch suspects)
      throws UnreadableDataException, InterruptedException {
    for (int i = 0; i < 256 && rest.hasNext(); i++) {
      Object row = rest.next();
      all.add(row);
      if (some.passes(row)) {
        suspects.skipRow();
      } else {
        some.add(row);
      }
    }
  }
}
