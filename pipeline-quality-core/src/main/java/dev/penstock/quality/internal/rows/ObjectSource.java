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

  /** Gives every row to {@code batch}, and to {@code suspects} those that a filter holds back. */
  public void read(RowBatch batch, RowBatch suspects, Map<DataColumn, CellFilter> filters)
      throws UnreadableDataException, InterruptedException {
    ObjectRows all = new ObjectRows(batch, Map.of());
    ObjectRows some = new ObjectRows(suspects, filters);
    for (Iterator<?> rest = rows.iterator(); rest.hasNext(); ) {
      readSome(rest, all, some, suspects);
    }
    all.end();
    some.end();
  }

  /** Reads a few rows in each call, since the JIT compiles a loop that never returns less well. */
  private static void readSome(Iterator<?> rest, ObjectRows all, ObjectRows some, RowBatch suspects)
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
