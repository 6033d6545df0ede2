package dev.penstock.quality.internal.value;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.json.JsonCodec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sees maps, records and beans as objects, and collections and arrays as arrays. For one thread.
 */
public final class NestedValues {
  private final Map<Class<?>, Boolean> scalars = new HashMap<>();
  private final Map<Class<?>, BeanProperties> shapes = new HashMap<>();

  /** A value nests past {@link JsonValues#MAX_DEPTH}, as one that holds itself does. */
  public static final class TooDeepException extends RuntimeException {}

  public boolean isScalar(Object cell) {
    return cell instanceof Number
        || cell instanceof String
        || cell instanceof Enum
        || scalars.computeIfAbsent(cell.getClass(), NestedValues::isScalarType);
  }

  /** A {@link Map} or a {@link List} with the contents of a cell that is no scalar. */
  public Object open(Object cell) {
    if (cell instanceof Map || cell instanceof List) {
      return cell;
    }
    List<@Nullable Object> items = new ArrayList<>();
    if (cell instanceof Iterable<?> iterable) {
      iterable.forEach(items::add);
    } else if (cell.getClass().isArray()) {
      for (int i = 0; i < java.lang.reflect.Array.getLength(cell); i++) {
        items.add(java.lang.reflect.Array.get(cell, i));
      }
    } else {
      return shapes.computeIfAbsent(cell.getClass(), BeanProperties::new).read(cell);
    }
    return items;
  }

  /** JSON that is the same for equal values, whatever their Java types and order of keys. */
  public String json(@Nullable Object cell) {
    return json(cell, 0);
  }

  private String json(@Nullable Object wrapped, int depth) {
    Object cell = ScalarValues.unwrap(wrapped);
    if (depth > JsonValues.MAX_DEPTH) {
      throw new TooDeepException();
    }
    if (cell == null || cell instanceof Boolean) {
      return String.valueOf(cell);
    }
    if (cell instanceof Number
        && ExactNumbers.read(ScalarValues.spell(cell)) instanceof ParsedValue.ExactValue exact) {
      return exact.number().stripTrailingZeros().toPlainString();
    }
    if (isScalar(cell)) {
      return JsonCodec.write(ScalarValues.spell(cell));
    }
    Object contents = open(cell);
    if (contents instanceof Map<?, ?> map) {
      List<String> fields = new ArrayList<>();
      for (Map.Entry<?, ?> it : map.entrySet()) {
        fields.add(
            JsonCodec.write(String.valueOf(it.getKey())) + ":" + json(it.getValue(), depth + 1));
      }
      return fields.stream().sorted().collect(joining(",", "{", "}"));
    }
    return ((List<?>) contents)
        .stream().map(item -> json(item, depth + 1)).collect(joining(",", "[", "]"));
  }

  private static boolean isScalarType(Class<?> type) {
    if (type == byte[].class
        || type == EdgeTime.class
        || Path.class.isAssignableFrom(type)
        || CharSequence.class.isAssignableFrom(type)) {
      return true;
    }
    return !type.isArray()
        && !Map.class.isAssignableFrom(type)
        && !Iterable.class.isAssignableFrom(type)
        && (type.getName().startsWith("java.") || type.getName().startsWith("sun."));
  }
}
