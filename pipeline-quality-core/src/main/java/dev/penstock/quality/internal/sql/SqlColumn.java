package dev.penstock.quality.internal.sql;

import dev.penstock.quality.internal.jdbc.SqlTimes;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.IsoTimes;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ScalarValues;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * A column as a database has it.
 *
 * @param sql an expression for it
 * @param typeName as the driver gives it
 */
public record SqlColumn(
    EngineDialect dialect, String sql, Kind kind, String typeName, int precision, int scale) {
  public enum Kind {
    TEXT,
    UUID,
    INTEGER,
    DECIMAL,
    DOUBLE,
    FLOAT,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    TIMESTAMPTZ,
    OTHER
  }

  /**
   * The value of the column's own type that is next to a limit, with no other in between.
   *
   * @param tie the sign of its comparison with the limit
   */
  record NearestLiteral(String sql, int tie) {}

  private static final String PADDED = "bpchar";
  private static final BigDecimal MAX_LONG = BigDecimal.valueOf(Long.MAX_VALUE);
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  /**
   * Text is pushed down only to a {@code unicode} database, since others count lengths in bytes.
   */
  static SqlColumn of(
      EngineDialect dialect, boolean unicode, String sql, ResultSetMetaData columns, int number)
      throws SQLException {
    String type = columns.getColumnTypeName(number);
    Kind kind =
        switch (type.toLowerCase(Locale.ROOT)
            .replaceFirst("^decimal\\(\\d+, ?\\d+\\)$", "numeric")) {
          case "text", "varchar", "bpchar" -> unicode ? Kind.TEXT : Kind.OTHER;
          case "uuid" -> Kind.UUID;
          case "int2",
              "int4",
              "int8",
              "smallserial",
              "serial",
              "bigserial",
              "tinyint",
              "smallint",
              "integer",
              "bigint",
              "utinyint",
              "usmallint",
              "uinteger" ->
              Kind.INTEGER;
          case "numeric" -> Kind.DECIMAL;
          case "float8", "double" -> Kind.DOUBLE;
          case "float4", "float" -> Kind.FLOAT;
          case "bool", "boolean" -> Kind.BOOLEAN;
          case "date" -> Kind.DATE;
          case "timestamp" -> Kind.TIMESTAMP;
          case "timestamptz", "timestamp with time zone" -> Kind.TIMESTAMPTZ;
          default -> Kind.OTHER;
        };
    // The cast takes off the padding of a char(n), which a pattern would see.
    String text = type.equals(PADDED) ? "CAST(" + sql + " AS text)" : sql;
    String compared = kind == Kind.TEXT ? dialect.binary(text) : sql;
    return new SqlColumn(
        dialect, compared, kind, type, columns.getPrecision(number), columns.getScale(number));
  }

  /** Whether the database compares values just as the row engine does under the contract's type. */
  public boolean isNaturalFor(DataColumn column) {
    LogicalType type = column.type();
    return switch (kind) {
      case TEXT, UUID -> type.isTextual();
      case INTEGER, DECIMAL, DOUBLE, FLOAT -> type.isNumeric();
      case BOOLEAN -> type == LogicalType.BOOLEAN;
      case DATE -> type == LogicalType.DATE;
      case TIMESTAMP ->
          type == LogicalType.TIMESTAMP
              && column.spelling().allows(false)
              && column.spelling().zoneOrUtc().equals(ZoneOffset.UTC);
      case TIMESTAMPTZ -> type == LogicalType.TIMESTAMP && column.spelling().allows(true);
      case OTHER -> false;
    };
  }

  /** Whether two values are equal to the database exactly if they are equal to the row engine. */
  public boolean keepsIdentity(DataColumn column) {
    return isNaturalFor(column)
        || (column.type().isTextual()
            && Set.of(Kind.INTEGER, Kind.BOOLEAN, Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ)
                .contains(kind));
  }

  /** A listed value, without the padding that a char(n) column ignores. */
  String compared(String listed) {
    return typeName.equals(PADDED) ? ScalarValues.unpadded(listed) : listed;
  }

  /** Parses a value of this column from the text that the database cast it to. */
  Object parse(String text) {
    return switch (kind) {
      case DATE -> SqlTimes.read(LogicalType.DATE, false, text);
      case TIMESTAMP, TIMESTAMPTZ ->
          SqlTimes.read(LogicalType.TIMESTAMP, kind == Kind.TIMESTAMPTZ, text);
      case DOUBLE -> Double.valueOf(text);
      case FLOAT -> Float.valueOf(text);
      case INTEGER, DECIMAL, BOOLEAN, TEXT, UUID, OTHER -> text;
    };
  }

  /** A condition for NaN, which every dialect takes to equal itself. */
  public String isNan() {
    return hasSpecials() ? sql + " = " + special("NaN") : "FALSE";
  }

  String isNotFinite() {
    // PostgreSQL before 14 has no infinite numeric, but an infinity less itself is NaN.
    return hasSpecials() ? "(%1$s - %1$s) = %2$s".formatted(sql, special("NaN")) : "FALSE";
  }

  /** The literal nearest to a limit; empty if there is none that every database reads alike. */
  Optional<NearestLiteral> nearest(BigDecimal limit) {
    BigDecimal whole = limit.setScale(0, RoundingMode.FLOOR);
    return switch (kind) {
      case INTEGER ->
          whole.abs().compareTo(MAX_LONG) > 0
              ? Optional.empty()
              : near(cast(whole, "BIGINT"), whole, limit);
      case DECIMAL -> decimal(limit);
      case DOUBLE -> binary(limit.doubleValue(), dialect.doubleType(), limit);
      case FLOAT -> binary(ExactNumbers.widen(limit.floatValue()), "REAL", limit);
      case BOOLEAN -> near(limit.signum() == 0 ? "FALSE" : "TRUE", limit, limit);
      case DATE ->
          Optional.of(LocalDate.ofEpochDay(whole.longValue()))
              .filter(day -> isUsual(day.getYear()))
              .flatMap(day -> near(cast(day, "DATE"), whole, limit));
      case TIMESTAMP, TIMESTAMPTZ -> {
        OffsetDateTime time = IsoTimes.instant(whole).atOffset(ZoneOffset.UTC);
        boolean zoned = kind == Kind.TIMESTAMPTZ;
        String literal =
            cast(MICROS.format(time) + (zoned ? "+00" : ""), dialect.timestampType(zoned));
        yield isUsual(time.getYear()) ? near(literal, whole, limit) : Optional.empty();
      }
      case TEXT, UUID, OTHER -> Optional.empty();
    };
  }

  private Optional<NearestLiteral> decimal(BigDecimal limit) {
    if (dialect == EngineDialect.POSTGRESQL) {
      return near(cast(limit, "NUMERIC"), limit, limit);
    }
    BigDecimal rounded = limit.setScale(scale, RoundingMode.FLOOR);
    return rounded.precision() > precision
        ? Optional.empty()
        : near(cast(rounded.toPlainString(), typeName), rounded, limit);
  }

  private static Optional<NearestLiteral> binary(double number, String type, BigDecimal limit) {
    return Double.isFinite(number)
        ? near(cast(ExactNumbers.decimal(number), type), ExactNumbers.decimal(number), limit)
        : Optional.empty();
  }

  private static Optional<NearestLiteral> near(String literal, BigDecimal value, BigDecimal limit) {
    return Optional.of(new NearestLiteral(literal, value.compareTo(limit)));
  }

  private static boolean isUsual(int year) {
    return year >= 1 && year <= 9999;
  }

  private boolean hasSpecials() {
    return kind == Kind.DOUBLE
        || kind == Kind.FLOAT
        || (kind == Kind.DECIMAL && dialect == EngineDialect.POSTGRESQL);
  }

  private String special(String word) {
    return cast(word, kind == Kind.DECIMAL ? "NUMERIC" : dialect.doubleType());
  }

  private static String cast(Object value, String type) {
    return "CAST('" + value + "' AS " + type + ")";
  }
}
