package dev.penstock.examples.cases;

import static java.util.Objects.requireNonNullElse;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.when;

import dev.penstock.runtime.Run;
import java.math.BigDecimal;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** What the snapshot must add up to. Taken before the join, so that a wrong join shows. */
final class ControlFigures {
  private ControlFigures() {}

  static void declare(Run run, Dataset<Row> cases) {
    Row figures =
        cases
            .agg(
                count(lit(1)),
                count(when(Snapshot.IS_CLOSED, 1)),
                sum(when(not(Snapshot.IS_CLOSED), col("amount_due"))))
            .first();
    run.records().read(figures.getLong(0));
    run.records().filtered(figures.getLong(1));
    run.output("gold.case_daily_snapshot")
        .controlTotal("amount_due", requireNonNullElse(figures.getDecimal(2), BigDecimal.ZERO));
  }
}
