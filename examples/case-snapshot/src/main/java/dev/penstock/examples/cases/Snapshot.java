package dev.penstock.examples.cases;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.datediff;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;

import java.time.LocalDate;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The business logic, which knows nothing of Penstock. */
final class Snapshot {
  static final Column IS_CLOSED = col("status").eqNullSafe("CLOSED");

  private Snapshot() {}

  /** Each case that is not closed, with the officer who has it at the end of the day, if any. */
  static Dataset<Row> of(Dataset<Row> cases, Dataset<Row> assignments, LocalDate day) {
    Dataset<Row> held =
        assignments
            .where(col("assigned_on").leq(day))
            .where(col("released_on").isNull().or(col("released_on").gt(day)))
            .select("case_id", "officer_id", "team");
    return cases
        .where(not(IS_CLOSED))
        .join(held, "case_id", "left")
        .select(
            lit(day).as("business_date"),
            col("case_id"),
            col("status"),
            datediff(lit(day), col("opened_on")).as("age_days"),
            col("amount_due"),
            col("officer_id"),
            col("team"));
  }
}
