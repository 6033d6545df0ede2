package dev.penstock.quality.internal.sql;

import dev.penstock.quality.internal.jdbc.JdbcRows;
import dev.penstock.quality.internal.measure.MeasurableData;
import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.scan.MetricTally;
import dev.penstock.quality.internal.scan.RowEngine;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Data that only the row engine can read. SQL rules see a copy of it. */
public record StreamedData(RowSource source) implements MeasurableData {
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
  public void read(RowBatch batch) throws UnreadableDataException, InterruptedException {
    source.read(batch);
  }

  @Override
  public MetricValues measure(MetricPlan plan)
      throws UnreadableDataException, InterruptedException {
    List<DataMetric.SqlQuery> queries = plan.queries();
    return RowEngine.measure(
        plan, source, queries.isEmpty() ? List.of() : List.of(spool(plan.table(), queries)));
  }

  private static MetricTally spool(ContractTable table, List<DataMetric.SqlQuery> queries) {
    DuckDbSession duck = null;
    try {
      duck = DuckDbSession.open("an SQL rule on data outside a database", List.of());
      return new DuckDbSpool(duck, table, queries);
    } catch (SQLException | UnreadableDataException e) {
      if (duck != null) {
        duck.close();
      }
      return new FailedQueries(
          queries,
          e instanceof SQLException failure
              ? SqlErrors.describe(failure)
              : String.valueOf(e.getMessage()));
    }
  }

  private record FailedQueries(List<DataMetric.SqlQuery> queries, String cause)
      implements MetricTally {
    @Override
    public void accept(RowBatch batch) {}

    @Override
    public void finish(RowBatch batch, Map<DataMetric, MetricValue> measures) {
      queries.forEach(query -> measures.put(query, new MetricValue.NotMeasured(cause)));
    }
  }
}
