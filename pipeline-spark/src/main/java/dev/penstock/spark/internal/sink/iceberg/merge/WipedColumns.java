package dev.penstock.spark.internal.sink.iceberg.merge;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.spi.sink.IncrementConflicts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns that a job may have left out of an INSERT, and whose values a merge would
 * reset.
 */
public final class WipedColumns {
  private final List<Types.NestedField> columns;
  private final List<Integer> suspects;
  private final Set<Integer> wiped = new HashSet<>();
  private long rows;

  /** Watches the columns with these ids. */
  public WipedColumns(Schema table, List<Integer> unfilled) {
    columns = table.columns();
    suspects =
        IntStream.range(0, columns.size())
            .filter(i -> unfilled.contains(columns.get(i).fieldId()))
            .boxed()
            .toList();
  }

  /** The ids of the columns to which one of the statements gave nothing but their default. */
  public static List<Integer> unfilled(
      Table table, MergeColumns merge, List<List<DataFile>> statements) throws IOException {
    if (!merge.isGuessed()) {
      return List.of();
    }
    Set<Integer> unfilled = new HashSet<>();
    for (List<DataFile> files : statements) {
      List<Types.NestedField> left =
          new ArrayList<>(files.isEmpty() ? List.of() : table.schema().columns());
      for (int i = 0; i < files.size() && !left.isEmpty(); i++) {
        new IcebergFileRows(table)
            .read(
                List.of(files.get(i)),
                new Schema(List.copyOf(left)),
                row -> left.removeIf(column -> !isDefault(column, row.getField(column.name()))));
      }
      left.forEach(column -> unfilled.add(column.fieldId()));
    }
    return unfilled.stream().sorted().toList();
  }

  public boolean arePossible() {
    return !suspects.isEmpty();
  }

  public void add(Record before, Record after) {
    List<Integer> lost =
        suspects.stream()
            .filter(i -> before.get(i) != null && isDefault(columns.get(i), after.get(i)))
            .filter(i -> !Objects.deepEquals(before.get(i), after.get(i)))
            .toList();
    wiped.addAll(lost);
    rows += lost.isEmpty() ? 0 : 1;
  }

  public Optional<CheckResult> check() {
    return rows == 0
        ? Optional.empty()
        : Optional.of(
            IncrementConflicts.wipedColumns(
                wiped.stream().sorted().map(i -> columns.get(i).name()).toList(), rows));
  }

  private static boolean isDefault(Types.NestedField column, @Nullable Object value) {
    return value == null
        || Objects.deepEquals(
            value, GenericDataUtil.internalToGeneric(column.type(), column.writeDefault()));
  }
}
