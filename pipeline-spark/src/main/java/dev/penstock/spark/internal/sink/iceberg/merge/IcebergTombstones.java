package dev.penstock.spark.internal.sink.iceberg.merge;

import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.MainHistory;
import dev.penstock.spark.internal.sink.iceberg.table.MarkerProperties;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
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
 * Records the keys that merges with a version column have deleted, and at which version, so that an
 * older row that arrives later is not added again. The keys are one file, in a snapshot of its own
 * that a tag keeps.
 */
public final class IcebergTombstones {
  /**
   * The position of the publication that made the deletion, so that a rollback undoes the deletion
   * too.
   */
  private static final Types.NestedField POSITION =
      Types.NestedField.required(2_000_000_000, "penstock_position", Types.LongType.get());

  private final IcebergTarget target;
  private final TableMetadata state;
  private final Table table;
  private final MergeColumns merge;
  private final Schema columns;

  public IcebergTombstones(IcebergTarget target, TableMetadata state, MergeColumns merge)
      throws SinkException {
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

  /** Passes each deleted key and its version to the callback. */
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
        && (state.ref(SinkRefs.DELETED) == null
            || new MarkerProperties(target.destination(), state).undone().isEmpty())) {
      return;
    }
    List<DeleteFile> file =
        DeletedKeysFile.write(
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
        new SnapshotFiles(List.of(), file)
            .alone(target, TableMetadata.buildFrom(state).addSnapshot(publication).build());
    next.addSnapshot(kept).setRef(SinkRefs.DELETED, SinkRefs.tag(kept.snapshotId()));
  }

  private void readRows(IcebergFileRows.RowVisitor visitor) throws IOException {
    SnapshotRef tag = state.ref(SinkRefs.DELETED);
    if (tag == null) {
      return;
    }
    MainHistory history = new MainHistory(state);
    new IcebergFileRows(table)
        .read(
            SnapshotFiles.of(table, tag.snapshotId()).deletes(),
            columns,
            row -> {
              if (!history.lacks(row.get(0, Long.class))) {
                visitor.visit(row);
              }
            });
  }
}
