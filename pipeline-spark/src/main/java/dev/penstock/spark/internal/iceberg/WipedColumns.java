package dev.penstock.spark.internal.iceberg;

import dev.penstock.runtime.internal.model.Check;
import dev.penstock.runtime.internal.sink.IncrementConflicts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;

/**
 * Finds the columns that a job may have left out of its INSERT, and whose values a merge would
 * reset.
 */
final class WipedColumns {
  private final List<Types.NestedField> columns;

  /** The positions of the columns to which no staged row gives anything but their default. */
  private final List<Integer> unfilled = new ArrayList<>();

  private final Set<Integer> wiped = new HashSet<>();
  private long rows;

  WipedColumns(Table table, Contents files, MergeColumns merge) throws IOException {
    columns = table.schema().columns();
    if (merge.isGuessed() && !files.data().isEmpty()) {
      IntStream.range(0, columns.size())
          .filter(i -> merge.staged().contains(columns.get(i).fieldId()))
          .forEach(unfilled::add);
      new FileRows(table)
          .read(files.data(), table.schema(), row -> unfilled.removeIf(i -> isFilled(row, i)));
    }
  }

  boolean arePossible() {
    return !unfilled.isEmpty();
  }

  void add(Record before, Record after) {
    List<Integer> lost =
        unfilled.stream()
            .filter(i -> before.get(i) != null && !Objects.deepEquals(before.get(i), after.get(i)))
            .toList();
    wiped.addAll(lost);
    rows += lost.isEmpty() ? 0 : 1;
  }

  Optional<Check> check() {
    return rows == 0
        ? Optional.empty()
        : Optional.of(
            IncrementConflicts.wipedColumns(
                wiped.stream().sorted().map(i -> columns.get(i).name()).toList(), rows));
  }

  private boolean isFilled(Record row, int at) {
    Types.NestedField column = columns.get(at);
    return row.get(at) != null
        && !Objects.deepEquals(
            row.get(at), GenericDataUtil.internalToGeneric(column.type(), column.writeDefault()));
  }
}
