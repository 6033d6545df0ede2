package dev.penstock.examples.cases;

import static org.apache.spark.sql.functions.lit;

import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.Run;
import dev.penstock.spark.SparkAssets;
import java.time.LocalDate;
import org.apache.spark.sql.SparkSession;

/**
 * Stands in for a daily extract of assignments. Nine cases in ten have had two officers, and the
 * rest none. On the bad day, three cases were never released by their first officer.
 */
public final class AssignmentExtract {
  private static final LocalDate BAD_DAY = LocalDate.of(2026, 7, 4);

  private AssignmentExtract() {}

  public static void main(String[] args) {
    Pipeline.main(args, AssignmentExtract::run);
  }

  static void run(Run run) {
    LocalDate day = run.context().date();
    SparkSession spark = SparkAssets.session(run, SparkSession.builder());
    SparkAssets.write(
        run,
        "silver.case_assignment",
        spark
            .range(CaseExtract.CASES)
            .where("id % 10 != 9")
            .selectExpr("id", "explode(array(0, 1)) AS turn")
            .withColumn("business_date", lit(day))
            .withColumn("unreleased", lit(day.equals(BAD_DAY) ? 3 : 0))
            .selectExpr(
                "business_date",
                "format_string('C-%06d', id) AS case_id",
                "format_string('O-%03d', (id + turn) % 120) AS officer_id",
                "elt(int((id + turn) % 3) + 1, 'audit', 'recovery', 'appeals') AS team",
                "date_sub(business_date, 20 - 10 * turn) AS assigned_on",
                "if(turn = 0 AND id >= unreleased, date_sub(business_date, 10), NULL) AS released_on"));
  }
}
