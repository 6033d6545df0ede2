package dev.penstock.controlplane.internal.sql;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One row, which needs no connection any more. A getter fails on null. */
public final class Row {
  private final Map<String, Integer> columns;
  private final @Nullable Object[] values;

  private Row(Map<String, Integer> columns, @Nullable Object[] values) {
    this.columns = columns;
    this.values = values;
  }

  /** Hands each over, for as long as the action returns true. */
  static void read(ResultSet rows, Predicate<Row> action) throws SQLException {
    if (!rows.next()) {
      return;
    }
    ResultSetMetaData described = rows.getMetaData();
    int count = described.getColumnCount();
    Map<String, Integer> columns = new HashMap<>(2 * count);
    for (int i = 0; i < count; i++) {
      columns.putIfAbsent(described.getColumnLabel(i + 1), i);
    }
    boolean more;
    do {
      @Nullable Object[] values = new Object[count];
      for (int i = 0; i < count; i++) {
        values[i] = rows.getObject(i + 1);
      }
      more = action.test(new Row(columns, values));
    } while (more && rows.next());
  }

  public boolean isNull(String column) {
    return values[position(column)] == null;
  }

  public String getString(String column) {
    return (String) value(column);
  }

  /** Whatever its type is. */
  public String getAsText(String column) {
    return value(column).toString();
  }

  public long getLong(String column) {
    return ((Number) value(column)).longValue();
  }

  public int getInt(String column) {
    return Math.toIntExact(getLong(column));
  }

  public boolean getBoolean(String column) {
    return flag(value(column));
  }

  <T> T first(Class<T> type) {
    Object value = requireNonNull(values[0], "the first column");
    if (type == Boolean.class) {
      return type.cast(flag(value));
    }
    if (type == Integer.class) {
      return type.cast(Math.toIntExact(((Number) value).longValue()));
    }
    return type.cast(type == Long.class ? (Object) ((Number) value).longValue() : value);
  }

  /** SQLite has numbers for booleans. */
  private static boolean flag(Object value) {
    return value instanceof Boolean flag ? flag : ((Number) value).longValue() != 0;
  }

  private Object value(String column) {
    return requireNonNull(values[position(column)], column);
  }

  private int position(String column) {
    return requireNonNull(columns.get(column), column);
  }
}
