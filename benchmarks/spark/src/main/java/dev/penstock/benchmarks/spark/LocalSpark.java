package dev.penstock.benchmarks.spark;

import org.apache.spark.sql.SparkSession;

/** The Spark session on which every benchmark measures both sides. */
final class LocalSpark {
  private LocalSpark() {}

  static SparkSession start() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        // The default of 200 would slow Deequ's grouping down on two cores.
        .config("spark.sql.shuffle.partitions", 4)
        .getOrCreate();
  }
}
