package dev.penstock.spark.internal.iceberg;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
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
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.TypeUtil;

/**
 * Finds main's rows that have certain keys. Iceberg's own reader would hold all the keys that
 * earlier merges have deleted; this holds only the rows that it finds, and streams the deletes.
 */
final class MainSearch {
  /** How many rows share one pass over the delete files. */
  private static final int BATCH = 100_000;

  /** A row with one of the keys, which one of its file's equality deletes may yet remove. */
  private static final class Candidate {
    private final Record row;
    private final Set<String> deleteFiles;
    private boolean isDeleted;

    private Candidate(Record row, Set<String> deleteFiles) {
      this.row = row;
      this.deleteFiles = deleteFiles;
    }
  }

  private final Table table;
  private final Schema columns;
  private final FileRows files;
  private final Consumer<Record> found;
  private final List<Candidate> candidates = new ArrayList<>();
  private final Map<String, DeleteFile> deleteFiles = new HashMap<>();

  /** By the columns that a delete file matches on, and then by their values. */
  private final Map<List<Integer>, Map<List<Object>, List<Candidate>>> index = new HashMap<>();

  private MainSearch(Table table, Schema columns, Consumer<Record> found) {
    this.table = table;
    this.columns = columns;
    this.found = found;
    files = new FileRows(table);
  }

  /** Each row that is found starts with {@code columns}, and may have others after them. */
  static void find(
      Table table, Schema columns, RowKey key, Set<List<Object>> keys, Consumer<Record> found)
      throws IOException {
    if (keys.isEmpty() || table.currentSnapshot() == null) {
      return;
    }
    MainSearch search = new MainSearch(table, columns, found);
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().filter(key.around(keys)).planFiles()) {
      for (FileScanTask task : tasks) {
        search.read(task, row -> keys.contains(key.of(row)));
        if (search.candidates.size() >= BATCH) {
          search.flush();
        }
      }
    }
    search.flush();
  }

  private void read(FileScanTask task, Predicate<Record> wanted) throws IOException {
    GenericDeleteFilter deletes =
        new GenericDeleteFilter(table.io(), task, table.schema(), columns);
    Schema required = deletes.requiredSchema();
    List<Record> rows = new ArrayList<>();
    files.read(
        task,
        required,
        row -> {
          if (wanted.test(row)) {
            rows.add(row);
          }
        });
    if (!rows.isEmpty() && deletes.hasPosDeletes()) {
      PositionDeleteIndex positions = deletes.deletedRowPositions();
      Accessor<StructLike> position =
          required.accessorForField(MetadataColumns.ROW_POSITION.fieldId());
      rows.removeIf(row -> positions.isDeleted((Long) position.get(row)));
    }
    if (rows.isEmpty()) {
      return;
    }
    Set<String> applying = new HashSet<>();
    Map<List<Integer>, RowKey> matchedOn = new HashMap<>();
    for (DeleteFile file : task.deletes()) {
      if (file.content() == FileContent.EQUALITY_DELETES) {
        applying.add(file.location());
        deleteFiles.put(file.location(), file);
        matchedOn.computeIfAbsent(file.equalityFieldIds(), ids -> new RowKey(required, ids));
      }
    }
    for (Record row : rows) {
      Candidate candidate = new Candidate(row, applying);
      candidates.add(candidate);
      matchedOn.forEach(
          (ids, key) ->
              index
                  .computeIfAbsent(ids, unused -> new HashMap<>())
                  .computeIfAbsent(key.of(row), unused -> new ArrayList<>())
                  .add(candidate));
    }
  }

  private void flush() throws IOException {
    for (DeleteFile file : deleteFiles.values()) {
      List<Integer> ids = file.equalityFieldIds();
      Schema matched = TypeUtil.select(table.schema(), Set.copyOf(ids));
      RowKey key = new RowKey(matched, ids);
      Map<List<Object>, List<Candidate>> byKey = requireNonNull(index.get(ids));
      files.read(
          List.of(file),
          matched,
          row -> {
            for (Candidate candidate : byKey.getOrDefault(key.of(row), List.of())) {
              candidate.isDeleted |= candidate.deleteFiles.contains(file.location());
            }
          });
    }
    candidates.stream().filter(each -> !each.isDeleted).forEach(each -> found.accept(each.row));
    candidates.clear();
    deleteFiles.clear();
    index.clear();
  }
}
