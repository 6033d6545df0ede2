package dev.penstock.debezium.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.internal.shaded.jackson.core.io.JsonStringEncoder;
import dev.penstock.kafka.RowChange;
import dev.penstock.kafka.internal.step.ChangeRecords;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGInterval;
import org.postgresql.util.PGbytea;

/**
 * Turns PostgreSQL's text of cells into JSON, alike for the snapshot and the log. Any thread may
 * use it.
 */
final class CellEncoder {
  /**
   * Stands for a long value that the log has left out. No text of PostgreSQL's can hold this
   * character.
   */
  static final String LEFT_OUT = "\0";

  private static final String TYPE =
      """
      SELECT CASE WHEN typnamespace = 'pg_catalog'::regnamespace THEN typname ELSE '' END, typbasetype::bigint,
        CASE WHEN typinput = 'array_in'::regproc AND typdelim = ',' THEN typelem::bigint ELSE 0 END
      FROM pg_type WHERE oid = ?::oid
      """;
  private static final DateTimeFormatter ZONED_TIME = zoned(DateTimeFormatter.ISO_LOCAL_TIME);
  private static final DateTimeFormatter ZONED_TIMESTAMP =
      zoned(DateTimeFormatter.ISO_LOCAL_DATE_TIME);

  private final SourceDatabase database;
  private final Map<Long, CellType> types = new ConcurrentHashMap<>();

  /** A column, with the oid of its type. */
  record SourceColumn(String name, long type) {}

  /**
   * A built-in type, of the cell or of the items of its array. The name of any other type is empty.
   */
  private record CellType(String name, boolean isArray) {}

  private record CatalogType(String name, long base, long item) {}

  CellEncoder(SourceDatabase database) {
    this.database = database;
  }

  /** Encodes a row. Of one that is deleted, only the key is used. */
  ChangeRecords.EncodedChange change(
      SourceTable table,
      RowChange.Operation operation,
      long committedAt,
      List<SourceColumn> columns,
      List<@Nullable String> texts) {
    boolean deleted = operation == RowChange.Operation.DELETE;
    StringJoiner key = new StringJoiner(",", "{", "}");
    StringJoiner row = new StringJoiner(",", "{", "}");
    List<String> binary = new ArrayList<>();
    Optional<String> fault = Optional.empty();
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      boolean ofKey = table.key().contains(name);
      String text = texts.get(i);
      if (deleted && !ofKey) {
        continue;
      }
      if (LEFT_OUT.equals(text)) {
        fault =
            Optional.of(
                "the log lacks its value of %s, since the table's replica identity was not FULL"
                    .formatted(name));
        continue;
      }
      CellType type = typeOf(columns.get(i).type());
      String field =
          quoted(name)
              + ":"
              + (text == null
                  ? "null"
                  : type.isArray() ? array(type.name(), text) : scalar(type.name(), text));
      row.add(field);
      if (ofKey) {
        key.add(field);
      }
      if (type.name().equals("bytea")) {
        binary.add(name);
      }
    }
    return new ChangeRecords.EncodedChange(
        operation,
        committedAt,
        key.toString(),
        deleted ? Optional.empty() : Optional.of(row.toString()),
        binary,
        fault);
  }

  private CellType typeOf(long oid) {
    return types.computeIfAbsent(oid, any -> database.call(connection -> lookUp(connection, oid)));
  }

  /** A type that has been dropped since counts as text. */
  private static CellType lookUp(Connection connection, long oid) throws SQLException {
    CatalogType type =
        SourceDatabase.query(
                connection,
                TYPE,
                row -> new CatalogType(row.getString(1), row.getLong(2), row.getLong(3)),
                oid)
            .stream()
            .findFirst()
            .orElse(new CatalogType("", 0, 0));
    if (type.base() != 0) {
      return lookUp(connection, type.base());
    }
    if (type.item() == 0) {
      return new CellType(type.name(), false);
    }
    CellType item = lookUp(connection, type.item());
    return new CellType(item.isArray() ? "" : item.name(), true);
  }

  /**
   * A value that Java's types cannot hold, such as NaN or the date infinity, stays PostgreSQL's
   * text.
   */
  private static String scalar(String type, String text) {
    try {
      return switch (type) {
        case "bool" -> Boolean.toString(text.startsWith("t"));
        case "int2", "int4", "int8", "oid" -> text;
        case "numeric", "money" -> new BigDecimal(text).toPlainString();
        case "float4" ->
            Float.isFinite(Float.parseFloat(text)) ? Float.valueOf(text).toString() : quoted(text);
        case "float8" ->
            Double.isFinite(Double.parseDouble(text))
                ? Double.valueOf(text).toString()
                : quoted(text);
        case "bytea" ->
            quoted(Base64.getEncoder().encodeToString(PGbytea.toBytes(text.getBytes(UTF_8))));
        case "timestamp" ->
            quoted(
                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                    LocalDateTime.parse(text.replace(' ', 'T'))));
        case "timestamptz" ->
            quoted(
                OffsetDateTime.parse(text.replace(' ', 'T'), ZONED_TIMESTAMP)
                    .toInstant()
                    .toString());
        case "timetz" ->
            quoted(
                DateTimeFormatter.ISO_OFFSET_TIME.format(
                    OffsetTime.parse(text, ZONED_TIME).withOffsetSameInstant(ZoneOffset.UTC)));
        case "interval" -> quoted(interval(new PGInterval(text)));
        case "point" -> quoted(text.replaceAll("\\.0(?=[,)])", ""));
        default -> quoted(text);
      };
    } catch (NumberFormatException | DateTimeException | SQLException e) {
      return quoted(text);
    }
  }

  /**
   * In ISO 8601, without the years and months that are zero, which {@link Duration} would refuse.
   */
  private static String interval(PGInterval it) {
    return "P"
        + (it.getYears() == 0 ? "" : it.getYears() + "Y")
        + (it.getMonths() == 0 ? "" : it.getMonths() + "M")
        + it.getDays()
        + "DT"
        + it.getHours()
        + "H"
        + it.getMinutes()
        + "M"
        + BigDecimal.valueOf(it.getWholeSeconds() * 1_000_000L + it.getMicroSeconds(), 6)
            .stripTrailingZeros()
            .toPlainString()
        + "S";
  }

  /** Reads the text of an array, such as <code>{{1,NULL},{"a b",2}}</code>, after any bounds. */
  private static String array(String type, String text) {
    StringBuilder json = new StringBuilder();
    int at = text.indexOf('{');
    while (at < text.length()) {
      char first = text.charAt(at);
      if (first == '{' || first == '}' || first == ',') {
        json.append(first == '{' ? '[' : first == '}' ? ']' : ',');
        at++;
        continue;
      }
      boolean inQuotes = first == '"';
      String ends = inQuotes ? "\"" : ",}";
      StringBuilder item = new StringBuilder();
      for (at += inQuotes ? 1 : 0; ends.indexOf(text.charAt(at)) < 0; at++) {
        at += text.charAt(at) == '\\' ? 1 : 0;
        item.append(text.charAt(at));
      }
      at += inQuotes ? 1 : 0;
      json.append(!inQuotes && "NULL".contentEquals(item) ? "null" : scalar(type, item.toString()));
    }
    return json.toString();
  }

  private static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  private static DateTimeFormatter zoned(DateTimeFormatter local) {
    return new DateTimeFormatterBuilder()
        .append(local)
        .appendOffset("+HH:mm:ss", "Z")
        .toFormatter(Locale.ROOT)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  /** Whether it is money, or a domain on that. */
  boolean isMoney(long oid) {
    return typeOf(oid).equals(new CellType("money", false));
  }
}
