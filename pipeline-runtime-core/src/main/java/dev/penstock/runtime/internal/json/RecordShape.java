package dev.penstock.runtime.internal.json;

import dev.penstock.internal.shaded.jackson.annotation.JsonInclude;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The components of a record class, and the constructor that takes them. */
record RecordShape(List<Part> parts, Constructor<?> constructor) {
  // Only Penstock's own records come here, so this holds on to no class loader but ours.
  private static final Map<Class<?>, RecordShape> KNOWN = new ConcurrentHashMap<>();

  record Part(String name, Type type, Method accessor) {
    /** A later addition to a definition is left out unless set, so that digests stay the same. */
    boolean isLeftOut(@Nullable Object value) {
      return value instanceof Optional<?> optional
          && optional.isEmpty()
          && accessor.isAnnotationPresent(JsonInclude.class);
    }

    @Nullable Object of(Record record) {
      try {
        return accessor.invoke(record);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("Cannot call " + accessor, e);
      }
    }
  }

  static RecordShape of(Class<?> type) {
    return KNOWN.computeIfAbsent(type, RecordShape::inspect);
  }

  private static RecordShape inspect(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    List<Part> parts = new ArrayList<>();
    Class<?>[] parameters = new Class<?>[components.length];
    for (RecordComponent component : components) {
      component.getAccessor().setAccessible(true);
      parameters[parts.size()] = component.getType();
      parts.add(new Part(component.getName(), component.getGenericType(), component.getAccessor()));
    }
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(parameters);
      constructor.setAccessible(true);
      return new RecordShape(List.copyOf(parts), constructor);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("Every record has its canonical constructor", e);
    }
  }
}
