package dev.penstock.spark.internal.stream.screen;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.LogicalRDD;

/**
 * Rows that the executors keep once they are computed. Unlike cached rows, they are never computed
 * again, so the rows that are written are those that were checked. If an executor is lost, the step
 * fails.
 */
public record HeldFrame(Dataset<Row> rows) implements AutoCloseable {
  /** The first job that reads the rows also computes them. */
  public static HeldFrame of(Dataset<Row> frame) {
    return new HeldFrame(frame.localCheckpoint(false));
  }

  @Override
  public void close() {
    LogicalRDD held = (LogicalRDD) rows.queryExecution().logical();
    // RDD.unpersist would log a warning for each step.
    if (!held.rdd().context().isStopped()) {
      held.rdd().context().unpersistRDD(held.rdd().id(), false);
    }
  }
}
