package dev.penstock.spark.internal.sink.iceberg.merge;

import static java.util.Objects.requireNonNull;

import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * What a merge does to one state of main. It holds the staged keys and main's rows that have them,
 * and streams the staged rows.
 */
public final class MergePlan {
  /**
   * Is called for each row that the merge deletes, changes or adds, and not for a row that stays as
   * it is.
   */
  public interface ChangeVisitor {
    void visit(@Nullable Record before, @Nullable Record after) throws IOException;
  }

  private final Table table;
  private final SnapshotFiles files;
  private final MergeColumns merge;
  private final StagedKeys staged;
  private final RowKey key;
  private final RowKey version;
  private final List<Integer> indexes;
  private final List<Integer> versionIndexes;
  private final Utf8Check text;
  private final Map<List<Object>, List<StoredRow>> existing = new HashMap<>();
  private final Set<List<Object>> tombstoned = new HashSet<>();

  public MergePlan(
      IcebergTarget target, TableMetadata state, SnapshotFiles files, MergeColumns merge)
      throws IOException {
    this.files = files;
    this.merge = merge;
    table = target.at(state);
    staged = new StagedKeys(table, files, merge);
    key = new RowKey(table.schema(), merge.keys());
    version = new RowKey(table.schema(), merge.version().stream().toList());
    MainRowSearch.find(
        table,
        new RowLineage(table).columns(),
        key,
        staged.changes().keySet(),
        found ->
            existing.computeIfAbsent(key.of(found.row()), unused -> new ArrayList<>(1)).add(found));
    indexes = IntStream.range(0, table.schema().columns().size()).boxed().toList();
    versionIndexes = version.indexes();
    text = new Utf8Check(table, existing.values().stream().flatMap(List::stream).toList(), indexes);
    if (merge.version().isPresent() && existing.size() < staged.changes().size()) {
      new IcebergTombstones(target, state, merge)
          .read(
              (deleted, at) -> {
                StagedKeys.KeyChange change = staged.changes().get(deleted);
                if (change != null && !staged.outlives(change, at)) {
                  tombstoned.add(deleted);
                }
              });
    }
  }

  StagedKeys staged() {
    return staged;
  }

  /** Main's rows with this key. */
  List<StoredRow> existing(List<Object> values) {
    return existing.getOrDefault(values, List.of());
  }

  /**
   * Visits each change, and returns the keys whose rows must be removed from main. If main has a
   * key twice and only one of those rows changes, the other is visited too, since it has to be
   * written again.
   */
  public Set<List<Object>> walk(ChangeVisitor visitor) throws IOException {
    Set<List<Object>> replaced = new HashSet<>();
    Utf8Check.read(
        table,
        files.data(),
        table.schema(),
        row -> {
          List<Object> values = key.of(row);
          if (requireNonNull(staged.changes().get(values)).isDeletion()) {
            return;
          }
          if (!existing.containsKey(values) && !tombstoned.contains(values)) {
            visitor.visit(null, row);
          } else if (replace(values, row, visitor)) {
            replaced.add(values);
          }
        });
    for (var each : staged.changes().entrySet()) {
      if (each.getValue().isDeletion() && replace(each.getKey(), null, visitor)) {
        replaced.add(each.getKey());
      }
    }
    return replaced;
  }

  /**
   * Visits the changes to main's rows with one key, and returns whether there were any. A null row
   * stands for a deletion.
   */
  private boolean replace(List<Object> values, @Nullable Record row, ChangeVisitor visitor)
      throws IOException {
    StagedKeys.KeyChange change = requireNonNull(staged.changes().get(values));
    List<StoredRow> before = existing(values);
    List<@Nullable Record> after = new ArrayList<>();
    boolean changes = false;
    for (StoredRow stored : before) {
      text.require(stored, versionIndexes);
      Record old = stored.row();
      Record next;
      if (!staged.prevails(change, versionOf(old))) {
        next = updated(old, old);
      } else {
        next = row == null || staged.deletesFirst(values, versionOf(old)) ? row : updated(old, row);
      }
      changes |= next == null || differ(old, next) || mends(stored, next);
      after.add(next);
    }
    for (int i = 0; changes && i < before.size(); i++) {
      text.require(before.get(i), kept(before.get(i).row(), after.get(i)));
      visitor.visit(before.get(i).row(), after.get(i));
    }
    return changes;
  }

  /** Whether a change puts valid text in the place of bytes that only decode to the same. */
  private boolean mends(StoredRow before, Record after) {
    return indexes.stream()
        .anyMatch(i -> text.isInvalid(before, i) && !kept(before.row(), after).contains(i));
  }

  /** The indexes of the columns whose value a change takes from the table's row. */
  @SuppressWarnings("ReferenceEquality") // Such a value is the same object.
  private List<Integer> kept(Record before, @Nullable Record after) {
    return indexes.stream().filter(i -> after != null && after.get(i) == before.get(i)).toList();
  }

  /** A row's version; null if the merge has no version column, or the row has no value in it. */
  public @Nullable Object versionOf(Record row) {
    return merge.version().isEmpty() ? null : version.of(row).get(0);
  }

  /** Whether two rows differ in any column of the table. */
  public boolean differ(Record one, Record other) {
    return indexes.stream().anyMatch(i -> !Objects.deepEquals(one.get(i), other.get(i)));
  }

  private Record updated(Record old, Record row) {
    Record next = GenericRecord.create(table.schema());
    List<Types.NestedField> columns = table.schema().columns();
    for (int i = 0; i < columns.size(); i++) {
      next.set(i, (merge.staged().contains(columns.get(i).fieldId()) ? row : old).get(i));
    }
    return next;
  }
}
