package dev.penstock.examples.cases;

import static org.apache.spark.sql.functions.lit;

import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.Run;
import dev.penstock.spark.SparkAssets;
import org.apache.spark.sql.SparkSession;

/** Stands in for a case system's daily extract: made-up cases, of which every fourth is closed. */
public final class CaseExtract {
  static final int CASES = 10_000;

  private CaseExtract() {}

  public static void main(String[] args) {
    Pipeline.main(args, CaseExtract::run);
  }

  static void run(Run run) {
    SparkSession spark = SparkAssets.session(run, SparkSession.builder());
    SparkAssets.write(
        run,
        "silver.case",
        spark
            .range(CASES)
            .withColumn("business_date", lit(run.context().date()))
            .selectExpr(
                "business_date",
                "format_string('C-%06d', id) AS case_id",
                "format_string('SUBJECT-%06d', id * 7919 % 1000000) AS subject_ref",
                "elt(int(id % 4) + 1, 'OPEN', 'UNDER_REVIEW', 'APPEALED', 'CLOSED') AS status",
                "date_sub(business_date, int(id % 365) + 30) AS opened_on",
                "CAST(id * 3701 % 500000 / 100 AS decimal(12, 2)) AS amount_due"));
  }
}
