package dev.penstock.quality.internal.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.rows.RowNumber;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Measures a relation with one aggregate query, and leaves the rest to the row engine. */
final class SqlEngine {
  /** PostgreSQL selects at most 1,664 values. */
  private static final int METRICS_PER_QUERY = 300;

  /** The columns in which DuckDB says where a row of a Parquet file is. */
  static final String PLACE = "file_index, file_row_number";

  private final SqlRelation relation;
  private final QueryRunner database;
  private final Map<DataMetric, MetricValue> measures = new HashMap<>();

  /** Where the relation has each of the contract's columns. */
  private final Map<String, Integer> positions = new HashMap<>();

  private final boolean locatable;
  private long rows;

  private SqlEngine(SqlRelation relation) {
    this.relation = relation;
    database = relation.database();
    locatable =
        !relation.files().isEmpty()
            && relation.names().stream()
                .noneMatch(name -> name.matches("(?i)file_index|file_row_number"));
  }

  /** The {@code stream} gives the relation's rows to the row engine, if that is needed. */
  static MetricValues measure(SqlRelation relation, MetricPlan plan, RowSource stream)
      throws SQLException, UnreadableDataException, InterruptedException {
    return new SqlEngine(relation).measure(plan, stream);
  }

  private MetricValues measure(MetricPlan plan, RowSource stream)
      throws SQLException, UnreadableDataException, InterruptedException {
    List<String> wanted = plan.columnNames();
    HeaderIndex header = new HeaderIndex(relation.label(), relation.names(), wanted, false);
    IntStream.range(0, wanted.size())
        .filter(i -> header.position(i) >= 0)
        .forEach(i -> positions.put(wanted.get(i), header.position(i)));
    Map<String, SqlColumn> columns = comparableColumns();
    List<PushedMetric> pushed = push(plan, header.gaps(), columns);
    int from = 0;
    do {
      aggregate(pushed.subList(from, Math.min(pushed.size(), from + METRICS_PER_QUERY)));
      from += METRICS_PER_QUERY;
    } while (from < pushed.size());
    // If a file holds typed values as text, SQL rules get a typed copy of it, as they do for CSV.
    boolean textForTypes =
        database.dialect() == EngineDialect.DUCKDB
            && plan.table().topColumns().stream()
                .filter(column -> !column.type().isTextual())
                .map(column -> columns.get(column.name()))
                .anyMatch(sql -> sql != null && sql.kind() == SqlColumn.Kind.TEXT);
    if (!textForTypes) {
      SqlRuleRunner queries = new SqlRuleRunner(relation, plan.table(), positions);
      for (DataMetric.SqlQuery query : plan.queries()) {
        measures.put(query, queries.measure(query));
      }
    }
    Set<DataMetric> pushedDown = Set.copyOf(measures.keySet());
    List<DataMetric> rest =
        plan.metrics().stream().filter(metric -> !pushedDown.contains(metric)).toList();
    if (!rest.isEmpty()) {
      boolean ordered = !relation.files().isEmpty();
      MetricValues streamed = new StreamedData(stream).measure(plan.only(rest));
      streamed
          .measures()
          .forEach((key, it) -> measures.put(key, ordered ? it : it.withoutRowNumbers()));
    }
    return new MetricValues(rows, MatchedRows.NONE, measures, pushedDown);
  }

  /** Those of the contract's columns that rules may be pushed down to, by name. */
  private Map<String, SqlColumn> comparableColumns()
      throws SQLException, UnreadableDataException, InterruptedException {
    boolean unicode =
        database.dialect() == EngineDialect.DUCKDB
            || database.query(
                "SHOW server_encoding", row -> row.next() && row.getString(1).equals("UTF8"));
    Map<String, String> compared = new LinkedHashMap<>();
    positions.forEach(
        (name, position) ->
            relation.fields().get(position).compared().ifPresent(sql -> compared.put(name, sql)));
    String list = compared.isEmpty() ? "1" : String.join(", ", compared.values());
    return database.query(
        "SELECT " + list + " FROM " + relation.from() + " LIMIT 0",
        empty -> {
          Map<String, SqlColumn> columns = new HashMap<>();
          for (Map.Entry<String, String> it : compared.entrySet()) {
            int number = columns.size() + 1;
            columns.put(
                it.getKey(),
                SqlColumn.of(
                    database.dialect(), unicode, it.getValue(), empty.getMetaData(), number));
          }
          return columns;
        });
  }

  private List<PushedMetric> push(
      MetricPlan plan, Map<String, ColumnGap> gaps, Map<String, SqlColumn> columns) {
    Function<DataColumn, SqlColumn> find =
        column -> requireNonNull(columns.get(column.root().name()));
    List<PushedMetric> pushed = new ArrayList<>();
    for (DataMetric metric : plan.metrics()) {
      Optional<ColumnGap> gap = ColumnGap.among(gaps, metric.columns());
      boolean comparable =
          metric.columns().stream().allMatch(column -> columns.containsKey(column.root().name()));
      if (gap.isPresent()) {
        measures.put(metric, new MetricValue.NoColumn(gap.get()));
      } else if (metric instanceof DataMetric.ColumnPresence presence
          && comparable
          && !relation.files().isEmpty()) {
        pushed.add(PushedMetric.decoding(presence, find.apply(presence.column())));
      } else if (metric instanceof DataMetric.ColumnPresence) {
        measures.put(metric, MetricValue.RowCounts.ZERO);
      } else if (comparable) {
        PushedMetric.of(metric, find).ifPresent(pushed::add);
      }
    }
    return pushed;
  }

  private void aggregate(List<PushedMetric> pushed)
      throws SQLException, UnreadableDataException, InterruptedException {
    String aggregates =
        pushed.stream()
            .flatMap(it -> it.aggregates().stream())
            .map(it -> ", " + it)
            .collect(joining());
    try {
      rows =
          database.query(
              "SELECT count(*)" + aggregates + " FROM " + relation.from(),
              row -> read(row, pushed));
    } catch (SQLException e) {
      if (pushed.isEmpty() || SqlErrors.isTransient(e)) {
        throw e;
      }
      // A sum may overflow in the database, for example. The row engine has no such limits.
      aggregate(List.of());
    }
    for (PushedMetric each : pushed) {
      if (locatable && measures.get(each.metric()) instanceof MetricValue.RowCounts count) {
        MatchedRows hits = locate(count.hits(), each.hitsFilter());
        measures.put(each.metric(), count.with(hits, locate(count.nulls(), each.nullsFilter())));
      }
    }
  }

  private long read(ResultSet row, List<PushedMetric> pushed) throws SQLException {
    row.next();
    int first = 2;
    for (PushedMetric each : pushed) {
      each.reading().from(row, first).ifPresent(measure -> measures.put(each.metric(), measure));
      first += each.aggregates().size();
    }
    return row.getLong(1);
  }

  private MatchedRows locate(MatchedRows hits, String filter)
      throws SQLException, UnreadableDataException, InterruptedException {
    if (hits.count() == 0 || filter.isEmpty()) {
      return hits;
    }
    return database.query(
        "SELECT %s FROM %s WHERE %s ORDER BY 1, 2 LIMIT %s"
            .formatted(PLACE, relation.from(), filter, MatchedRows.MAX_SHOWN),
        found -> {
          List<RowNumber> first = new ArrayList<>();
          while (found.next()) {
            first.add(new RowNumber(relation.files().get(found.getInt(1)), found.getLong(2) + 1));
          }
          return new MatchedRows(hits.count(), first);
        });
  }
}
