package dev.penstock.debezium.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.connector.postgresql.PostgresValueConverter;
import io.debezium.connector.postgresql.UnchangedToastedReplicationMessageColumn;
import io.debezium.data.SpecialValueDecimal;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Properties;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.postgresql.core.Oid;

/**
 * Has Debezium hand each cell on as PostgreSQL's text, with the oid of its type in the field's
 * schema. Its own mappings round some values, and put a column's default in the place of a null.
 * Debezium makes it by its name.
 */
public final class CellTextConverter implements CustomConverter<SchemaBuilder, RelationalColumn> {
  static final String TYPE = "penstock.type";

  /** PostgreSQL's dates lie between these years, and Debezium gives infinity as one outside. */
  private static final int FIRST_YEAR = -4_713;

  private static final int LAST_YEAR = 5_874_897;

  private static final DateTimeFormatter DAY =
      new DateTimeFormatterBuilder()
          .appendValue(ChronoField.YEAR_OF_ERA, 4, 7, SignStyle.NOT_NEGATIVE)
          .appendPattern("-MM-dd")
          .toFormatter(Locale.ROOT);

  @Override
  public void configure(Properties settings) {}

  @Override
  public void converterFor(
      RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
    int type = column.nativeType();
    registration.register(
        SchemaBuilder.string().optional().parameter(TYPE, Integer.toUnsignedString(type)),
        cell -> cell == null ? null : text(cell, type));
  }

  private static String text(Object cell, int type) {
    if (UnchangedToastedReplicationMessageColumn.isUnchangedToastedValue(cell)) {
      return CellEncoder.LEFT_OUT;
    } else if (cell instanceof byte[] bytes) {
      return type == Oid.BYTEA ? "\\x" + HexFormat.of().formatHex(bytes) : new String(bytes, UTF_8);
    } else if (cell instanceof Instant time) {
      return timestamp(time, "");
    } else if (cell instanceof OffsetDateTime time) {
      return timestamp(time.toInstant(), "+00");
    } else if (cell instanceof LocalDate day) {
      return day.getYear() > LAST_YEAR
          ? "infinity"
          : day.getYear() < FIRST_YEAR ? "-infinity" : inEra(day, "");
    } else if (cell instanceof SpecialValueDecimal number) {
      return number
          .getDecimalValue()
          .map(BigDecimal::toPlainString)
          .orElseGet(() -> Double.toString(number.toDouble()));
    }
    return cell.toString();
  }

  private static String timestamp(Instant time, String zone) {
    if (time.equals(PostgresValueConverter.POSITIVE_INFINITY_INSTANT)) {
      return "infinity";
    }
    if (time.equals(PostgresValueConverter.NEGATIVE_INFINITY_INSTANT)) {
      return "-infinity";
    }
    LocalDateTime utc = LocalDateTime.ofInstant(time, ZoneOffset.UTC);
    return inEra(utc.toLocalDate(), " " + DateTimeFormatter.ISO_LOCAL_TIME.format(utc) + zone);
  }

  private static String inEra(LocalDate day, String time) {
    return DAY.format(day) + time + (day.getYear() > 0 ? "" : " BC");
  }
}
