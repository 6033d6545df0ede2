package dev.penstock.quality.internal.stream;

import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.rows.KeyedFields;
import dev.penstock.quality.internal.value.BeanProperties;
import dev.penstock.quality.internal.value.ScalarValues;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of records, beans or maps, in which {@code orderId} supplies the column {@code
 * order_id}, as it does for a contract. It is for one thread.
 */
public final class RowField {
  private static final MethodType GETTER = MethodType.methodType(Object.class, Object.class);

  private final String name;
  private final KeyedFields keys;
  private final Map<Class<?>, MethodHandle> known = new HashMap<>();
  private Class<?> lastType = Void.class;
  private MethodHandle getter = MethodHandles.empty(GETTER);

  public RowField(String name) {
    this.name = name;
    keys = new KeyedFields(List.of(name), true);
  }

  /**
   * Returns null for a key that a map lacks.
   *
   * @throws PipelineException if the row's class has no such property
   */
  public @Nullable Object of(Object row) {
    if (row.getClass() != lastType) {
      if (row instanceof Map<?, ?> map) {
        return ScalarValues.unwrap(keys.get(map, 0));
      }
      getter = known.computeIfAbsent(row.getClass(), this::find);
      lastType = row.getClass();
    }
    try {
      Object cell = (Object) getter.invokeExact(row);
      return cell instanceof String || cell instanceof Instant || cell instanceof Long
          ? cell
          : ScalarValues.unwrap(cell);
    } catch (Throwable e) {
      throw BeanProperties.rethrow(e);
    }
  }

  private MethodHandle find(Class<?> type) {
    BeanProperties shape = new BeanProperties(type);
    List<String> names = shape.names();
    int position =
        new HeaderIndex("the class " + type.getSimpleName(), names, List.of(name), true)
            .position(0);
    if (position < 0) {
      throw PipelineException.invalid(
          "Cannot read the column %s of a %s: its properties are %s. Give it just one of that name, or change the definition."
              .formatted(SafeText.quote(name), type.getName(), names));
    }
    return shape.getter(names.get(position)).asType(GETTER);
  }
}
