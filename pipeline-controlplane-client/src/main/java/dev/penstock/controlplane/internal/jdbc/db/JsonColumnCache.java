package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.internal.json.JsonCodec;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Parses a JSON column of one type, and caches a few short values by their text, because a run
 * meets the same ones at every step. Callers must not change what it returns. Thread-safe.
 */
public final class JsonColumnCache<T> {
  private static final int PLACES = 128;
  private static final int MAX_CHARS = 4_000;

  private record ParsedValue<T>(String json, T value) {}

  private final Class<T> type;
  private final AtomicReferenceArray<ParsedValue<T>> known = new AtomicReferenceArray<>(PLACES);

  public JsonColumnCache(Class<T> type) {
    this.type = type;
  }

  public T read(String json) {
    ParsedValue<T> found = known.get(place(json));
    if (found != null && found.json().equals(json)) {
      return found.value();
    }
    T value = JsonCodec.read(json, type);
    keep(json, value);
    return value;
  }

  /** Writes a value and caches it, so the value must equal what its JSON would be read as. */
  public String write(T value) {
    String json = JsonCodec.write(value);
    keep(json, value);
    return json;
  }

  private void keep(String json, T value) {
    if (json.length() <= MAX_CHARS) {
      known.set(place(json), new ParsedValue<>(json, value));
    }
  }

  private static int place(String json) {
    return Math.floorMod(json.hashCode(), PLACES);
  }
}
