package dev.penstock.quality.internal.rows;

import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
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
import org.jspecify.annotations.Nullable;

/** Reads any {@link ResultSet}, with no help from the JVM's default zone. */
public final class JdbcRows {
  private JdbcRows() {}

  /** Reads the rows that are left, as one part, which messages call {@code source}. */
  public static void read(ResultSet rows, String source, Batch batch)
      throws SQLException, UnreadableDataException, InterruptedException {
    ResultSetMetaData columns = rows.getMetaData();
    Header header = new Header(source, names(columns), batch.names(), false);
    List<Cells> cells = batch.top();
    String[] types = new String[cells.size()];
    for (int i = 0; i < types.length; i++) {
      types[i] =
          header.position(i) < 0
              ? ""
              : String.valueOf(columns.getColumnTypeName(header.position(i) + 1));
    }
    List<@Nullable String> fallbacks = batch.fallbacks();
    while (rows.next()) {
      for (int i = 0; i < types.length; i++) {
        Object cell =
            header.position(i) < 0
                ? fallbacks.get(i)
                : value(rows, header.position(i) + 1, types[i]);
        cells.get(i).add(cell);
        if (cell instanceof String text) {
          batch.describeRow(text.length(), false);
        }
      }
      batch.endRow();
    }
    batch.endPart(header.gaps());
  }

  public static List<String> names(ResultSetMetaData columns) throws SQLException {
    List<String> names = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      names.add(columns.getColumnLabel(i));
    }
    return names;
  }

  /** A value of the current row, whose database calls its type {@code type}. */
  public static @Nullable Object value(ResultSet rows, int column, String type)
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
    // A driver's own class, such as that of a JSON column, is no bean of the user's.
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
