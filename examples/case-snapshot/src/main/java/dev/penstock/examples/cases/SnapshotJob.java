package dev.penstock.examples.cases;

import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.Run;
import dev.penstock.spark.SparkAssets;
import java.time.LocalDate;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Publishes one day of {@code gold.case_daily_snapshot}. */
public final class SnapshotJob {
  private SnapshotJob() {}

  public static void main(String[] args) {
    Pipeline.main(args, SnapshotJob::run);
  }

  static void run(Run run) {
    LocalDate day = run.context().date();
    SparkSession spark = SparkAssets.session(run, SparkSession.builder());
    Dataset<Row> cases = SparkAssets.read(run, spark, "silver.case");
    Dataset<Row> assignments = SparkAssets.read(run, spark, "silver.case_assignment");
    Dataset<Row> snapshot = Snapshot.of(cases, assignments, day);
    SparkAssets.write(run, "gold.case_daily_snapshot", snapshot);
    ControlFigures.declare(run, cases);
  }
}
