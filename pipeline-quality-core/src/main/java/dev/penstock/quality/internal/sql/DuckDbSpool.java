package dev.penstock.quality.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValue.NotMeasured;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.DataMetric.SqlQuery;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.scan.MetricTally;
import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.ScalarValues;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
final class DuckDbSpool implements MetricTally {
  private static final int MAX_DECIMAL_DIGITS = 38;
  private static final int MAX_BIGINT_DIGITS = 18;

  private final DuckDbSession duck;
  private final ContractTable table;
  private final List<SqlQuery> queries;
  private final List<DataColumn> columns;
  private final DuckDBAppender appender;
  private final int[] wholeDigits;
  private final int[] scales;

  /** The types that the values of each column have had, where the contract gives it none. */
  private final List<Set<LogicalType>> seen;

  /** The columns with a number that a double cannot hold exactly. */
  private final BitSet beyondDouble = new BitSet();

  /** The columns with a date or a timestamp that DuckDB has no room for. */
  private final BitSet tooDistant = new BitSet();

  /** The columns with a time that is no whole number of microseconds. */
  private final BitSet cutShort = new BitSet();

  private final Map<String, ColumnGap> missing = new HashMap<>();
  private @Nullable SQLException failure;

  /** The spool closes {@code duck} when it is closed itself. */
  DuckDbSpool(DuckDbSession duck, ContractTable table, List<SqlQuery> queries) throws SQLException {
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
  public List<DataColumn> moreColumns() {
    return columns;
  }

  @Override
  public void accept(RowBatch batch) {
    List<CellVector> all = columns.stream().map(batch::cells).toList();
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
        // The table has one spare column, since it needs one even if the contract has none.
        appender.appendNull().endRow();
      }
    } catch (SQLException e) {
      failure = e;
    }
  }

  @Override
  public void partEnded(Map<String, ColumnGap> gaps) {
    gaps.forEach(missing::putIfAbsent);
  }

  @Override
  public void finish(RowBatch batch, Map<DataMetric, MetricValue> measures)
      throws UnreadableDataException, InterruptedException {
    try {
      appender.close();
    } catch (SQLException e) {
      failure = e;
    }
    List<SqlRelation.RelationField> fields = new ArrayList<>();
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      Optional<ColumnGap> gap = Optional.ofNullable(missing.get(name));
      if (gap.isEmpty() || gap.get().kind() != ColumnGap.Kind.ABSENT) {
        positions.put(name, fields.size());
        Optional<String> fault = gap.isPresent() ? gap.map(ColumnGap::cause) : whyUntypable(i);
        fields.add(
            new SqlRelation.RelationField(name, typed(i), Optional.empty(), fault, nanoseconds(i)));
      }
    }
    SqlRelation copy =
        new SqlRelation(duck.database(), "penstock_spool", "the copy", List.of(), fields);
    SqlRuleRunner runner = new SqlRuleRunner(copy, table, positions);
    for (SqlQuery query : queries) {
      measures.put(
          query,
          failure == null
              ? explained(runner.measure(query))
              : new NotMeasured("the rows cannot be copied: " + SqlErrors.describe(failure)));
    }
  }

  @Override
  public void close() {
    duck.close();
  }

  private static MetricValue explained(MetricValue measure) {
    return measure instanceof NotMeasured failed && failed.cause().contains("Referenced column")
        ? new NotMeasured(failed.cause() + "; here a query sees only the contract's properties")
        : measure;
  }

  private @Nullable String text(CellVector cells, int row, int column) {
    LogicalType type = cells.column().type();
    if (type == LogicalType.ANY && !cells.isNull(row)) {
      seen.get(column).add(typeOf(cells.raw(row), column));
    }
    if (cells.state(row) == CellVector.TEXT || cells.state(row) == CellVector.CONTAINER) {
      return cells.text(row);
    }
    if (cells.state(row) == CellVector.OVERSIZED) {
      wholeDigits[column] = Short.MAX_VALUE;
      beyondDouble.set(column);
    }
    if (!cells.isFinite(row)) {
      boolean special = cells.state(row) == CellVector.DOUBLE;
      wholeDigits[column] = special ? Short.MAX_VALUE : wholeDigits[column];
      return special ? Double.toString(cells.number(row)) : null;
    }
    BigDecimal number = cells.decimal(row);
    if (type == LogicalType.TIME) {
      return number.longValue() > LocalTime.MAX.toNanoOfDay()
          ? "24:00:00"
          : ScalarValues.spell(LocalTime.ofNanoOfDay(number.longValue() / 1000 * 1000))
              + rest(column, (int) (number.longValue() % 1000));
    }
    BigDecimal tidy =
        ExactNumbers.tidy(type.isNumeric() ? number : number.setScale(0, RoundingMode.FLOOR));
    if (type.isNumeric()) {
      makeRoom(column, tidy);
    } else if (tidy.toBigInteger().bitLength()
        >= (type == LogicalType.DATE ? Integer.SIZE : Long.SIZE)) {
      tooDistant.set(column);
    }
    return tidy.toPlainString() + rest(column, number.subtract(tidy).movePointRight(3).intValue());
  }

  /** Spells the nanoseconds beyond a time's microseconds, which follow the time after a space. */
  private String rest(int column, int nanos) {
    if (nanos == 0) {
      return "";
    }
    cutShort.set(column);
    return " " + nanos;
  }

  private Optional<NanosecondForms> nanoseconds(int column) {
    LogicalType type = typeAt(column);
    if (cutShort.get(column)) {
      String rest = "coalesce(TRY_CAST(split_part(c" + column + ", ' ', 2) AS INTEGER), 0)";
      return Optional.of(NanosecondForms.of(type, typed(column), rest));
    }
    return cutShort.stream().anyMatch(other -> typeAt(other) == type)
        ? Optional.of(NanosecondForms.widened(type, typed(column)))
        : Optional.empty();
  }

  private LogicalType typeOf(Object cell, int column) {
    if (cell instanceof Number
        && ExactNumbers.read(ScalarValues.spell(cell)) instanceof ParsedValue.ExactValue exact) {
      makeRoom(column, ExactNumbers.tidy(exact.number()));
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
    if (!beyondDouble.get(column)) {
      beyondDouble.set(column, Double.isNaN(ExactNumbers.asDouble(number)));
    }
  }

  /** The reason why a query cannot read a column, if no DuckDB type holds all its values. */
  private Optional<String> whyUntypable(int column) {
    if (tooDistant.get(column)) {
      return Optional.of(
          "the column %s holds a %s beyond the years that DuckDB has; judge it with other rules"
              .formatted(columns.get(column).name(), typeAt(column).word()));
    }
    return typeAt(column).isNumeric()
            && beyondDouble.get(column)
            && numberType(column).equals("DOUBLE")
        ? Optional.of(
            "the numbers of the column %s fit neither DECIMAL(38) nor DOUBLE, so a query would see them rounded; judge them with other rules"
                .formatted(columns.get(column).name()))
        : Optional.empty();
  }

  private LogicalType typeAt(int column) {
    Set<LogicalType> types = seen.get(column);
    return types.size() == 1 ? types.iterator().next() : columns.get(column).type();
  }

  private String typed(int column) {
    String name = cutShort.get(column) ? "split_part(c" + column + ", ' ', 1)" : "c" + column;
    return switch (typeAt(column)) {
      case ANY, STRING -> name;
      case INTEGER, NUMBER -> "CAST(" + name + " AS " + numberType(column) + ")";
      case BOOLEAN -> name + " IN ('1', 'true')";
      case DATE -> orInfinite(name, "DATE", "DATE '1970-01-01' + CAST(" + name + " AS INTEGER)");
      case TIMESTAMP ->
          orInfinite(
              name,
              "TIMESTAMPTZ",
              "CAST(make_timestamp(CAST(" + name + " AS BIGINT)) AS TIMESTAMPTZ)");
      case TIME -> "CAST(" + name + " AS TIME)";
      case OBJECT, ARRAY -> "CAST(" + name + " AS JSON)";
    };
  }

  private static String orInfinite(String name, String type, String finite) {
    return "CASE WHEN ends_with(%1$s, 'Infinity') THEN CAST(%1$s AS %2$s) ELSE %3$s END"
        .formatted(name, type, finite);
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
