package dev.penstock.controlplane.internal.db;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.result.ResultIterable;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** One of the store's tables as the database has it, for copying whole. */
record Table(String name, List<Column> columns) {
  static final String STORE = "pipeline_store";
  static final String AUDIT = "pipeline_audit";
  static final String RUN = "pipeline_run";

  /** Who may call a store. An empty one has these, or nobody could import through its server. */
  static final Set<String> CREDENTIALS = Set.of("pipeline_token", "pipeline_session");

  enum Kind {
    TEXT(Types.VARCHAR),
    NUMBER(Types.BIGINT),
    FLAG(Types.BOOLEAN);

    private final int sqlType;

    Kind(int sqlType) {
      this.sqlType = sqlType;
    }
  }

  /** Its values are null, or of {@link String}, {@link Long} or {@link Boolean}. */
  record Column(String name, Kind kind) {
    boolean takes(@Nullable Object value) {
      return value == null
          || switch (kind) {
            case TEXT -> value instanceof String;
            case NUMBER -> value instanceof Long;
            case FLAG -> value instanceof Boolean;
          };
    }

    Argument argument(@Nullable Object value) {
      return (position, statement, context) -> statement.setObject(position, value, kind.sqlType);
    }

    private @Nullable Object read(ResultSet row, int position) throws SQLException {
      Object value =
          switch (kind) {
            case TEXT -> row.getString(position);
            case NUMBER -> row.getLong(position);
            case FLAG -> row.getBoolean(position);
          };
      return row.wasNull() ? null : value;
    }
  }

  /** All but {@link #STORE}, each after those that it refers to. */
  static List<Table> all(Tx tx) {
    return Schema.CURRENT.tables().stream()
        .filter(name -> !name.equals(STORE))
        .map(name -> describe(tx, name))
        .toList();
  }

  /** Whether the database numbers its rows. */
  boolean hasIdentity() {
    return columns.contains(new Column("id", Kind.NUMBER));
  }

  List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  /** Fetches few rows at a time, since one can list many thousands of files. */
  ResultIterable<List<@Nullable Object>> rows(Tx tx) {
    String order = hasIdentity() ? " ORDER BY id" : "";
    return tx.query("SELECT " + String.join(", ", columnNames()) + " FROM " + name + order)
        .setFetchSize(100)
        .map((row, context) -> values(row));
  }

  private List<@Nullable Object> values(ResultSet row) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    for (Column column : columns) {
      values.add(column.read(row, values.size() + 1));
    }
    return values;
  }

  private static Table describe(Tx tx, String name) {
    return tx.query("SELECT * FROM " + name + " WHERE FALSE")
        .scanResultSet(
            (rows, context) -> {
              try (StatementContext open = context) {
                ResultSetMetaData described = rows.get().getMetaData();
                List<Column> columns = new ArrayList<>();
                for (int i = 1; i <= described.getColumnCount(); i++) {
                  columns.add(
                      new Column(described.getColumnName(i), kind(described.getColumnTypeName(i))));
                }
                return new Table(name, List.copyOf(columns));
              }
            });
  }

  private static Kind kind(String type) {
    return switch (type.toLowerCase(Locale.ROOT)) {
      case "text" -> Kind.TEXT;
      case "integer", "bigint", "int4", "int8", "bigserial" -> Kind.NUMBER;
      case "boolean", "bool" -> Kind.FLAG;
      default -> throw new IllegalStateException("An export has no way to hold a " + type);
    };
  }
}
