package dev.penstock.quality.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ScalarValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads PostgreSQL's values from the text that the server prints, which loses nothing. The driver's
 * objects round money, shift the times in arrays and leave composite values unread. A type with no
 * counterpart in a contract, such as a range, stays text.
 */
final class PostgresTypes {
  /** The driver names a type with its schema, in quotes, unless it is on the search path. */
  private static final String FIND =
      """
      SELECT t.oid FROM pg_catalog.pg_type t JOIN pg_catalog.pg_namespace n ON n.oid = t.typnamespace
      WHERE ? IN (CASE WHEN n.nspname = ANY (current_schemas(true)) THEN CAST(t.typname AS text) END,
                  '"' || n.nspname || '"."' || t.typname || '"')
      ORDER BY pg_type_is_visible(t.oid) DESC
      """;

  private static final String DESCRIBE =
      """
      SELECT typname, typtype, typbasetype, typelem, typoutput = CAST('array_out' AS regproc),
             (SELECT typdelim FROM pg_catalog.pg_type item WHERE item.oid = t.typelem)
      FROM pg_catalog.pg_type t WHERE oid = CAST(? AS oid)
      """;

  private static final String FIELDS =
      """
      SELECT attname, atttypid FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_type t ON attrelid = typrelid
      WHERE t.oid = CAST(? AS oid) AND attnum > 0 AND NOT attisdropped ORDER BY attnum
      """;

  private final Connection connection;

  PostgresTypes(Connection connection) {
    this.connection = connection;
  }

  JdbcColumn column(ResultSet rows, int number, LogicalType wanted) throws SQLException {
    String type = rows.getMetaData().getColumnTypeName(number);
    if (type.equals("bytea")) {
      return new JdbcColumn(type, false, () -> rows.getBytes(number));
    }
    Function<String, Object> parser =
        type.equals("bit") && wanted == LogicalType.BOOLEAN
            ? bits -> bits.length() == 1 ? bits.equals("1") : bits
            : named(type, wanted);
    return new JdbcColumn(
        type,
        type.equals("bpchar"),
        () -> {
          String text = rows.getString(number);
          return text == null ? null : parser.apply(text);
        });
  }

  private Function<String, Object> named(String type, LogicalType wanted) throws SQLException {
    Optional<Function<String, Object>> known = base(type);
    if (known.isPresent()) {
      return known.get();
    }
    List<List<String>> found = select(FIND, type);
    return found.isEmpty() ? text -> text : parser(found.get(0).get(0), !wanted.isTextual());
  }

  /** A composite value is split into its fields if {@code opened}, and otherwise stays text. */
  private Function<String, Object> parser(String oid, boolean opened) throws SQLException {
    List<String> type = select(DESCRIBE, oid).get(0);
    if (type.get(1).equals("d")) {
      return parser(type.get(2), opened);
    }
    if (type.get(1).equals("c") && opened) {
      Map<String, Function<String, Object>> fields = new LinkedHashMap<>();
      for (List<String> field : select(FIELDS, oid)) {
        fields.put(field.get(0), parser(field.get(1), true));
      }
      return text -> PostgresLiteral.composite(text, fields);
    }
    if (type.get(4).startsWith("t")) {
      Function<String, Object> item = parser(type.get(3), true);
      char delimiter = type.get(5).charAt(0);
      return text -> PostgresLiteral.array(text, delimiter, item);
    }
    return type.get(1).equals("b") ? base(type.get(0)).orElse(text -> text) : text -> text;
  }

  private Optional<Function<String, Object>> base(String type) throws SQLException {
    Function<String, Object> parser =
        switch (type) {
          case "text", "varchar", "uuid", "json", "jsonb" -> text -> text;
          case "bpchar" -> ScalarValues::unpadded;
          case "bool" -> text -> text.startsWith("t");
          case "int2", "int4", "int8", "smallserial", "serial", "bigserial", "oid" -> Long::valueOf;
          case "float4" -> Float::valueOf;
          case "float8" -> Double::valueOf;
          case "numeric" ->
              text ->
                  text.equals("NaN") || text.endsWith("Infinity")
                      ? Double.valueOf(text)
                      : new BigDecimal(text);
          case "money" -> money();
          case "bytea" -> PostgresLiteral::bytes;
          case "hstore" -> PostgresLiteral::hstore;
          case "date" -> text -> SqlTimes.read(LogicalType.DATE, false, text);
          case "time", "timetz" ->
              text -> SqlTimes.read(LogicalType.TIME, type.endsWith("tz"), text);
          case "timestamp", "timestamptz" ->
              text -> SqlTimes.read(LogicalType.TIMESTAMP, type.endsWith("tz"), text);
          default -> null;
        };
    return Optional.ofNullable(parser);
  }

  /** Parses money. Every locale prints all digits, and marks a debt with a minus or brackets. */
  private Function<String, Object> money() throws SQLException {
    int scale =
        Integer.parseInt(
            select("SELECT scale(CAST(CAST(? AS money) AS numeric))", "0").get(0).get(0));
    return text -> {
      BigDecimal amount = new BigDecimal(new BigInteger(text.replaceAll("\\D", "")), scale);
      return text.contains("-") || text.contains("(") ? amount.negate() : amount;
    };
  }

  private List<List<String>> select(String sql, String parameter) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, parameter);
      try (ResultSet rows = statement.executeQuery()) {
        List<List<String>> found = new ArrayList<>();
        while (rows.next()) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            row.add(requireNonNullElse(rows.getString(i), ""));
          }
          found.add(row);
        }
        return found;
      }
    }
  }
}
