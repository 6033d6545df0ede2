package dev.penstock.runtime.internal.json;

import dev.penstock.internal.shaded.jackson.annotation.JsonValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A JSON object that keeps the order of its fields. An empty {@link Optional} is null. */
public final class JsonObject {
  private final Map<String, Object> fields = new LinkedHashMap<>();

  public JsonObject with(String name, Object value) {
    fields.put(name, value);
    return this;
  }

  @JsonValue
  Map<String, Object> fields() {
    return fields;
  }
}
