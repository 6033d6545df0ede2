package dev.penstock.spark.internal.iceberg;

import dev.penstock.runtime.internal.sink.SinkException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The keys that merges with a version column have deleted, and at which version, so that an older
 * row that comes later stays out. They are one file, in a snapshot of its own that a tag keeps.
 */
public final class Tombstones {
  /** Says which publication made the deletion, so that a rollback takes that back too. */
  private static final Types.NestedField POSITION =
      Types.NestedField.required(2_000_000_000, "penstock_position", Types.LongType.get());

  private final Target target;
  private final TableMetadata state;
  private final Table table;
  private final MergeColumns merge;
  private final Schema columns;

  public Tombstones(Target target, TableMetadata state, MergeColumns merge) throws SinkException {
    this.target = target;
    this.state = state;
    this.merge = merge;
    table = target.at(state);
    // Deletions that were made under another version column have no version in this one.
    columns =
        new Schema(
            Stream.concat(
                    Stream.of(POSITION),
                    merge.identifying(table.schema()).columns().stream()
                        .map(Types.NestedField::asOptional))
                .toList());
  }

  /** Gives each key and its version. */
  void read(BiConsumer<List<Object>, @Nullable Object> each) throws IOException {
    RowKey key = new RowKey(columns, merge.keys());
    RowKey version = new RowKey(columns, List.of(merge.version().orElseThrow()));
    readRows(row -> each.accept(key.of(row), version.of(row).get(0)));
  }

  /** Adds a publication's deletions to the commit that already has its snapshot. */
  public void record(TableMetadata.Builder next, Snapshot publication, StagedKeys staged)
      throws IOException {
    List<List<Object>> deleted =
        staged.changes().entrySet().stream()
            .filter(each -> each.getValue().isDeletion())
            .map(Map.Entry::getKey)
            .toList();
    // After a rollback the file is written anyway, while main's history still shows what to leave
    // out.
    if (deleted.isEmpty()
        && (state.ref(Refs.DELETED) == null
            || new MarkerBook(target.layout(), state).undone().isEmpty())) {
      return;
    }
    List<DeleteFile> file =
        KeyFile.write(
            table,
            columns,
            merge.keys(),
            out -> {
              readRows(out);
              for (List<Object> key : deleted) {
                Record row = staged.row(key, columns);
                row.set(0, MainHistory.position(publication));
                out.visit(row);
              }
            });
    Snapshot kept =
        new Contents(List.of(), file)
            .alone(target, TableMetadata.buildFrom(state).addSnapshot(publication).build());
    next.addSnapshot(kept).setRef(Refs.DELETED, Refs.tag(kept.snapshotId()));
  }

  private void readRows(FileRows.Visitor visitor) throws IOException {
    SnapshotRef tag = state.ref(Refs.DELETED);
    if (tag == null) {
      return;
    }
    MainHistory history = new MainHistory(state);
    new FileRows(table)
        .read(
            Contents.of(table, tag.snapshotId()).deletes(),
            columns,
            row -> {
              if (!history.lacks(row.get(0, Long.class))) {
                visitor.visit(row);
              }
            });
  }
}
