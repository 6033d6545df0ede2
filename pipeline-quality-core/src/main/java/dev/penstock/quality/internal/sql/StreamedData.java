package dev.penstock.quality.internal.sql;

import dev.penstock.quality.internal.jdbc.JdbcRows;
import dev.penstock.quality.internal.measure.Dataset;
import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.measure.Measurement;
import dev.penstock.quality.internal.measure.Plan;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.scan.RowEngine;
import dev.penstock.quality.internal.scan.Tally;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Data that only the row engine can read. SQL rules see a copy of it. */
public record StreamedData(RowSource source) implements Dataset {
  /** The rows that are left in a result set, which stays open. */
  public static StreamedData of(ResultSet rows) {
    return new StreamedData(
        batch -> {
          try {
            batch.beginPart("");
            JdbcRows.read(rows, "the result", batch);
          } catch (SQLException e) {
            throw SqlErrors.unreadable(e);
          }
        });
  }

  @Override
  public void read(Batch batch) throws UnreadableDataException, InterruptedException {
    source.read(batch);
  }

  @Override
  public Measurement measure(Plan plan) throws UnreadableDataException, InterruptedException {
    List<Metric.Query> queries =
        plan.metrics().stream()
            .filter(Metric.Query.class::isInstance)
            .map(Metric.Query.class::cast)
            .toList();
    return RowEngine.measure(
        plan, source, queries.isEmpty() ? List.of() : List.of(spool(plan.table(), queries)));
  }

  private static Tally spool(Table table, List<Metric.Query> queries) {
    Duck duck = null;
    try {
      duck = Duck.open("an SQL rule on data outside a database", List.of());
      return new Spool(duck, table, queries);
    } catch (SQLException | UnreadableDataException e) {
      if (duck != null) {
        duck.close();
      }
      return new Unavailable(
          queries,
          e instanceof SQLException failure
              ? SqlErrors.describe(failure)
              : String.valueOf(e.getMessage()));
    }
  }

  private record Unavailable(List<Metric.Query> queries, String cause) implements Tally {
    @Override
    public void accept(Batch batch) {}

    @Override
    public void finish(Batch batch, Map<Metric, Measure> measures) {
      queries.forEach(query -> measures.put(query, new Measure.Failure(cause)));
    }
  }
}
