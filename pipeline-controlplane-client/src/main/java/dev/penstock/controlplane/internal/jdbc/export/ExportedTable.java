package dev.penstock.controlplane.internal.jdbc.export;

import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jdbi.v3.core.result.ResultIterable;
import org.jspecify.annotations.Nullable;

/** One of the store's tables, with the columns that the database reports for it. */
record ExportedTable(String name, List<ExportedColumn> columns) {
  static final String STORE = "pipeline_store";
  static final String AUDIT = "pipeline_audit";
  static final String RUN = "pipeline_run";

  /** An empty store may have rows in these, or else nobody could import through its server. */
  static final Set<String> CREDENTIALS = Set.of("pipeline_token", "pipeline_session");

  enum ColumnKind {
    TEXT,
    NUMBER,
    FLAG
  }

  /** A column, whose values are null or a {@link String}, {@link Long} or {@link Boolean}. */
  record ExportedColumn(String name, ColumnKind kind) {
    boolean takes(@Nullable Object value) {
      return value == null
          || switch (kind) {
            case TEXT -> value instanceof String;
            case NUMBER -> value instanceof Long;
            case FLAG -> value instanceof Boolean;
          };
    }

    private @Nullable Object read(ResultSet row) throws SQLException {
      if (row.getObject(name) == null) {
        return null;
      }
      return switch (kind) {
        case TEXT -> row.getString(name);
        case NUMBER -> row.getLong(name);
        case FLAG -> row.getBoolean(name);
      };
    }
  }

  /** Describes all tables but {@link #STORE}, each after those that it refers to. */
  static List<ExportedTable> all(StoreTx tx) {
    return StoreSchema.CURRENT.tables().stream()
        .filter(name -> !name.equals(STORE))
        .map(name -> describe(tx, name))
        .toList();
  }

  /** Whether the database numbers its rows. */
  boolean hasIdentity() {
    return columns.contains(new ExportedColumn("id", ColumnKind.NUMBER));
  }

  List<String> columnNames() {
    return columns.stream().map(ExportedColumn::name).toList();
  }

  /** Fetches few rows at a time, since one can list many thousands of files. */
  ResultIterable<List<@Nullable Object>> rows(StoreTx tx) {
    String order = hasIdentity() ? " ORDER BY id" : "";
    return tx.query("SELECT " + String.join(", ", columnNames()) + " FROM " + name + order)
        .setFetchSize(100)
        .map((row, context) -> values(row));
  }

  private List<@Nullable Object> values(ResultSet row) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    for (ExportedColumn column : columns) {
      values.add(column.read(row));
    }
    return values;
  }

  private static ExportedTable describe(StoreTx tx, String name) {
    return tx.query("SELECT * FROM " + name + " WHERE FALSE")
        .scanResultSet(
            (results, context) -> {
              ResultSetMetaData described = results.get().getMetaData();
              List<ExportedColumn> columns = new ArrayList<>();
              for (int i = 1; i <= described.getColumnCount(); i++) {
                ColumnKind kind = kind(described.getColumnTypeName(i));
                columns.add(new ExportedColumn(described.getColumnName(i), kind));
              }
              return new ExportedTable(name, List.copyOf(columns));
            });
  }

  private static ColumnKind kind(String type) {
    return switch (type.toLowerCase(Locale.ROOT)) {
      case "text" -> ColumnKind.TEXT;
      case "integer", "bigint", "int4", "int8", "bigserial" -> ColumnKind.NUMBER;
      case "boolean", "bool" -> ColumnKind.FLAG;
      default -> throw new IllegalStateException("An export has no way to hold a " + type);
    };
  }
}
