package dev.penstock.runtime.internal.json;

import dev.penstock.internal.shaded.jackson.core.JsonGenerator;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes records of plain values as {@link Databind} would, and leaves anything else to it. */
final class RecordWriter {
  private RecordWriter() {}

  static void write(JsonGenerator out, @Nullable Object value) throws IOException {
    if (value == null) {
      out.writeNull();
    } else if (value instanceof String text) {
      out.writeString(text);
    } else if (value instanceof Optional<?> optional) {
      write(out, optional.orElse(null));
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else if (value instanceof Integer || value instanceof Long) {
      out.writeNumber(((Number) value).longValue());
    } else if (value instanceof BigDecimal number) {
      out.writeNumber(plain(number));
    } else if (value instanceof Enum<?> constant) {
      out.writeString(constant.name());
    } else if (isTime(value)) {
      out.writeString(value.toString());
    } else if (value instanceof Collection<?> items) {
      array(out, items);
    } else if (value instanceof JsonObject object) {
      map(out, object.fields());
    } else if (value instanceof Map<?, ?> map) {
      map(out, map);
    } else if (value instanceof Record record) {
      record(out, record);
    } else {
      Databind.MAPPER.writeValue(out, value);
    }
  }

  /** Jackson's own way to leave out the exponent ends at a scale of 9,999. */
  private static String plain(BigDecimal number) {
    if (Math.abs((long) number.scale()) > StoredCheckResult.MAX_DIGITS) {
      throw PipelineException.invalid(
          "Cannot store a number of more than %s. Round it."
              .formatted(SafeText.count(StoredCheckResult.MAX_DIGITS, "digit")));
    }
    return number.toPlainString();
  }

  private static boolean isTime(Object value) {
    return value instanceof Instant
        || value instanceof Duration
        || value instanceof LocalDate
        || value instanceof ZoneId;
  }

  private static void array(JsonGenerator out, Collection<?> items) throws IOException {
    out.writeStartArray();
    for (Object item : items) {
      write(out, item);
    }
    out.writeEndArray();
  }

  private static void map(JsonGenerator out, Map<?, ?> map) throws IOException {
    out.writeStartObject();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      out.writeFieldName(
          entry.getKey() instanceof Enum<?> key ? key.name() : entry.getKey().toString());
      write(out, entry.getValue());
    }
    out.writeEndObject();
  }

  private static void record(JsonGenerator out, Record record) throws IOException {
    out.writeStartObject();
    for (RecordShape.Part part : RecordShape.of(record.getClass()).parts()) {
      Object value = part.of(record);
      if (!part.isLeftOut(value)) {
        out.writeFieldName(part.name());
        write(out, value);
      }
    }
    out.writeEndObject();
  }
}
