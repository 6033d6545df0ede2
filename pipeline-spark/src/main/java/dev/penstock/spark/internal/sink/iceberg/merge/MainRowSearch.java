package dev.penstock.spark.internal.sink.iceberg.merge;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.Accessor;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.TypeUtil;

/**
 * Finds main's rows that have certain keys. Iceberg's own reader would hold all the keys of the
 * table's equality delete files; this holds only the rows that it finds, and streams the deletes.
 */
final class MainRowSearch {
  /** How many rows share one pass over the delete files. */
  private static final int BATCH = 100_000;

  /** A row with one of the keys, which one of its file's equality deletes may yet remove. */
  private static final class CandidateRow {
    private final StoredRow row;
    private final Map<String, DeleteFile> deleteFiles;
    private boolean isDeleted;

    private CandidateRow(StoredRow row, Map<String, DeleteFile> deleteFiles) {
      this.row = row;
      this.deleteFiles = deleteFiles;
    }
  }

  private final Table table;
  private final Schema columns;
  private final IcebergFileRows files;
  private final Consumer<StoredRow> found;
  private final List<CandidateRow> candidates = new ArrayList<>();
  private final Map<String, DeleteFile> deleteFiles = new HashMap<>();

  /** The candidates, by the columns that a delete file matches on, and then by their values. */
  private final Map<List<Integer>, Map<List<Object>, List<CandidateRow>>> index = new HashMap<>();

  private MainRowSearch(Table table, Schema columns, Consumer<StoredRow> found) {
    this.table = table;
    this.columns = TypeUtil.join(columns, new Schema(MetadataColumns.ROW_POSITION));
    this.found = found;
    files = new IcebergFileRows(table);
  }

  /**
   * Finds the rows with these keys. Each row starts with {@code columns}, and may have others after
   * them.
   */
  static void find(
      Table table, Schema columns, RowKey key, Set<List<Object>> keys, Consumer<StoredRow> found)
      throws IOException {
    List<StoredRow> suspects = new ArrayList<>();
    MainRowSearch search =
        new MainRowSearch(
            table,
            columns,
            found.andThen(
                row -> {
                  if (Utf8Check.isSuspect(key.of(row.row()))) {
                    suspects.add(row);
                  }
                }));
    Expression filter = key.around(keys);
    try (CloseableIterable<FileScanTask> tasks = files(table, filter)) {
      for (FileScanTask task : tasks) {
        search.read(task, filter, row -> keys.contains(key.of(row)));
      }
    }
    search.flush();
    List<Integer> indexes = key.indexes();
    Utf8Check text = new Utf8Check(table, suspects, indexes);
    for (StoredRow row : suspects) {
      text.require(row, indexes);
    }
  }

  /** The data files that may have matching rows, each with the deletes of all its rows. */
  static CloseableIterable<FileScanTask> files(Table table, Expression filter) {
    // Without ignoreResiduals, Iceberg leaves out the delete files that concern only other rows.
    return table.newScan().filter(filter).ignoreResiduals().planFiles();
  }

  /** The positions of a file's rows that no delete removes. */
  static BitSet livePositions(Table table, FileScanTask task) throws IOException {
    BitSet live = new BitSet();
    MainRowSearch search =
        new MainRowSearch(table, new Schema(), row -> live.set(Math.toIntExact(row.position())));
    search.read(task, Expressions.alwaysTrue(), row -> true);
    search.flush();
    return live;
  }

  private void read(FileScanTask task, Expression filter, Predicate<Record> wanted)
      throws IOException {
    GenericDeleteFilter deletes =
        new GenericDeleteFilter(table.io(), task, table.schema(), columns);
    Schema required = deletes.requiredSchema();
    Accessor<StructLike> positions =
        required.accessorForField(MetadataColumns.ROW_POSITION.fieldId());
    Map<String, DeleteFile> applying = new HashMap<>();
    Map<List<Integer>, RowKey> matchedOn = new HashMap<>();
    for (DeleteFile file : task.deletes()) {
      if (file.content() == FileContent.EQUALITY_DELETES) {
        applying.put(file.location(), file);
        matchedOn.computeIfAbsent(file.equalityFieldIds(), ids -> new RowKey(required, ids));
      }
    }
    files.read(
        task,
        required,
        filter,
        row -> {
          long position = (Long) positions.get(row);
          if (wanted.test(row)
              && !(deletes.hasPosDeletes() && deletes.deletedRowPositions().isDeleted(position))) {
            add(new CandidateRow(new StoredRow(row, task, position), applying), matchedOn);
          }
        });
  }

  private void add(CandidateRow candidate, Map<List<Integer>, RowKey> matchedOn)
      throws IOException {
    if (candidates.isEmpty()
        || !candidates.get(candidates.size() - 1).row.file().equals(candidate.row.file())) {
      deleteFiles.putAll(candidate.deleteFiles);
    }
    candidates.add(candidate);
    matchedOn.forEach(
        (ids, key) ->
            index
                .computeIfAbsent(ids, unused -> new HashMap<>())
                .computeIfAbsent(key.of(candidate.row.row()), unused -> new ArrayList<>())
                .add(candidate));
    if (candidates.size() >= BATCH) {
      flush();
    }
  }

  private void flush() throws IOException {
    for (DeleteFile file : deleteFiles.values()) {
      List<Integer> ids = file.equalityFieldIds();
      Schema matched = TypeUtil.select(table.schema(), Set.copyOf(ids));
      RowKey key = new RowKey(matched, ids);
      Map<List<Object>, List<CandidateRow>> byKey = requireNonNull(index.get(ids));
      files.read(
          List.of(file),
          matched,
          row -> {
            for (CandidateRow candidate : byKey.getOrDefault(key.of(row), List.of())) {
              candidate.isDeleted |= candidate.deleteFiles.containsKey(file.location());
            }
          });
    }
    candidates.stream().filter(each -> !each.isDeleted).forEach(each -> found.accept(each.row));
    candidates.clear();
    deleteFiles.clear();
    index.clear();
  }
}
