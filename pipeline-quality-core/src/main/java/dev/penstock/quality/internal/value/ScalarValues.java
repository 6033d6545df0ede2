package dev.penstock.quality.internal.value;

import java.math.BigDecimal;
import java.sql.Time;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.HexFormat;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Unwraps and spells single values, in the classes that Java programs and drivers use. */
public final class ScalarValues {
  private static final int MAX_WRAPPERS = 16;

  private ScalarValues() {}

  /** The value without {@link Optional} around it, and with a legacy date as its modern kind. */
  public static @Nullable Object unwrap(@Nullable Object wrapped) {
    Object cell = wrapped;
    for (int i = 0; i < MAX_WRAPPERS && cell instanceof Optional<?> optional; i++) {
      cell = optional.orElse(null);
    }
    if (cell instanceof java.util.Date date) {
      return modern(date);
    }
    if (cell instanceof Calendar calendar) {
      return calendar.toInstant();
    }
    if (cell instanceof OptionalInt number) {
      return number.isPresent() ? number.getAsInt() : null;
    }
    if (cell instanceof OptionalLong number) {
      return number.isPresent() ? number.getAsLong() : null;
    }
    if (cell instanceof OptionalDouble number) {
      return number.isPresent() ? number.getAsDouble() : null;
    }
    return cell;
  }

  /** Spells a value as text, which is what a rule on strings sees of a typed value. */
  public static String spell(Object cell) {
    if (cell instanceof String text) {
      return text;
    }
    if (cell instanceof Enum<?> constant) {
      return constant.name();
    }
    if (cell instanceof Double || cell instanceof Float) {
      double number = cell instanceof Float single ? ExactNumbers.widen(single) : (Double) cell;
      return Double.isFinite(number)
          ? ExactNumbers.decimal(number).toPlainString()
          : cell.toString();
    }
    if (cell instanceof BigDecimal number
        && ExactNumbers.limited(number) instanceof ParsedValue.ExactValue) {
      return number.toPlainString();
    }
    if (cell instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    if (cell instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    if (cell instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    return cell instanceof OffsetDateTime || cell instanceof ZonedDateTime
        ? Instant.from((TemporalAccessor) cell).toString()
        : cell.toString();
  }

  /** Text without the spaces that fill an SQL {@code char(n)}. */
  public static String unpadded(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  private static Object modern(java.util.Date date) {
    if (date instanceof java.sql.Date day) {
      return day.toLocalDate();
    }
    return date instanceof Time time ? time.toLocalTime() : date.toInstant();
  }
}
