package dev.penstock.spark.internal;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.publish.OutputServices;
import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.WriteMode;
import dev.penstock.spark.internal.files.FileOutput;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.iceberg.BranchDeletions;
import dev.penstock.spark.internal.iceberg.BranchOutput;
import dev.penstock.spark.internal.quality.SparkCheck;
import dev.penstock.spark.internal.session.SessionBinding;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** Stages a frame as files or on an Iceberg branch, and has Spark check it at the gate. */
public final class SparkOutputs {
  private SparkOutputs() {}

  public static void write(
      RunServices run, SessionBinding binding, String asset, Dataset<Row> rows) {
    OutputServices output = run.output(asset);
    if (output.layout().connection().isPresent()) {
      throw PipelineException.invalid(
          "Cannot write %s with SparkAssets: it is a PostgreSQL table. Append to run.output(asset).table() with write().jdbc."
              .formatted(asset));
    }
    if (!output.layout().staging().isFolder() && !isIceberg(output)) {
      throw PipelineException.invalid(
          "Cannot write %s with SparkAssets: it does not know the sink %s. Append to run.output(asset).table()."
              .formatted(asset, output.layout().sink()));
    }
    output.write(
        () -> {
          binding.requireOneSchema(asset, rows.schema());
          if (isIceberg(output)) {
            BranchOutput.write(output, rows);
          } else {
            // Hadoop's committer ends a write by deleting the work folder that all writes share.
            synchronized (binding.writeLock(asset)) {
              new FileOutput(output, rows).write();
            }
          }
        });
    binding.awaitMetrics();
    output.describe(
        SparkColumns.fields(rows.schema()),
        new SparkCheck(run, output.spec(), binding, rows.sparkSession(), rows.schema()));
  }

  private static boolean isIceberg(OutputServices output) {
    return output.layout().sink().equals(BuiltInSinks.iceberg().name());
  }

  public static void delete(
      RunServices run, SessionBinding binding, String asset, Dataset<Row> keys) {
    OutputServices output = run.output(asset);
    if (!isIceberg(output) || output.layout().mode() != WriteMode.MERGE) {
      throw PipelineException.invalid(
          "Cannot delete from %s with SparkAssets: it is no Iceberg table in merge mode. %s."
              .formatted(
                  asset,
                  output.layout().connection().isPresent()
                      ? "Stage a PostgreSQL table's deletions with StagedTable"
                      : "Make it one, or replace its rows with those that stay"));
    }
    output.write(
        () -> {
          StructType table = BranchDeletions.write(output, keys);
          // The gate needs a session even if the job stages no rows.
          if (!binding.hasWritten(asset)) {
            output.describe(
                SparkColumns.fields(table),
                new SparkCheck(run, output.spec(), binding, keys.sparkSession(), table));
          }
        });
    binding.awaitMetrics();
  }
}
