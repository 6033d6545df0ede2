package dev.penstock.spark.internal.frame;

import dev.penstock.runtime.spi.quality.DataLocation;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Rows that only Spark can read, such as a branch of a table. */
public interface FrameLocation extends DataLocation {
  /** Gives a frame that has the same rows however often it is computed. */
  Dataset<Row> read(SparkSession spark);
}
