package dev.penstock.spark;

import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.LineageRun;
import dev.penstock.spark.internal.SparkOutputs;
import dev.penstock.spark.internal.input.SparkInputs;
import dev.penstock.spark.internal.session.SessionBinding;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Reads a run's inputs and stages its outputs with Spark. Call it inside the job, and keep the
 * session running until the job has returned, since the gate uses it.
 *
 * <p>The first call with a session ties that session to the run. Spark jobs that the calling thread
 * and its later children start then carry the run's id, count toward its progress, and are
 * cancelled on a cancel, a timeout, SIGTERM or a lost lease.
 */
public final class SparkAssets {
  private SparkAssets() {}

  /**
   * Gets or starts a session, and ties it to the run. If this call starts it, OpenLineage's
   * listener has the run as its parent.
   */
  public static SparkSession session(Run run, SparkSession.Builder builder) {
    RunServices services = RunServices.of(run);
    LaunchOrigin.ParentRun parent =
        LineageRun.of((DefaultRunContext) services.context(), services.namespace());
    LaunchOrigin.ParentRun root = parent.root().orElse(parent);
    SparkSession spark =
        builder
            .config("spark.openlineage.parentJobNamespace", parent.namespace())
            .config("spark.openlineage.parentJobName", parent.job())
            .config("spark.openlineage.parentRunId", parent.runId())
            .config("spark.openlineage.rootParentJobNamespace", root.namespace())
            .config("spark.openlineage.rootParentJobName", root.job())
            .config("spark.openlineage.rootParentRunId", root.runId())
            .getOrCreate();
    SessionBinding.of(services, spark);
    return spark;
  }

  /**
   * An input as the run pinned it: all its partitions as one frame, with the partition's column. An
   * external table is read from the session's catalog. If every partition was skipped as missing,
   * the frame has no rows, and the columns of the asset's newest version or else of its contract.
   * Published CSV is read as its gate read it.
   *
   * @throws PipelineException if the definition does not declare the input
   */
  public static Dataset<Row> read(Run run, SparkSession spark, String asset) {
    return read(run, spark, asset, Optional.empty());
  }

  /**
   * As {@link #read(Run, SparkSession, String)}, with a schema, a format or options of the
   * caller's.
   *
   * @param settings is given a reader that has Penstock's own choices, and may change them. Of CSV
   *     that the gate has read, it cannot change how the files are chosen, decoded or split
   */
  public static Dataset<Row> read(
      Run run, SparkSession spark, String asset, UnaryOperator<DataFrameReader> settings) {
    return read(run, spark, asset, Optional.of(settings));
  }

  private static Dataset<Row> read(
      Run run,
      SparkSession spark,
      String asset,
      Optional<UnaryOperator<DataFrameReader>> settings) {
    RunServices services = RunServices.of(run);
    SessionBinding.of(services, spark);
    return SparkInputs.read(services, spark, asset, settings);
  }

  /**
   * Stages rows, which readers see only after the job has returned and they have passed the gate. A
   * further call adds to them. Where the run covers several partitions, each row goes to that of
   * the day or time in its partition column, and a partition with no rows is published empty.
   *
   * @throws PipelineException if the definition does not declare the output, or its location is on
   *     a local disk that the executors do not share
   * @throws JobFailure if a row belongs to no partition of the run
   */
  public static void write(Run run, String asset, Dataset<?> rows) {
    RunServices services = RunServices.of(run);
    SparkOutputs.write(
        services, SessionBinding.of(services, rows.sparkSession()), asset, rows.toDF());
  }

  /**
   * Stages deletions for an Iceberg table in merge mode, which are published with the rows of
   * {@link #write}. A further call adds to them, and a key that the table lacks is no mistake. The
   * keys are collected on the driver.
   *
   * @param keys has the output's keys, and its version column if it has one; other columns are
   *     ignored
   * @throws PipelineException if the definition does not declare the output as such a table
   * @throws JobFailure if one of those columns is missing, or has a null
   */
  public static void delete(Run run, String asset, Dataset<?> keys) {
    RunServices services = RunServices.of(run);
    SparkOutputs.delete(
        services, SessionBinding.of(services, keys.sparkSession()), asset, keys.toDF());
  }
}
