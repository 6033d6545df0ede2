package dev.penstock.runtime.internal.json;

import dev.penstock.internal.shaded.jackson.core.JsonFactory;
import dev.penstock.internal.shaded.jackson.core.JsonGenerator;
import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.core.StreamReadConstraints;
import dev.penstock.internal.shaded.jackson.core.json.JsonWriteFeature;
import dev.penstock.internal.shaded.jackson.core.util.DefaultIndenter;
import dev.penstock.internal.shaded.jackson.core.util.DefaultPrettyPrinter;
import dev.penstock.internal.shaded.jackson.core.util.Separators;
import dev.penstock.internal.shaded.jackson.databind.DeserializationFeature;
import dev.penstock.internal.shaded.jackson.databind.JsonSerializer;
import dev.penstock.internal.shaded.jackson.databind.MapperFeature;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.internal.shaded.jackson.databind.ObjectReader;
import dev.penstock.internal.shaded.jackson.databind.ObjectWriter;
import dev.penstock.internal.shaded.jackson.databind.SerializationFeature;
import dev.penstock.internal.shaded.jackson.databind.SerializerProvider;
import dev.penstock.internal.shaded.jackson.databind.json.JsonMapper;
import dev.penstock.internal.shaded.jackson.databind.module.SimpleModule;
import dev.penstock.internal.shaded.jackson.datatype.jdk8.Jdk8Module;
import dev.penstock.internal.shaded.jackson.datatype.jsr310.JavaTimeModule;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Writes records as JSON and reads them back, with Jackson databind. Digests of definitions and the
 * keys of runs are taken from this text, so the way in which a value is written must never change.
 * Fields that a later version added are ignored. Thread-safe.
 */
public final class JsonCodec {
  /** The most digits that a stored number may have, written out with no exponent. */
  public static final int MAX_DIGITS = 25_000;

  /** It has no limit on lengths, since whatever was written has to be read again. */
  private static final ObjectMapper MAPPER =
      builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNumberLength(Integer.MAX_VALUE)
                          .maxStringLength(Integer.MAX_VALUE)
                          .maxNameLength(Integer.MAX_VALUE)
                          .build())
                  .build())
          .addModule(
              new SimpleModule().addSerializer(BigDecimal.class, new PlainDecimalSerializer()))
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  private static final Map<Class<?>, ObjectReader> READERS = new ConcurrentHashMap<>();
  private static final Map<Class<?>, ObjectReader> LIST_READERS = new ConcurrentHashMap<>();
  private static final Map<Class<?>, ObjectReader> MAP_READERS = new ConcurrentHashMap<>();

  private JsonCodec() {}

  /** Starts a mapper with the rules that stored JSON and the wire have in common. */
  public static JsonMapper.Builder builder(JsonFactory factory) {
    return JsonMapper.builder(factory)
        .addModules(new Jdk8Module(), new JavaTimeModule())
        .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
        .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
        .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS);
  }

  /** Has databind inspect a type now, so that its first write is quick. */
  public static void prepareToWrite(Class<?> type) {
    ObjectWriter unused = MAPPER.writerFor(type);
  }

  /** Has databind inspect a type now, so that its first read is quick. */
  public static void prepareToRead(Class<?> type) {
    READERS.computeIfAbsent(type, MAPPER::readerFor);
  }

  public static String write(Object value) {
    return write(value, MAPPER.writer());
  }

  private static String write(Object value, ObjectWriter writer) {
    try {
      return escapeLoneSurrogates(writer.writeValueAsString(value));
    } catch (JsonProcessingException e) {
      throw e.getCause() instanceof PipelineException refusal
          ? refusal
          : new UncheckedIOException(e);
    }
  }

  /** As {@link #write}, with every character outside ASCII escaped. */
  public static String ascii(Object value) {
    return write(value, MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII));
  }

  /** As {@link #write}, indented for people. */
  public static String pretty(Object value) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    DefaultPrettyPrinter printer =
        new DefaultPrettyPrinter(separators)
            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    return write(value, MAPPER.writer(printer));
  }

  public static <T> T read(String json, Class<T> type) {
    return type.cast(read(json, type, READERS.computeIfAbsent(type, MAPPER::readerFor)));
  }

  private static Object read(String json, Class<?> type, ObjectReader reader) {
    try {
      Object value = reader.readValue(json);
      if (value != null) {
        return value;
      }
    } catch (JsonProcessingException e) {
      // Jackson's message would quote the text.
    }
    throw new PipelineException(
        ExitCode.FAILED,
        "Cannot read a stored %s: it is damaged, or a newer Penstock wrote it. Upgrade Penstock."
            .formatted(type.getSimpleName()));
  }

  public static <T> List<T> readList(String json, Class<T> type) {
    ObjectReader reader = LIST_READERS.computeIfAbsent(type, MAPPER::readerForListOf);
    return ((List<?>) read(json, type, reader)).stream().map(type::cast).toList();
  }

  /** The map is sorted by its keys. */
  public static <T> Map<String, T> readMap(String json, Class<T> type) {
    ObjectReader reader = MAP_READERS.computeIfAbsent(type, MAPPER::readerForMapOf);
    Map<String, T> map = new TreeMap<>();
    ((Map<?, ?>) read(json, type, reader))
        .forEach((name, value) -> map.put((String) name, type.cast(value)));
    return Collections.unmodifiableMap(map);
  }

  /** Reads one value after another, in whichever Unicode encoding the stream turns out to have. */
  public static JsonParser parser(InputStream in) throws IOException {
    return new ObjectMapper()
        .createParser(in)
        .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
  }

  /**
   * Jackson leaves lone surrogates as they are, and UTF-8 would then turn them into question marks.
   */
  private static String escapeLoneSurrogates(String json) {
    if (SafeText.isStorable(json)) {
      return json;
    }
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < json.length(); i++) {
      if (SafeText.isLoneSurrogate(json, i)) {
        escaped.append("\\u").append(Integer.toHexString(json.charAt(i)));
      } else {
        escaped.append(json.charAt(i));
      }
    }
    return escaped.toString();
  }

  /** Writes a number with no exponent. Jackson's own option for that ends at a scale of 9,999. */
  private static final class PlainDecimalSerializer extends JsonSerializer<BigDecimal> {
    @Override
    public void serialize(BigDecimal number, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      if (Math.abs((long) number.scale()) > MAX_DIGITS) {
        throw PipelineException.invalid(
            "Cannot store a number of more than %s. Round it."
                .formatted(SafeText.count(MAX_DIGITS, "digit")));
      }
      out.writeNumber(number.toPlainString());
    }
  }
}
