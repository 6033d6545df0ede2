package dev.penstock.spark.internal.quality;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.DataMetric.SqlQuery;
import dev.penstock.quality.internal.model.QueryText;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.quality.redaction.RedactionRule;
import dev.penstock.spark.internal.quality.redaction.SparkFailures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;

/**
 * Runs the rules of {@code type: sql}, each over all parts at once. They get a session of their
 * own, so that the job's settings, views and functions do not change what a contract means.
 */
final class SqlRulePass {
  private static final String ROWS = "penstock_object";

  /** The xpath functions are refused, since their parser prints cells to standard error. */
  private static final Pattern XPATH = Pattern.compile("(?i)\\bxpath(_[a-z]+)?`?\\s*\\(");

  /**
   * Without the first three settings, Spark wraps, rounds or gives null where a result does not
   * fit. Adaptive planning is off because it starts jobs for each part.
   */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "spark.sql.ansi.enabled", "true",
          "spark.sql.decimalOperations.allowPrecisionLoss", "false",
          "spark.sql.legacy.decimal.retainFractionDigitsOnTruncate", "true",
          "spark.sql.adaptive.enabled", "false",
          "spark.sql.caseSensitive", "false",
          "spark.sql.legacy.timeParserPolicy", "CORRECTED",
          "spark.sql.parser.escapedStringLiterals", "false",
          "spark.sql.session.timeZone", "UTC",
          "spark.sql.runSQLOnFiles", "false",
          "spark.sql.variable.substitute", "false");

  private final SparkSession own;
  private final CheckedFrame frame;
  private final PartMetrics findings;
  private final String prefix = "penstock_" + UUID.randomUUID().toString().replace("-", "") + "_";
  private final TypedView view;

  private SqlRulePass(CheckedFrame frame, PartMetrics findings) {
    this.frame = frame;
    this.findings = findings;
    own = frame.spark().newSession();
    SETTINGS.forEach(own.conf()::set);
    RedactionRule.install(own);
    String partitions = "spark.sql.shuffle.partitions";
    own.conf().set(partitions, frame.spark().conf().get(partitions));
    view = new TypedView(own, frame, findings.table());
  }

  static void measure(CheckedFrame frame, PartMetrics findings)
      throws InterruptedException, AnalysisException {
    List<SqlQuery> queries = findings.unmeasured(SqlQuery.class);
    if (!queries.isEmpty()) {
      new SqlRulePass(frame, findings).measure(queries);
    }
  }

  private void measure(List<SqlQuery> queries) throws InterruptedException, AnalysisException {
    List<Integer> parts = IntStream.range(0, findings.parts()).boxed().toList();
    try {
      for (int part : parts) {
        frame.parts().get(part).createGlobalTempView(prefix + part);
      }
      for (SqlQuery query : queries) {
        measure(query, parts);
      }
    } finally {
      parts.forEach(part -> frame.spark().catalog().dropGlobalTempView(prefix + part));
    }
  }

  private void measure(SqlQuery query, List<Integer> parts) throws InterruptedException {
    try {
      SparkFailures.guard(() -> run(query, parts))
          .forEach((part, measure) -> findings.put(part, query, measure));
    } catch (UnreadableDataException e) {
      findings.putEverywhere(
          query, new MetricValue.NotMeasured("the query failed: " + explained(e.reason())));
    }
  }

  private String explained(String reason) {
    return reason.equals(RedactionRule.FAILURE) && !view.unreadable().isEmpty()
        ? reason
            + "; a query cannot read "
            + String.join(" or ", view.unreadable())
            + ", whose text has numbers that no DECIMAL of 38 digits holds together"
        : reason;
  }

  private Map<Integer, MetricValue> run(SqlQuery query, List<Integer> parts)
      throws UnreadableDataException {
    if (XPATH.matcher(query.sql()).find()) {
      throw new UnreadableDataException(
          "the xpath functions print parts of a malformed cell to Spark's log; use regexp_extract, or take the value out in the job");
    }
    Map<Integer, MetricValue> measures = new HashMap<>();
    parts.forEach(part -> measures.put(part, MetricValue.QueryFigure.MISSHAPEN));
    List<Dataset<Row>> results = new ArrayList<>();
    for (int part : parts) {
      Dataset<Row> result = analyse(text(query, part));
      if (result.columns().length != 1) {
        return measures;
      }
      // A cell of another type, such as a list of all the rows, must not reach the driver.
      DataType type = result.schema().fields()[0].dataType();
      if (!(type instanceof NumericType
          || type instanceof BooleanType
          || type instanceof NullType)) {
        measures.replaceAll((each, unused) -> MetricValue.QueryFigure.NO_FIGURE);
        return measures;
      }
      results.add(result.toDF("figure").selectExpr("figure", part + " AS part"));
    }
    CheckedFrame.union(results).collectAsList().stream()
        .collect(groupingBy(row -> row.getInt(1)))
        .forEach(
            (part, rows) -> {
              if (rows.size() == 1) {
                measures.put(part, MetricValue.QueryFigure.of(rows.get(0).get(0)));
              }
            });
    return measures;
  }

  /** Analyses a query. No row has been read yet, so a failure can be quoted safely. */
  private Dataset<Row> analyse(String text) throws UnreadableDataException {
    try {
      return own.sql(text);
    } catch (Exception e) {
      if (e instanceof AnalysisException mistake && mistake.getCause() == null) {
        throw new UnreadableDataException(
            SparkFailures.clause(e).replaceFirst(";? ?\\(?line \\d+,? pos \\d+\\)?$", ""));
      }
      throw e;
    }
  }

  /** Wraps the rule's query in a SELECT, inside which no statement can write. */
  private String text(SqlQuery query, int part) {
    int position = query.property().map(frame::position).orElse(-1);
    String property =
        position < 0 ? query.property().orElse("") : frame.fields().get(position).name();
    return "WITH %s AS (SELECT %s FROM %s.%s)%s SELECT * FROM (\n%s\n) AS result LIMIT 2"
        .formatted(
            ROWS,
            view.selectList(),
            SparkColumns.quoted(own.conf().get("spark.sql.globalTempDatabase")),
            prefix + part,
            findings.table().names().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .distinct()
                .map(name -> ", " + SparkColumns.quoted(name) + " AS (SELECT * FROM " + ROWS + ")")
                .collect(joining()),
            QueryQuotes.forSpark(QueryText.fill(query.sql(), ROWS, SparkColumns.quoted(property))));
  }
}
