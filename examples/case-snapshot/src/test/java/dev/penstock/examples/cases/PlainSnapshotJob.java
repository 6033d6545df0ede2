package dev.penstock.examples.cases;

import java.time.LocalDate;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** {@link SnapshotJob} as it was before Penstock. */
final class PlainSnapshotJob {
  private PlainSnapshotJob() {}

  public static void main(String[] args) {
    LocalDate day = LocalDate.parse(args[0]);
    SparkSession spark = SparkSession.builder().getOrCreate();
    Dataset<Row> cases = spark.read().parquet(args[1]);
    Dataset<Row> assignments = spark.read().parquet(args[2]);
    Dataset<Row> snapshot = Snapshot.of(cases, assignments, day);
    snapshot.write().mode("overwrite").parquet(args[3]);
  }
}
