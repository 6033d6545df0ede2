package dev.penstock.spark.internal.sink.iceberg.merge;

import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergFailures;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.MarkerProperties;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FanoutDataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;

/**
 * The files that put a merge on main. Like Iceberg's own MERGE, it removes the rows that it
 * replaces in the way that the table's {@code write.merge.mode} asks for.
 *
 * @param basis all that the changes were worked out from
 */
public record MergeFiles(
    FileChanges changes, StagedKeys staged, MergeColumns merge, List<?> basis) {
  public static MergeFiles write(
      IcebergTarget target, TableMetadata state, SnapshotFiles files, MergeColumns merge)
      throws IOException {
    Table table = target.at(state);
    RowPositions replaced = new RowPositions();
    StagedKeys staged;
    List<DataFile> rows;
    // The staged files serve as they are, unless their rows need something of main's.
    if (merge.replacesRows(table.schema())
        && (table.currentSnapshot() == null || !new RowLineage(table).isKept())) {
      staged = new StagedKeys(table, files, merge);
      Schema keys = merge.identifying(table.schema());
      MainRowSearch.find(
          table, keys, new RowKey(keys, merge.keys()), staged.changes().keySet(), replaced::add);
      rows = files.data();
    } else {
      MergePlan plan = new MergePlan(target, state, files, merge);
      staged = plan.staged();
      rows = writeRows(table, plan, replaced);
    }
    RowLevelOperationMode mode = mode(state);
    requireMatchingDeletes(table, replaced, mode);
    FileChanges removal =
        switch (mode) {
          case COPY_ON_WRITE -> CopyOnWrite.remove(table, replaced);
          case MERGE_ON_READ -> MergeOnRead.remove(table, replaced);
        };
    return new MergeFiles(removal.adding(rows), staged, merge, basis(target, state, staged, merge));
  }

  /**
   * Whether the merge would be worked out the same from this state. It would not once a file that
   * may hold its keys was added, removed or compacted, or has other deletes. Iceberg's own MERGE
   * looks for the same conflicts in main's history, which a rollback or expiry may have cut.
   */
  public boolean areValidFor(IcebergTarget target, TableMetadata state) throws IOException {
    return basis.equals(basis(target, state, staged, merge));
  }

  public static RowLevelOperationMode mode(TableMetadata state) throws SinkException {
    try {
      return RowLevelOperationMode.fromName(
          state.property(TableProperties.MERGE_MODE, TableProperties.MERGE_MODE_DEFAULT));
    } catch (IllegalArgumentException e) {
      throw IcebergFailures.unfit(
          "its write.merge.mode is unknown. Set it to copy-on-write or merge-on-read");
    }
  }

  static String dataFormat(Table table) {
    return table
        .properties()
        .getOrDefault(
            TableProperties.DEFAULT_FILE_FORMAT, TableProperties.DEFAULT_FILE_FORMAT_DEFAULT);
  }

  /**
   * Once a column that files were partitioned by is dropped, Iceberg writes null for its values in
   * every new manifest. A delete file and its data file then no longer match, so that readers fail,
   * or see the deleted rows again.
   */
  private static void requireMatchingDeletes(
      Table table, RowPositions rows, RowLevelOperationMode mode) throws SinkException {
    Set<Integer> specs =
        rows.files().stream()
            .map(file -> file.task().spec())
            .filter(MergeFiles::lacksItsColumn)
            .map(PartitionSpec::specId)
            .collect(Collectors.toSet());
    if (!specs.isEmpty()
        && (mode == RowLevelOperationMode.MERGE_ON_READ
            || table.currentSnapshot().deleteManifests(table.io()).stream()
                .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
                .anyMatch(manifest -> specs.contains(manifest.partitionSpecId())))) {
      throw IcebergFailures.unfit(
          "it would change files that are partitioned by a dropped column, whose deletes Iceberg cannot keep. Run rewrite_data_files with the option rewrite-all, and launch it again");
    }
  }

  private static boolean lacksItsColumn(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(field -> spec.partitionType().field(field.fieldId()).type())
        .anyMatch(Types.UnknownType.class::isInstance);
  }

  private static List<?> basis(
      IcebergTarget target, TableMetadata state, StagedKeys staged, MergeColumns merge)
      throws IOException {
    Set<List<?>> files = new HashSet<>();
    try (CloseableIterable<FileScanTask> tasks =
        MainRowSearch.files(
            target.at(state),
            new RowKey(state.schema(), merge.keys()).around(staged.changes().keySet()))) {
      for (FileScanTask task : tasks) {
        files.add(
            Arrays.asList(
                task.file().location(),
                // A file of format version 2 gets its row ids from the first commit in version 3.
                task.file().firstRowId(),
                task.deletes().stream().map(DeleteFile::location).collect(Collectors.toSet())));
      }
    }
    return Arrays.asList(
        files,
        state.formatVersion(),
        state.currentSchemaId(),
        state.ref(SinkRefs.DELETED),
        new MarkerProperties(target.destination(), state).undone());
  }

  private static List<DataFile> writeRows(Table table, MergePlan plan, RowPositions replaced)
      throws IOException {
    RowLineage lineage = new RowLineage(table);
    FanoutDataWriter<Record> writer =
        new FanoutDataWriter<>(
            new GenericFileWriterFactory.Builder(table).dataSchema(lineage.columns()).build(),
            OutputFileFactory.builderFor(table, 0, 0).build(),
            table.io(),
            PropertyUtil.propertyAsLong(
                table.properties(),
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT));
    PartitionKey partition = new PartitionKey(table.spec(), table.schema());
    InternalRecordWrapper stored = new InternalRecordWrapper(table.schema().asStruct());
    try (writer) {
      plan.walk(
              (before, after) -> {
                if (after != null) {
                  partition.partition(stored.wrap(after));
                  writer.write(lineage.changed(before, after), table.spec(), partition);
                }
              })
          .forEach(key -> plan.existing(key).forEach(replaced::add));
    }
    return writer.result().dataFiles();
  }
}
