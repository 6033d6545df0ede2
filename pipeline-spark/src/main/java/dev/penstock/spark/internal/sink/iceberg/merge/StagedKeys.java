package dev.penstock.spark.internal.sink.iceberg.merge;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The change that a merge makes for each key: a row or a deletion, and its version. */
public final class StagedKeys {
  /** The change for one key. The version is null if the merge has no version column. */
  record KeyChange(boolean isDeletion, @Nullable Object version) {}

  private final Map<List<Object>, KeyChange> changes = new HashMap<>();

  /** For a key that is staged again after being deleted, the highest of those deletions. */
  private final Map<List<Object>, KeyChange> earlierDeletions = new HashMap<>();

  private final MergeColumns merge;
  private final Schema columns;
  private final RowKey key;
  private final RowKey version;
  private final Comparator<@Nullable Object> order;

  /** Reads the staged files, and fails with BAD_DATA unless they hold one change for each key. */
  public StagedKeys(Table table, SnapshotFiles files, MergeColumns merge) throws IOException {
    this.merge = merge;
    columns = merge.identifying(table.schema());
    key = new RowKey(columns, merge.keys());
    version = new RowKey(columns, merge.version().stream().toList());
    order =
        merge.version().isEmpty()
            ? Comparator.nullsFirst(null)
            : Comparator.nullsFirst(
                Comparators.<Object>forType(
                    columns.findType(merge.version().get()).asPrimitiveType()));
    Utf8Check.read(table, files.data(), columns, row -> add(row, false));
    Utf8Check.read(table, files.deletes(), columns, row -> add(row, true));
  }

  Map<List<Object>, KeyChange> changes() {
    return changes;
  }

  /** Whether a change replaces a row or deletion that has this version. The change wins a tie. */
  boolean prevails(KeyChange change, @Nullable Object existing) {
    return order.compare(change.version(), existing) >= 0;
  }

  /** Whether the row with this key and version is deleted before a newer one is staged. */
  boolean deletesFirst(List<Object> values, @Nullable Object existing) {
    KeyChange deletion = earlierDeletions.get(values);
    return deletion != null && prevails(deletion, existing);
  }

  /** Whether a row is newer than a deletion of its key. */
  boolean outlives(KeyChange row, @Nullable Object deletion) {
    return order.compare(row.version(), deletion) > 0;
  }

  /** Builds a row of the given schema that holds only a key and its version. */
  Record row(List<Object> values, Schema shape) {
    Record row = GenericRecord.create(shape);
    for (int i = 0; i < shape.columns().size(); i++) {
      Types.NestedField column = shape.columns().get(i);
      int at = merge.keys().indexOf(column.fieldId());
      if (at >= 0) {
        row.set(i, GenericDataUtil.internalToGeneric(column.type(), values.get(at)));
      } else if (merge.version().equals(Optional.of(column.fieldId()))) {
        row.set(
            i,
            GenericDataUtil.internalToGeneric(
                column.type(), requireNonNull(changes.get(values)).version()));
      }
    }
    return row;
  }

  /** Records one staged row or deletion. All rows must be added before any deletion. */
  private void add(Record row, boolean isDeletion) throws SinkException {
    List<Object> values = key.of(row);
    if (values.contains(null)) {
      throw bad("a staged key (%s) is null. Stage one row for each key", merge.keys());
    }
    if (version.of(row).contains(null)) {
      throw bad(
          "a staged version (%s) is null. Give every row and every deletion one",
          merge.version().stream().toList());
    }
    KeyChange change =
        new KeyChange(isDeletion, merge.version().isEmpty() ? null : version.of(row).get(0));
    KeyChange earlier = changes.putIfAbsent(values, change);
    if (earlier == null) {
      return;
    }
    if (!isDeletion) {
      throw bad("a staged key (%s) is repeated. Stage one row for each key", merge.keys());
    }
    if (!earlier.isDeletion() && merge.version().isEmpty()) {
      throw bad(
          "a key (%s) is both staged and deleted. Do one or the other, or set version_column",
          merge.keys());
    }
    if (prevails(change, earlier.version())) {
      changes.put(values, change);
    } else {
      earlierDeletions.merge(
          values, change, (one, other) -> prevails(one, other.version()) ? one : other);
    }
  }

  private SinkException bad(String message, List<Integer> ids) {
    return new SinkException(
        FailureClass.BAD_DATA,
        message.formatted(
            ids.stream().map(columns::findColumnName).collect(Collectors.joining(", "))));
  }
}
