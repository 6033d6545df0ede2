package dev.penstock.quality.internal.odcs;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.ScalarValues;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A mapping of a contract that is being written. Immutable: each method returns a changed copy. */
public final class OdcsMapping {
  private final Map<String, Object> entries;

  private OdcsMapping(Map<String, Object> entries) {
    this.entries = entries;
  }

  public static OdcsMapping of(String key, Object value) {
    return new OdcsMapping(Map.of()).with(key, value);
  }

  /** A whole contract, with all that the standard requires. */
  public static OdcsMapping contract(
      String id, String version, String status, List<OdcsMapping> objects) {
    return of("apiVersion", "v3.1.0")
        .with("kind", "DataContract")
        .with("id", id)
        .with("version", version)
        .with("status", status)
        .with("schema", objects);
  }

  public OdcsMapping with(String key, Object value) {
    Map<String, Object> copy = new LinkedHashMap<>(entries);
    copy.put(key, value instanceof List<?> list ? new ArrayList<>(list) : value);
    return new OdcsMapping(copy);
  }

  /** Sets a key of the mapping under {@code parent}. */
  public OdcsMapping within(String parent, String key, Object value) {
    return with(
        parent,
        entries.get(parent) instanceof OdcsMapping nested
            ? nested.with(key, value)
            : of(key, value));
  }

  /** Adds to the list under {@code key}. */
  public OdcsMapping adding(String key, OdcsMapping item) {
    return with(
        key,
        Stream.concat(((List<?>) entries.getOrDefault(key, List.of())).stream(), Stream.of(item))
            .toList());
  }

  public boolean has(String key) {
    return entries.containsKey(key);
  }

  public String text(String key) {
    return String.valueOf(entries.get(key));
  }

  /** Converts the mapping to plain maps, lists, strings, booleans and exact numbers. */
  public Map<String, Object> toMap() {
    Map<String, Object> map = new LinkedHashMap<>();
    entries.forEach((key, value) -> map.put(key, plain(value)));
    return map;
  }

  private static Object plain(Object value) {
    if (value instanceof OdcsMapping nested) {
      return nested.toMap();
    }
    if (value instanceof Collection<?> list) {
      return list.stream().map(item -> item == null ? null : plain(item)).toList();
    }
    if (value instanceof Number
        && ExactNumbers.read(ScalarValues.spell(value)) instanceof ParsedValue.ExactValue exact) {
      return exact.number();
    }
    return value instanceof Boolean
        ? value
        : ScalarValues.spell(requireNonNullElse(ScalarValues.unwrap(value), "null"));
  }
}
