package dev.penstock.spark.internal.files;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.LocationSyntax;
import org.apache.spark.sql.SparkSession;

/** Spells locations for Spark. */
public final class SparkPaths {
  static final String SHARED_DISK = "spark.penstock.sharedDisk";

  private SparkPaths() {}

  /**
   * Gives a local path its scheme, since Spark would look for a bare path on the cluster's default
   * file system.
   */
  public static String qualified(String location) {
    return LocationSyntax.isUri(location) ? location : "file:" + location;
  }

  /** Escapes a location for {@code load}, which takes its paths for patterns. */
  public static String literal(String location) {
    return qualified(location).replaceAll("[\\\\{}\\[\\]*?]", "\\\\$0");
  }

  /**
   * Refuses a local disk that executors on other hosts would each have their own of.
   *
   * @param action such as "write gold.orders"
   */
  public static void requireShared(SparkSession spark, String action, String location) {
    requireShared(
        spark.sparkContext().master(),
        Boolean.parseBoolean(spark.conf().get(SHARED_DISK, "false")),
        action,
        location);
  }

  static void requireShared(String master, boolean shared, String action, String location) {
    if (qualified(location).startsWith("file:")
        && !master.matches("local(-cluster)?(\\[.*])?")
        && !shared) {
      throw PipelineException.invalid(
          "Cannot %s at %s: that is a local disk, and the executors may be on other hosts. Use a location such as s3a:// or hdfs://, or set %s=true if every host mounts it."
              .formatted(action, location, SHARED_DISK));
    }
  }
}
