package dev.penstock.runtime.internal.json;

import dev.penstock.internal.shaded.jackson.core.JsonGenerator;
import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.core.util.DefaultIndenter;
import dev.penstock.internal.shaded.jackson.core.util.DefaultPrettyPrinter;
import dev.penstock.internal.shaded.jackson.core.util.Separators;
import dev.penstock.internal.shaded.jackson.databind.DeserializationFeature;
import dev.penstock.internal.shaded.jackson.databind.MapperFeature;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.internal.shaded.jackson.databind.ObjectReader;
import dev.penstock.internal.shaded.jackson.databind.SerializationFeature;
import dev.penstock.internal.shaded.jackson.databind.json.JsonMapper;
import dev.penstock.internal.shaded.jackson.datatype.jdk8.Jdk8Module;
import dev.penstock.internal.shaded.jackson.datatype.jsr310.JavaTimeModule;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes records as JSON and reads them back, passing over fields that a later version added. */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModules(new Jdk8Module(), new JavaTimeModule())
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
          .build();

  private Json() {}

  public static String write(Object value) {
    if (value instanceof List<?> list && list.isEmpty()) {
      return "[]";
    }
    if (value instanceof Map<?, ?> map && map.isEmpty()) {
      return "{}";
    }
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Does now what the first write or read of each type would. */
  public static void prepare(List<Class<?>> written, List<Class<?>> read) {
    written.forEach(MAPPER::writerFor);
    read.forEach(MAPPER::readerFor);
  }

  /** As {@link #write}, indented for people. */
  public static String pretty(Object value) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    var printer =
        new DefaultPrettyPrinter(separators)
            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    try {
      return MAPPER.writer(printer).writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T read(String json, Class<T> type) {
    return read(json, MAPPER.readerFor(type), type);
  }

  private static <T> T read(String json, ObjectReader reader, Class<T> type) {
    try {
      return type.cast(reader.readValue(json));
    } catch (JsonProcessingException e) {
      throw new PipelineException(
          ExitCode.FAILED,
          "Cannot read a stored %s: it is damaged, or a newer Penstock wrote it. Upgrade Penstock."
              .formatted(type.getSimpleName()));
    }
  }

  /** Reads one value after another, in whichever Unicode encoding the stream turns out to have. */
  public static JsonParser parser(InputStream in) throws IOException {
    return new ObjectMapper()
        .createParser(in)
        .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
  }

  public static <T> List<T> readList(String json, Class<T> type) {
    if (json.equals("[]")) {
      return List.of();
    }
    List<?> list = read(json, MAPPER.readerForListOf(type), List.class);
    return list.stream().map(type::cast).toList();
  }

  public static <T> Map<String, T> readMap(String json, Class<T> type) {
    if (json.equals("{}")) {
      return Collections.emptyMap();
    }
    Map<?, ?> read = read(json, MAPPER.readerForMapOf(type), Map.class);
    Map<String, T> map = new TreeMap<>();
    read.forEach((name, value) -> map.put((String) name, type.cast(value)));
    return Collections.unmodifiableMap(map);
  }
}
