package dev.penstock.kafka.internal.codec;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * Converts between Java's times and decimals and the numbers and bytes that stand for them in Avro.
 */
final class AvroLogicalTypes {
  private static final int MAX_DIGITS = 1_000;

  private AvroLogicalTypes() {}

  static Object read(Schema schema, Object stored) {
    String name = name(schema);
    if (stored instanceof byte[] bytes
        && schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return new BigDecimal(new BigInteger(bytes), decimal.getScale());
    }
    if (!(stored instanceof Number number) || name.isEmpty()) {
      return stored;
    }
    long count = number.longValue();
    if (name.equals("date")) {
      return LocalDate.ofEpochDay(count);
    } else if (name.startsWith("time-")) {
      return LocalTime.ofNanoOfDay(Duration.of(count, unit(name)).toNanos());
    } else if (name.startsWith("timestamp-")) {
      return Instant.EPOCH.plus(count, unit(name));
    }
    return name.startsWith("local-timestamp-")
        ? LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit(name)), ZoneOffset.UTC)
        : stored;
  }

  /**
   * What a schema stores for a cell, or the cell itself if the schema has no logical type for it. A
   * time is cut to the schema's unit.
   *
   * @throws ArithmeticException if a decimal would have to be rounded, or a value is too large
   */
  static Object write(Schema schema, Object cell) {
    String name = name(schema);
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
        && cell instanceof Number number) {
      return decimal(schema, decimal, number);
    } else if (name.equals("date") && cell instanceof LocalDate day) {
      return day.toEpochDay();
    } else if (name.startsWith("time-") && cell instanceof LocalTime time) {
      return unit(name).between(LocalTime.MIDNIGHT, time);
    } else if (name.startsWith("local-timestamp-") && cell instanceof LocalDateTime local) {
      return count(local.toInstant(ZoneOffset.UTC), unit(name));
    } else if (name.startsWith("timestamp-")
        && cell instanceof TemporalAccessor time
        && time.isSupported(ChronoField.INSTANT_SECONDS)) {
      return count(Instant.from(time), unit(name));
    } else if (name.contains("timestamp-")
        && cell instanceof Number number
        && Math.abs(Instant.EPOCH.plus(number.longValue(), unit(name)).getEpochSecond())
            < RecordTimes.LEAST_MILLIS / 1_000) {
      throw new ArithmeticException("a number in a coarser unit than the schema's");
    }
    return cell;
  }

  private static byte[] decimal(Schema schema, LogicalTypes.Decimal type, Number number) {
    BigDecimal given = new BigDecimal(number.toString());
    BigDecimal scaled =
        Math.abs((long) given.scale()) > MAX_DIGITS
            ? given
            : given.setScale(type.getScale(), RoundingMode.UNNECESSARY);
    if (scaled.scale() != type.getScale() || scaled.precision() > type.getPrecision()) {
      throw new ArithmeticException("too many digits");
    }
    return schema.getType() == Schema.Type.FIXED
        ? new Conversions.DecimalConversion().toFixed(scaled, schema, type).bytes()
        : scaled.unscaledValue().toByteArray();
  }

  private static long count(Instant time, ChronoUnit unit) {
    long nanos = unit.getDuration().toNanos();
    return Math.addExact(
        Math.multiplyExact(time.getEpochSecond(), 1_000_000_000 / nanos), time.getNano() / nanos);
  }

  private static ChronoUnit unit(String name) {
    return name.endsWith("millis")
        ? ChronoUnit.MILLIS
        : name.endsWith("micros") ? ChronoUnit.MICROS : ChronoUnit.NANOS;
  }

  private static String name(Schema schema) {
    return schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
  }
}
