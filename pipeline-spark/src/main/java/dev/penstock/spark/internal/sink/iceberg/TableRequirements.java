package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.WriteMode;
import dev.penstock.spark.internal.sink.iceberg.merge.MergeColumns;
import dev.penstock.spark.internal.sink.iceberg.merge.MergeFiles;
import dev.penstock.spark.internal.sink.iceberg.merge.RowPositions;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.PartitionSlices;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.hadoop.HadoopTableOperations;
import org.apache.iceberg.types.Types;

/** Refuses a table on which a layout's publications could not be made safely. */
public final class TableRequirements {
  private TableRequirements() {}

  /** Returns the table's location, which is what OpenLineage's Spark listener calls it. */
  static DatasetName inspect(IcebergTarget target) throws SinkException {
    TableMetadata table = target.current();
    if (target.operations() instanceof HadoopTableOperations
        && !table.location().matches("(hdfs|viewfs|abfss?):.*")) {
      throw unfit(
          "a catalog of type hadoop commits by renaming, which is not atomic on this file system. Use a jdbc, hive, rest or glue catalog");
    }
    if (table.properties().containsKey("encryption.key-id")) {
      throw unfit(
          "it uses Iceberg's own encryption, whose keys Penstock does not commit. Use the storage's");
    }
    if (table.formatVersion() > 3) {
      throw unfit("its format-version is above 3. Use 1, 2 or 3");
    }
    if (target.spec().mode() == WriteMode.MERGE) {
      if (table.formatVersion() < 2) {
        throw unfit("a merge needs delete files, which format-version 1 lacks. Set it to 2");
      }
      RowLevelOperationMode unusedMode = MergeFiles.mode(table);
      MergeColumns unused = MergeColumns.of(target, table.schema());
    }
    if (target.layout().partitionKey().isPresent()) {
      PartitionSlices.of(target.layout(), table.schema()).requireApart(table.spec(), List.of());
    }
    return DatasetName.ofLocation(table.location());
  }

  /**
   * Once a column that files were partitioned by is dropped, Iceberg writes null for its values in
   * every new manifest. A delete file and its data file then no longer match, so that readers fail,
   * or see the deleted rows again.
   */
  public static void requireMatchingDeletes(Table table, RowPositions rows, RowLevelOperationMode mode)
      throws SinkException {
    Set<Integer> specs =
        rows.files().stream()
            .map(file -> file.task().spec())
            .filter(TableRequirements::lacksItsColumn)
            .map(PartitionSpec::specId)
            .collect(Collectors.toSet());
    if (!specs.isEmpty()
        && (mode == RowLevelOperationMode.MERGE_ON_READ
            || table.currentSnapshot().deleteManifests(table.io()).stream()
                .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
                .anyMatch(manifest -> specs.contains(manifest.partitionSpecId())))) {
      throw unfit(
          "it would change files that are partitioned by a dropped column, whose deletes Iceberg cannot keep. Run rewrite_data_files with the option rewrite-all, and launch it again");
    }
  }

  private static boolean lacksItsColumn(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(field -> spec.partitionType().field(field.fieldId()).type())
        .anyMatch(Types.UnknownType.class::isInstance);
  }

  /** The top-level column of that name, or else of that name in other letter case. */
  public static Types.NestedField column(Schema table, String name) throws SinkException {
    return table.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .min(Comparator.comparing(column -> !column.name().equals(name)))
        .orElseThrow(() -> unfit("it has no column " + name + ". Add it, or name another"));
  }

  public static SinkException unfit(String why) {
    return new SinkException(FailureClass.CONFIG_OR_BUG, why);
  }
}
