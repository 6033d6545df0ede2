package dev.penstock.kafka.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.internal.shaded.jackson.databind.ObjectReader;
import dev.penstock.internal.shaded.jackson.databind.util.TokenBuffer;
import dev.penstock.runtime.PipelineException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads JSON as a job's class. It also fills that class from what another format has decoded. */
final class JsonDecoder<T> implements RecordDecoder<T> {
  private final Class<T> type;
  private final Optional<String> timeField;
  private final ZoneId zone;
  private final ObjectMapper mapper;
  private final ObjectReader reader;
  private final ObjectReader maps;
  private final RowColumns columns = new RowColumns();
  private final boolean holdsTime;

  JsonDecoder(Class<T> type, Optional<String> timeField, ZoneId zone) {
    this.type = type;
    this.timeField = timeField;
    this.zone = zone;
    mapper = RowMappers.forReading(zone);
    maps = mapper.readerFor(Object.class).with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
    boolean isMap = type == Object.class || Map.class.isAssignableFrom(type);
    if (type.getName().matches(".*\\.jackson\\..*|org\\.apache\\.avro\\..*")) {
      throw PipelineException.invalid(
          "Cannot read records as %s. Use a record, a bean or Map.".formatted(type.getName()));
    }
    // A flat record notices by itself that a field comes twice, which is quicker.
    reader = columns.isFixed(type) ? mapper.readerFor(type) : maps.forType(type);
    holdsTime =
        timeField.isPresent()
            && !isMap
            && type != String.class
            && !type.isArray()
            && columns.has(type, timeField.get());
  }

  @Override
  public Decoded<T> decode(byte[] value) {
    try {
      Object row =
          type == byte[].class
              ? value.clone()
              : type == String.class ? text(value) : reader.readValue(value);
      if (row == null) {
        throw new BadRecordException("it is the JSON value null");
      }
      Object timed =
          timeField.isEmpty() || holdsTime || row instanceof Map ? row : maps.readValue(value);
      return new Decoded<>(type.cast(row), time(timed));
    } catch (IOException | RuntimeException e) {
      throw RowMappers.explain(e, type);
    }
  }

  /**
   * Takes maps, lists and scalars. A map is handed on as it is, so that its cells keep their types.
   */
  Decoded<T> convert(@Nullable Object plain) {
    if (plain == null) {
      throw new BadRecordException("it is null");
    }
    if (type.isInstance(plain)) {
      return new Decoded<>(type.cast(plain), time(plain));
    }
    try (var tokens = new TokenBuffer(mapper, false)) {
      mapper.writeValue(tokens, plain);
      return new Decoded<>(type.cast(reader.readValue(tokens.asParser())), time(plain));
    } catch (IOException | RuntimeException e) {
      throw RowMappers.explain(e, type);
    }
  }

  private long time(@Nullable Object row) {
    if (timeField.isEmpty()) {
      return NO_TIME;
    }
    boolean hasFields = row instanceof Map || (holdsTime && type.isInstance(row));
    return RecordTimes.eventTime(
        timeField.get(), row != null && hasFields ? columns.get(row, timeField.get()) : null, zone);
  }

  private static String text(byte[] value) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(value)).toString();
    } catch (CharacterCodingException e) {
      throw new BadRecordException("it is not text in UTF-8");
    }
  }
}
