package dev.penstock.benchmarks.spark;

import static java.util.Objects.requireNonNull;

import com.amazon.deequ.analyzers.Analyzer;
import com.amazon.deequ.analyzers.Completeness;
import com.amazon.deequ.analyzers.Compliance;
import com.amazon.deequ.analyzers.PatternMatch;
import com.amazon.deequ.analyzers.Size;
import com.amazon.deequ.analyzers.Sum;
import com.amazon.deequ.analyzers.Uniqueness;
import com.amazon.deequ.analyzers.runners.AnalysisRunBuilder;
import com.amazon.deequ.analyzers.runners.AnalyzerContext;
import com.amazon.deequ.metrics.Metric;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import scala.Option;
import scala.collection.JavaConverters;
import scala.util.matching.Regex;

/**
 * The contract's checks as the analyzers that Deequ's own checks use. They go in one run, so that
 * Deequ shares one scan between all but the key.
 */
final class DeequChecks {
  private final Map<String, Analyzer<?, ?>> analyzers = new LinkedHashMap<>();

  DeequChecks(GeneratedOrders orders) {
    Stream.of("order_id", "customer", "country", "email", "status", "day")
        .forEach(
            column ->
                analyzers.put(
                    column + "_required",
                    new Completeness(column, Option.empty(), Option.empty())));
    satisfies("customer_min_length", "customer", "customer IS NULL OR length(customer) >= 3");
    satisfies("customer_max_length", "customer", "customer IS NULL OR length(customer) <= 12");
    matches("country", orders.country());
    matches("email", orders.email());
    satisfies(
        "status_invalid_values",
        "status",
        "status IN ('" + String.join("', '", GeneratedOrders.STATUSES) + "')");
    satisfies("quantity_minimum", "quantity", "quantity >= 1");
    satisfies("quantity_maximum", "quantity", "quantity <= 100");
    satisfies("price_minimum", "price", "price >= 0");
    satisfies("price_maximum", "price", "price <= 10000");
    satisfies("discount_minimum", "discount", "discount >= 0");
    satisfies("discount_maximum", "discount", "discount <= 1");
    satisfies("store_minimum", "store", "store >= 1");
    analyzers.put("quantity_sum", new Sum("quantity", Option.empty()));
    analyzers.put("row_count", new Size(Option.empty()));
  }

  DeequChecks withUniqueKey() {
    analyzers.put(
        "order_id_unique", new Uniqueness(list("order_id"), Option.empty(), Option.empty()));
    return this;
  }

  /** Each check's figure as Penstock reports it, by Penstock's id. */
  Map<String, Long> run(Dataset<Row> rows) {
    AnalysisRunBuilder run = new AnalysisRunBuilder(rows);
    analyzers.values().forEach(analyzer -> run.addAnalyzer(widened(analyzer)));
    AnalyzerContext found = run.run();
    double count = value(found, "row_count");
    Map<String, Long> figures = new HashMap<>();
    analyzers.forEach(
        (id, analyzer) -> {
          double value = value(found, id);
          // Deequ gives the share of good rows, and both rows of a pair are not unique.
          figures.put(
              id,
              Math.round(
                  analyzer instanceof Sum || analyzer instanceof Size
                      ? value
                      : (1 - value) * count / (analyzer instanceof Uniqueness ? 2 : 1)));
        });
    return figures;
  }

  private double value(AnalyzerContext found, String id) {
    return (Double) found.metric(widened(requireNonNull(analyzers.get(id)))).get().value().get();
  }

  private void satisfies(String id, String column, String condition) {
    analyzers.put(id, new Compliance(id, condition, Option.empty(), list(column), Option.empty()));
  }

  private void matches(String column, String pattern) {
    analyzers.put(
        column + "_pattern",
        new PatternMatch(column, new Regex(pattern, list()), Option.empty(), Option.empty()));
  }

  private static scala.collection.immutable.List<String> list(String... items) {
    return JavaConverters.asScalaBuffer(List.of(items)).toList();
  }

  @SuppressWarnings("unchecked") // The parameter is covariant in Scala.
  private static Analyzer<?, Metric<?>> widened(Analyzer<?, ?> analyzer) {
    return (Analyzer<?, Metric<?>>) analyzer;
  }
}
