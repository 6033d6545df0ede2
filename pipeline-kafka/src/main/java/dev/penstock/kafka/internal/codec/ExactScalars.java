package dev.penstock.kafka.internal.codec;

import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonToken;
import dev.penstock.internal.shaded.jackson.databind.DeserializationContext;
import dev.penstock.internal.shaded.jackson.databind.JsonDeserializer;
import dev.penstock.internal.shaded.jackson.databind.JsonMappingException;
import dev.penstock.internal.shaded.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the times and numbers that Jackson would change to make them fit. It takes seconds for
 * milliseconds, 200 for the byte -56, and 1e999 for infinity. These readers also apply inside
 * lists, maps and optionals.
 */
final class ExactScalars {
  private static final Pattern NOT_ZERO = Pattern.compile("[-0.]*[1-9]");

  private final SimpleModule module = new SimpleModule();
  private final ZoneId zone;

  private interface TokenReader<T> {
    T read(JsonParser in, DeserializationContext context) throws IOException;
  }

  private ExactScalars(ZoneId zone) {
    this.zone = zone;
  }

  /** Reads a time that has no offset in the given zone. */
  static SimpleModule module(ZoneId zone) {
    ExactScalars all = new ExactScalars(zone);
    all.add(Instant.class, (in, context) -> all.instant(in));
    all.add(OffsetDateTime.class, (in, context) -> all.zoned(in).toOffsetDateTime());
    all.add(ZonedDateTime.class, (in, context) -> all.zoned(in));
    all.add(Date.class, (in, context) -> Date.from(all.instant(in)));
    all.add(Timestamp.class, (in, context) -> Timestamp.from(all.instant(in)));
    all.add(Calendar.class, (in, context) -> GregorianCalendar.from(all.zoned(in)));
    all.add(
        java.sql.Date.class,
        (in, context) -> java.sql.Date.valueOf(context.readValue(in, LocalDate.class)));
    all.add(Duration.class, (in, context) -> duration(in));
    all.add(
        OptionalDouble.class,
        OptionalDouble.empty(),
        (in, context) -> OptionalDouble.of(floating(in, false)));
    all.add(Double.class, (in, context) -> floating(in, false));
    all.add(double.class, 0.0, (in, context) -> floating(in, false));
    all.add(Float.class, (in, context) -> (float) floating(in, true));
    all.add(float.class, 0f, (in, context) -> (float) floating(in, true));
    all.add(Byte.class, ExactScalars::small);
    all.add(byte.class, (byte) 0, ExactScalars::small);
    all.add(
        double[].class,
        (in, context) ->
            Stream.of(items(in, context, Double[].class)).mapToDouble(it -> it).toArray());
    all.add(float[].class, (in, context) -> floats(items(in, context, Float[].class)));
    return all.module;
  }

  private <T> void add(Class<T> type, TokenReader<T> reader) {
    add(type, null, reader);
  }

  private <T> void add(Class<T> type, @Nullable T empty, TokenReader<T> reader) {
    module.addDeserializer(
        type,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return reader.read(in, context);
          }

          @Override
          public @Nullable T getNullValue(DeserializationContext context)
              throws JsonMappingException {
            return type.isPrimitive() ? context.reportInputMismatch(type, "null") : empty;
          }

          @Override
          public @Nullable Object getEmptyValue(DeserializationContext context) {
            return empty;
          }
        });
  }

  private Instant instant(JsonParser in) throws IOException {
    return RecordTimes.instant(
            in.currentToken().isNumeric() ? in.getNumberValueExact() : in.getText(), zone)
        .orElseThrow(() -> new BadRecordException(RecordTimes.NOT_A_TIME));
  }

  /** It keeps the offset that the text has. */
  private ZonedDateTime zoned(JsonParser in) throws IOException {
    try {
      return ZonedDateTime.parse(in.getText());
    } catch (DateTimeException noOffset) {
      return instant(in).atZone(zone);
    }
  }

  private static Duration duration(JsonParser in) throws IOException {
    try {
      return Duration.parse(in.getText());
    } catch (DateTimeException e) {
      throw new BadRecordException("is not an ISO 8601 duration");
    }
  }

  /**
   * A fraction gets the nearest value, as in any JSON reader. A whole number must be held exactly.
   */
  private static double floating(JsonParser in, boolean single) throws IOException {
    if (in.hasToken(JsonToken.VALUE_STRING) && in.getText().matches("NaN|-?Infinity")) {
      return Double.parseDouble(in.getText());
    } else if (!in.currentToken().isNumeric()) {
      throw new BadRecordException("is not a number");
    }
    double value = single ? in.getFloatValue() : in.getDoubleValue();
    boolean exact =
        in.hasToken(JsonToken.VALUE_NUMBER_INT)
            ? Double.isFinite(value) && new BigDecimal(value).compareTo(in.getDecimalValue()) == 0
            : in.isNaN()
                || (Double.isFinite(value)
                    && (value != 0 || !NOT_ZERO.matcher(in.getText()).lookingAt()));
    if (!exact) {
      throw new BadRecordException("is out of range");
    }
    return value;
  }

  private static byte small(JsonParser in, DeserializationContext context) throws IOException {
    int value = context.readValue(in, int.class);
    if (value != (byte) value) {
      throw new BadRecordException("is out of range");
    }
    return (byte) value;
  }

  private static <T> T[] items(JsonParser in, DeserializationContext context, Class<T[]> type)
      throws IOException {
    T[] items = context.readValue(in, type);
    if (Arrays.asList(items).contains(null)) {
      throw new BadRecordException("holds a null");
    }
    return items;
  }

  private static float[] floats(Float[] boxed) {
    float[] floats = new float[boxed.length];
    IntStream.range(0, boxed.length).forEach(i -> floats[i] = boxed[i]);
    return floats;
  }
}
