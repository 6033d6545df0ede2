package dev.penstock.quality.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.Cells;
import dev.penstock.quality.internal.rows.Gap;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.scan.Tally;
import dev.penstock.quality.internal.value.Numbers;
import dev.penstock.quality.internal.value.Scalars;
import dev.penstock.quality.internal.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.LocalTime;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Copies the contract's columns into DuckDB as the row engine read them, for SQL rules on data that
 * lies in no database. A value of another type than its column's arrives as null.
 */
final class Spool implements Tally {
  private static final int MAX_DECIMAL_DIGITS = 38;
  private static final int MAX_BIGINT_DIGITS = 18;

  private final Duck duck;
  private final Table table;
  private final List<Metric.Query> queries;
  private final List<Column> columns;
  private final DuckDBAppender appender;
  private final int[] wholeDigits;
  private final int[] scales;

  /** The types that the values of each column have had, where the contract gives it none. */
  private final List<Set<LogicalType>> seen;

  private final Set<String> missing = new HashSet<>();
  private @Nullable SQLException failure;

  /** Takes over {@code duck}. */
  Spool(Duck duck, Table table, List<Metric.Query> queries) throws SQLException {
    this.duck = duck;
    this.table = table;
    this.queries = queries;
    columns = table.topColumns();
    wholeDigits = new int[columns.size()];
    scales = new int[columns.size()];
    seen =
        Stream.<Set<LogicalType>>generate(() -> EnumSet.noneOf(LogicalType.class))
            .limit(columns.size())
            .toList();
    duck.execute(
        IntStream.rangeClosed(0, columns.size())
            .mapToObj(i -> "c" + i + " VARCHAR")
            .collect(joining(", ", "CREATE TABLE penstock_spool (", ")")));
    appender =
        duck.database()
            .connection()
            .unwrap(DuckDBConnection.class)
            .createAppender("penstock_spool");
  }

  @Override
  public List<Column> moreColumns() {
    return columns;
  }

  @Override
  public void accept(Batch batch) {
    List<Cells> all = columns.stream().map(batch::cells).toList();
    try {
      for (int row = 0; failure == null && row < batch.size(); row++) {
        appender.beginRow();
        for (int i = 0; i < all.size(); i++) {
          String text = text(all.get(i), row, i);
          if (text == null) {
            appender.appendNull();
          } else {
            appender.append(text);
          }
        }
        // One more, since a table needs a column even where the contract has none.
        appender.appendNull().endRow();
      }
    } catch (SQLException e) {
      failure = e;
    }
  }

  @Override
  public void partEnded(Map<String, Gap> gaps) {
    missing.addAll(gaps.keySet());
  }

  @Override
  public void finish(Batch batch, Map<Metric, Measure> measures)
      throws UnreadableDataException, InterruptedException {
    try {
      appender.close();
    } catch (SQLException e) {
      failure = e;
    }
    String selected =
        IntStream.range(0, columns.size())
            .filter(i -> !missing.contains(columns.get(i).name()))
            .mapToObj(i -> typed(i) + " AS " + Dialect.quote(columns.get(i).name()))
            .collect(joining(", "));
    Queries runner =
        new Queries(
            duck.database(),
            table,
            "(SELECT " + (selected.isEmpty() ? "c0" : selected) + " FROM penstock_spool)",
            Map.of());
    for (Metric.Query query : queries) {
      measures.put(
          query,
          failure == null
              ? explained(runner.measure(query))
              : new Measure.Failure("the rows cannot be copied: " + SqlErrors.describe(failure)));
    }
  }

  @Override
  public void close() {
    duck.close();
  }

  private static Measure explained(Measure measure) {
    return measure instanceof Measure.Failure failed && failed.cause().contains("Referenced column")
        ? new Measure.Failure(failed.cause() + "; here a query sees only the contract's properties")
        : measure;
  }

  private @Nullable String text(Cells cells, int row, int column) {
    LogicalType type = cells.column().type();
    if (type == LogicalType.ANY && !cells.isNull(row)) {
      seen.get(column).add(typeOf(cells.raw(row), column));
    }
    if (cells.state(row) == Cells.TEXT || cells.state(row) == Cells.CONTAINER) {
      return cells.text(row);
    }
    if (!cells.isFinite(row)) {
      boolean special = cells.state(row) == Cells.DOUBLE;
      wholeDigits[column] = special ? Short.MAX_VALUE : wholeDigits[column];
      return special ? Double.toString(cells.number(row)) : null;
    }
    BigDecimal number = cells.decimal(row);
    if (type == LogicalType.TIME) {
      return Scalars.spell(LocalTime.ofNanoOfDay(number.longValue()));
    }
    BigDecimal tidy =
        Numbers.tidy(type.isNumeric() ? number : number.setScale(0, RoundingMode.FLOOR));
    makeRoom(column, tidy);
    return tidy.toPlainString();
  }

  private LogicalType typeOf(Object cell, int column) {
    if (cell instanceof Number && Numbers.read(Scalars.spell(cell)) instanceof Value.Exact exact) {
      makeRoom(column, Numbers.tidy(exact.number()));
    } else if (cell instanceof Number) {
      wholeDigits[column] = Short.MAX_VALUE;
    }
    return cell instanceof Number
        ? LogicalType.NUMBER
        : cell instanceof Boolean ? LogicalType.BOOLEAN : LogicalType.STRING;
  }

  private void makeRoom(int column, BigDecimal number) {
    wholeDigits[column] = Math.max(wholeDigits[column], number.precision() - number.scale());
    scales[column] = Math.max(scales[column], number.scale());
  }

  private String typed(int column) {
    String name = "c" + column;
    Set<LogicalType> types = seen.get(column);
    return switch (types.size() == 1 ? types.iterator().next() : columns.get(column).type()) {
      case ANY, STRING -> name;
      case INTEGER, NUMBER -> "CAST(" + name + " AS " + numberType(column) + ")";
      case BOOLEAN -> name + " IN ('1', 'true')";
      case DATE -> "DATE '1970-01-01' + CAST(" + name + " AS INTEGER)";
      case TIMESTAMP -> "CAST(make_timestamp(CAST(" + name + " AS BIGINT)) AS TIMESTAMPTZ)";
      case TIME -> "CAST(" + name + " AS TIME)";
      case OBJECT, ARRAY -> "CAST(" + name + " AS JSON)";
    };
  }

  /** An exact type, unless the values have too many digits for one, or are not all finite. */
  private String numberType(int column) {
    if (scales[column] == 0 && wholeDigits[column] <= MAX_BIGINT_DIGITS) {
      return "BIGINT";
    }
    return wholeDigits[column] + scales[column] <= MAX_DECIMAL_DIGITS
        ? "DECIMAL(38, " + scales[column] + ")"
        : "DOUBLE";
  }
}
