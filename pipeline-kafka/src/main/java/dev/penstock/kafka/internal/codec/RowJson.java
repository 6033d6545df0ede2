package dev.penstock.kafka.internal.codec;

import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import java.nio.charset.StandardCharsets;

/** Writes records, beans and maps as JSON with their own property names. Thread-safe. */
public final class RowJson {
  private static final ObjectMapper MAPPER = RowMappers.builder().build();

  private RowJson() {}

  /**
   * Writes a value as {@link RecordCodecs#jsonDecoder} reads it, which takes text and bytes as they
   * are.
   */
  public static byte[] keep(Object value) {
    return value instanceof byte[] bytes
        ? bytes
        : value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : write(value);
  }

  /** Throws a {@link BadRecordException} if the row is at fault. */
  public static byte[] write(Object row) {
    try {
      return MAPPER.writeValueAsBytes(row);
    } catch (JsonProcessingException e) {
      throw RowMappers.explain(e, row.getClass());
    }
  }
}
