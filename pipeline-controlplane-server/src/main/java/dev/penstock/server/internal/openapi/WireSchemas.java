package dev.penstock.server.internal.openapi;

import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.controlplane.internal.calls.WireTypes;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Derives JSON Schemas for the types that {@link WireCodec} writes. */
public final class WireSchemas {
  public static final String REF = "#/components/schemas/";

  private static final Map<Class<?>, Map<String, Object>> SCALARS =
      Map.ofEntries(
          Map.entry(void.class, JsonMaps.of("type", "null")),
          Map.entry(boolean.class, JsonMaps.of("type", "boolean")),
          Map.entry(Boolean.class, JsonMaps.of("type", "boolean")),
          Map.entry(int.class, JsonMaps.of("type", "integer", "format", "int32")),
          Map.entry(Integer.class, JsonMaps.of("type", "integer", "format", "int32")),
          Map.entry(long.class, JsonMaps.of("type", "integer", "format", "int64")),
          Map.entry(Long.class, JsonMaps.of("type", "integer", "format", "int64")),
          Map.entry(BigDecimal.class, JsonMaps.of("type", "number")),
          Map.entry(String.class, JsonMaps.of("type", "string")),
          Map.entry(Path.class, JsonMaps.of("type", "string")),
          Map.entry(ZoneId.class, JsonMaps.of("type", "string", "format", "time-zone")),
          Map.entry(Instant.class, JsonMaps.of("type", "string", "format", "date-time")),
          Map.entry(LocalDate.class, JsonMaps.of("type", "string", "format", "date")),
          // JSON Schema's own "duration" has no fractions of a second.
          Map.entry(Duration.class, JsonMaps.of("type", "string", "format", "iso-8601-duration")));

  private final Map<String, Class<?>> owners = new HashMap<>();
  private final Map<String, Object> named = new TreeMap<>();

  /** Returns the schemas of the records and enums that have been referred to so far. */
  Map<String, Object> named() {
    return named;
  }

  /** Fails for a type that it cannot describe, so that none goes undocumented. */
  Map<String, Object> of(Type type) {
    if (type instanceof ParameterizedType generic) {
      return generic((Class<?>) generic.getRawType(), generic.getActualTypeArguments());
    }
    Class<?> plain = WireTypes.RECORDS.getOrDefault((Class<?>) type, (Class<?>) type);
    return plain.isEnum() || plain.isRecord()
        ? reference(plain)
        : requireNonNull(SCALARS.get(plain), plain.getName());
  }

  Map<String, Object> object(Map<String, Type> fields, List<String> required) {
    Map<String, Object> properties = new LinkedHashMap<>();
    fields.forEach((name, type) -> properties.put(name, of(type)));
    return JsonMaps.of("type", "object", "properties", properties, "required", required);
  }

  private Map<String, Object> generic(Class<?> raw, Type[] arguments) {
    if (raw == Optional.class) {
      return JsonMaps.of("anyOf", List.of(of(arguments[0]), of(void.class)));
    }
    if (Collection.class.isAssignableFrom(raw)) {
      return JsonMaps.of("type", "array", "items", of(arguments[0]));
    }
    if (Map.class.isAssignableFrom(raw)) {
      return JsonMaps.of(
          "type",
          "object",
          "propertyNames",
          key(arguments[0]),
          "additionalProperties",
          of(arguments[1]));
    }
    if (raw == ResultPage.class) {
      Map<String, Object> properties =
          JsonMaps.of(
              "items",
              generic(List.class, arguments),
              "next",
              generic(Optional.class, new Type[] {String.class}));
      return JsonMaps.of(
          "type", "object", "properties", properties, "required", List.of("items", "next"));
    }
    throw new IllegalArgumentException(raw.getName());
  }

  private Map<String, Object> key(Type type) {
    return type == AssetSlot.class
        ? JsonMaps.of(
            "type",
            "string",
            "description",
            "An asset, then a space and its partition if it has one.")
        : of(type);
  }

  private Map<String, Object> reference(Class<?> type) {
    String name = SchemaNames.of(type);
    Class<?> owner = owners.putIfAbsent(name, type);
    if (owner == null) {
      named.put(name, type.isEnum() ? constants(type) : components(type));
    } else if (owner != type) {
      throw new IllegalStateException(owner + " and " + type + " have one name");
    }
    return JsonMaps.of("$ref", REF + name);
  }

  private static Map<String, Object> constants(Class<?> type) {
    List<String> names =
        Stream.of(type.getEnumConstants()).map(each -> ((Enum<?>) each).name()).toList();
    return JsonMaps.of("type", "string", "enum", names);
  }

  private Map<String, Object> components(Class<?> type) {
    Map<String, Type> fields = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      if (component.getType() != EnvReferences.class) {
        fields.put(component.getName(), component.getGenericType());
        if (component.getType() != Optional.class) {
          required.add(component.getName());
        }
      }
    }
    return object(fields, required);
  }
}
