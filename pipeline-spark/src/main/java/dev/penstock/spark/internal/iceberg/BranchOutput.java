package dev.penstock.spark.internal.iceberg;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.publish.OutputServices;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.WriteMode;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.sink.iceberg.BranchHistory;
import dev.penstock.spark.internal.sink.iceberg.PinnedRows;
import dev.penstock.spark.internal.sink.iceberg.StagingBranch;
import dev.penstock.spark.internal.sink.iceberg.merge.MergeColumns;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergCatalogs;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergFailures;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.PartitionSlices;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Appends a frame to an attempt's branch, and matches its columns by name. */
public final class BranchOutput {
  private BranchOutput() {}

  public static void write(OutputServices output, Dataset<Row> rows) {
    write(output.layout(), output.partitions(), output.version(), output.stage(), rows);
  }

  /** Appends to the branch on which a version is staged. */
  public static void write(
      AssetLayout layout,
      List<Partition> partitions,
      String version,
      String branch,
      Dataset<Row> rows) {
    Map<String, DataType> leftOut;
    try {
      leftOut =
          IcebergCatalogs.on(
              Optional.of(rows.sparkSession()),
              layout,
              target -> {
                check(target, partitions, version, rows.sparkSession());
                return leftOut(target, rows.schema());
              });
    } catch (IOException e) {
      throw PinnedRows.cannot("write", layout, e);
    }
    Dataset<Row> whole = rows;
    for (Map.Entry<String, DataType> column : leftOut.entrySet()) {
      whole = whole.withColumn(column.getKey(), functions.lit(null).cast(column.getValue()));
    }
    try {
      whole
          .writeTo(branch)
          .option(
              "snapshot-property." + BranchHistory.COLUMNS,
              JsonCodec.write(List.of(rows.columns())))
          .append();
    } catch (NoSuchTableException e) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot write %s: %s was dropped during the run. Create it again."
              .formatted(layout.asset(), layout.place()),
          e);
    }
  }

  /** The columns that a merge's frame lacks, and that a new row therefore has as null. */
  private static Map<String, DataType> leftOut(IcebergTarget target, StructType frame)
      throws SinkException {
    Map<String, DataType> leftOut = new LinkedHashMap<>();
    if (target.destination().mode() != WriteMode.MERGE) {
      return leftOut;
    }
    Schema table = target.current().schema();
    MergeColumns merge = MergeColumns.of(target, table);
    List<Integer> needed = (merge.isGuessed() ? merge.staging(table, List.of()) : merge).staged();
    for (Types.NestedField column : table.columns()) {
      if (SparkColumns.find(frame, column.name()).isPresent()) {
        continue;
      }
      if (needed.contains(column.fieldId())) {
        throw IcebergFailures.unfit(
            "the rows lack the column " + column.name() + ", which the definition names. Add it");
      }
      // Spark fills in a default by itself, or says that it cannot.
      if (column.writeDefault() != null) {
        continue;
      }
      if (column.isRequired()) {
        throw IcebergFailures.unfit(
            "the rows lack the column "
                + column.name()
                + ", without which Iceberg cannot stage them. Add it, and leave it out of 'columns' in the definition if existing rows are to keep theirs");
      }
      leftOut.put(column.name(), SparkSchemaUtil.convert(column.type()));
    }
    return leftOut;
  }

  /** Finds, before the rows are computed, what would keep them from being published. */
  private static void check(
      IcebergTarget target, List<Partition> partitions, String version, SparkSession spark)
      throws SinkException {
    TableMetadata table = target.current();
    if (table.propertyAsBoolean(TableProperties.WRITE_AUDIT_PUBLISH_ENABLED, false)
        && Stream.of("spark.wap.id", "spark.wap.branch")
            .anyMatch(key -> spark.conf().getOption(key).isDefined())) {
      throw IcebergFailures.unfit(
          "spark.wap.id or spark.wap.branch would keep the rows off the run's branch. Unset it");
    }
    if (!partitions.isEmpty()) {
      PartitionSlices.of(target.destination(), table.schema())
          .requireApart(
              table.spec(),
              partitions.stream()
                  .map(each -> AssetSlot.of(target.destination().asset(), each))
                  .toList());
    }
    long unused = new StagingBranch(target, version).head(table);
  }
}
