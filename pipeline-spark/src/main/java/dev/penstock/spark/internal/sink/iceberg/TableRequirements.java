package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.WriteMode;
import dev.penstock.spark.internal.sink.iceberg.merge.MergeColumns;
import dev.penstock.spark.internal.sink.iceberg.merge.MergeFiles;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergFailures;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.PartitionSlices;
import java.util.List;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.hadoop.HadoopTableOperations;

/** Refuses a table to which an asset could not be published safely. */
public final class TableRequirements {
  private TableRequirements() {}

  /**
   * Checks the table, and returns its location, which is what OpenLineage's Spark listener calls
   * it.
   */
  static String inspect(IcebergTarget target) throws SinkException {
    TableMetadata table = target.current();
    if (target.operations() instanceof HadoopTableOperations
        && !table.location().matches("(hdfs|viewfs|abfss?):.*")) {
      throw IcebergFailures.unfit(
          "a catalog of type hadoop commits by renaming, which is not atomic on this file system. Use a jdbc, hive, rest or glue catalog");
    }
    if (table.properties().containsKey("encryption.key-id")) {
      throw IcebergFailures.unfit(
          "it uses Iceberg's own encryption, whose keys Penstock does not commit. Use the storage's");
    }
    if (table.formatVersion() > 3) {
      throw IcebergFailures.unfit("its format-version is above 3. Use 1, 2 or 3");
    }
    if (target.destination().mode() == WriteMode.MERGE) {
      if (table.formatVersion() < 2) {
        throw IcebergFailures.unfit(
            "a merge needs delete files, which format-version 1 lacks. Set it to 2");
      }
      RowLevelOperationMode unusedMode = MergeFiles.mode(table);
      MergeColumns unused = MergeColumns.of(target, table.schema());
    }
    if (target.destination().partitionKey().isPresent()) {
      PartitionSlices.of(target.destination(), table.schema())
          .requireApart(table.spec(), List.of());
    }
    return table.location();
  }
}
