package dev.penstock.quality.internal.jdbc;

import dev.penstock.quality.internal.value.ScalarValues;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads values from any JDBC driver, whichever classes it chooses for them. */
public final class DriverValues {
  private DriverValues() {}

  static JdbcColumn column(ResultSet rows, int number) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    String type = String.valueOf(columns.getColumnTypeName(number));
    boolean padded = Set.of(Types.CHAR, Types.NCHAR).contains(columns.getColumnType(number));
    return new JdbcColumn(
        type,
        padded,
        () -> {
          Object cell = value(rows, number, type);
          return padded && cell instanceof String text ? ScalarValues.unpadded(text) : cell;
        });
  }

  /** Converts a driver's object for a single value that is no date or time. */
  public static Object scalar(Object cell) throws SQLException {
    return cell instanceof String || cell instanceof Number || cell instanceof byte[]
        ? cell
        : scalar(cell, "");
  }

  /** A value of the current row, whose database calls its type {@code type}. */
  private static @Nullable Object value(ResultSet rows, int column, String type)
      throws SQLException {
    Object cell = rows.getObject(column);
    if (cell instanceof java.util.Date) {
      Class<?> modern =
          cell instanceof java.sql.Date
              ? LocalDate.class
              : cell instanceof Time
                  ? (hasZone(type) ? OffsetTime.class : LocalTime.class)
                  : (hasZone(type) ? OffsetDateTime.class : LocalDateTime.class);
      try {
        return rows.getObject(column, modern);
      } catch (SQLException olderDriver) {
        return plain(cell, type);
      }
    }
    return cell instanceof String || cell instanceof Number ? cell : plain(cell, type);
  }

  private static @Nullable Object plain(@Nullable Object cell, String type) throws SQLException {
    if (cell instanceof java.sql.Array array) {
      return plain(array.getArray(), type);
    }
    if (cell instanceof Struct struct) {
      return plain(fields(struct), type);
    }
    if (cell instanceof Object[] array) {
      List<@Nullable Object> items = new ArrayList<>();
      for (Object item : array) {
        items.add(plain(item, type));
      }
      return items;
    }
    if (cell instanceof Map<?, ?> map) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        fields.put(String.valueOf(entry.getKey()), plain(entry.getValue(), type));
      }
      return fields;
    }
    return cell == null || cell.getClass().isArray() || cell instanceof List
        ? cell
        : scalar(cell, type);
  }

  private static Object scalar(Object cell, String type) throws SQLException {
    if (cell instanceof Timestamp time) {
      return hasZone(type) && !type.contains("(") ? time.toInstant() : time.toLocalDateTime();
    }
    if (cell instanceof Clob text) {
      return text.getSubString(1, Math.toIntExact(text.length()));
    }
    if (cell instanceof Blob bytes) {
      return bytes.length() == 0 ? new byte[0] : bytes.getBytes(1, Math.toIntExact(bytes.length()));
    }
    if (cell instanceof SQLXML xml) {
      return xml.getString();
    }
    // A driver's own class, such as that of a JSON column, must not be read as a bean.
    return cell.getClass().getName().startsWith("java.") ? cell : cell.toString();
  }

  /** JDBC gives a struct's fields no names, but DuckDB does. */
  private static Object fields(Struct struct) throws SQLException {
    try {
      return struct.getClass().getMethod("getMap").invoke(struct);
    } catch (ReflectiveOperationException unnamed) {
      return struct.getAttributes();
    }
  }

  private static boolean hasZone(String type) {
    String name = type.toLowerCase(Locale.ROOT);
    return name.endsWith("tz") || name.contains("with time zone");
  }
}
