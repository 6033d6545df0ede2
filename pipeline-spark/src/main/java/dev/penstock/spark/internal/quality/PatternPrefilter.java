package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.sql.SqlColumn;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** Drops rows that surely match their patterns, since handing rows to the row engine is costly. */
final class PatternPrefilter {
  private PatternPrefilter() {}

  /** A condition that holds at least for the rows that any of the metrics would count. */
  static Column suspects(CheckedFrame frame, List<DataMetric> metrics) {
    Column any = functions.lit(false);
    for (DataMetric metric : metrics) {
      Optional<SimplePattern> simple = simple(frame, metric);
      if (simple.isEmpty()) {
        return functions.lit(true);
      }
      SimplePattern pattern = simple.get();
      UDF1<byte[], Boolean> suspect = cell -> cell != null && !pattern.surelyMatches(cell);
      String text = frame.sql(metric.columns().get(0)).sql();
      var bytes = functions.expr("CAST(" + text + " AS BINARY)");
      any = any.or(functions.udf(suspect, DataTypes.BooleanType).apply(bytes));
    }
    return any;
  }

  private static Optional<SimplePattern> simple(CheckedFrame frame, DataMetric metric) {
    return metric instanceof DataMetric.BadValues violations
            && CheckedFrame.isFlat(metric)
            && violations.column().type().isTextual()
            && frame.sql(violations.column()).kind() == SqlColumn.Kind.TEXT
            && violations.demands().size() == 1
            && violations.demands().get(0) instanceof ValueRule.MatchesPattern matches
        ? SimplePattern.of(matches.pattern())
        : Optional.empty();
  }
}
