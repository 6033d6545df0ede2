package dev.penstock.runtime.internal.json;

import dev.penstock.internal.shaded.jackson.core.JsonParseException;
import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonToken;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link RecordWriter} wrote, and leaves any other type to {@link Databind}. Each method
 * starts at a value's first token, and stops at its last.
 */
final class RecordReader {
  private final JsonParser in;

  RecordReader(JsonParser in) {
    this.in = in;
  }

  @Nullable Object value(Type type) throws IOException {
    if (in.hasToken(JsonToken.VALUE_NULL)) {
      return absent(type);
    }
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (generic.getRawType() == Optional.class) {
        return Optional.ofNullable(value(arguments[0]));
      }
      if (generic.getRawType() == List.class) {
        return list(arguments[0]);
      }
      if (generic.getRawType() == Map.class && arguments[0] == String.class) {
        return map(arguments[1]);
      }
    } else if (type instanceof Class<?> plain) {
      Object value = plain.isRecord() ? record(RecordShape.of(plain)) : scalar(plain);
      if (value != null) {
        return value;
      }
    }
    return Databind.MAPPER.readValue(in, Databind.MAPPER.constructType(type));
  }

  List<@Nullable Object> list(Type item) throws IOException {
    require(JsonToken.START_ARRAY);
    List<@Nullable Object> list = new ArrayList<>();
    while (in.nextToken() != JsonToken.END_ARRAY) {
      list.add(value(item));
    }
    return list;
  }

  Map<String, @Nullable Object> map(Type item) throws IOException {
    require(JsonToken.START_OBJECT);
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      in.nextToken();
      map.put(name, value(item));
    }
    return map;
  }

  private Object record(RecordShape shape) throws IOException {
    require(JsonToken.START_OBJECT);
    List<RecordShape.Part> parts = shape.parts();
    @Nullable Object[] values = new Object[parts.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = absent(parts.get(i).type());
    }
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      in.nextToken();
      int i = 0;
      while (i < values.length && !parts.get(i).name().equals(name)) {
        i++;
      }
      if (i < values.length) {
        values[i] = value(parts.get(i).type());
      } else {
        in.skipChildren();
      }
    }
    try {
      return shape.constructor().newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new JsonParseException(in, "its record refuses these values", e);
    }
  }

  /** Null for a type or a token that is not known here. */
  private @Nullable Object scalar(Class<?> type) throws IOException {
    if (in.hasToken(JsonToken.VALUE_STRING)) {
      try {
        return fromText(type, in.getText());
      } catch (DateTimeException e) {
        throw new JsonParseException(in, "it is no " + type.getSimpleName(), e);
      }
    }
    if (type == boolean.class || type == Boolean.class) {
      return in.getBooleanValue();
    }
    if (type == int.class || type == Integer.class) {
      return in.getIntValue();
    }
    if (type == long.class || type == Long.class) {
      return in.getLongValue();
    }
    return type == BigDecimal.class ? in.getDecimalValue() : null;
  }

  private static @Nullable Object fromText(Class<?> type, String text) {
    if (type == String.class) {
      return text;
    }
    if (type.isEnum()) {
      for (Object constant : type.getEnumConstants()) {
        if (((Enum<?>) constant).name().equals(text)) {
          return constant;
        }
      }
    }
    if (type == Instant.class) {
      return Instant.parse(text);
    }
    if (type == Duration.class) {
      return Duration.parse(text);
    }
    if (type == LocalDate.class) {
      return LocalDate.parse(text);
    }
    return type == ZoneId.class ? ZoneId.of(text) : null;
  }

  /** What a field is that an earlier version did not write. */
  private static @Nullable Object absent(Type type) {
    if (type instanceof ParameterizedType generic && generic.getRawType() == Optional.class) {
      return Optional.empty();
    }
    return type instanceof Class<?> plain && plain.isPrimitive()
        ? Array.get(Array.newInstance(plain, 1), 0)
        : null;
  }

  private void require(JsonToken token) throws JsonParseException {
    if (!in.hasToken(token)) {
      throw new JsonParseException(in, "it is no " + token);
    }
  }
}
