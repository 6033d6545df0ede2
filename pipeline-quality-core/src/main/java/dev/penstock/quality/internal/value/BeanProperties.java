package dev.penstock.quality.internal.value;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.PipelineException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The readable properties of a record or a bean. */
public final class BeanProperties {
  private static final Pattern GETTER = Pattern.compile("(?:get|is)(\\p{Lu})(.*)");

  private final Map<String, MethodHandle> getters = new LinkedHashMap<>();

  /**
   * Finds a record's components, or else public getters and fields.
   *
   * @throws PipelineException if a module keeps them closed
   */
  public BeanProperties(Class<?> type) {
    try {
      if (type.isRecord()) {
        for (RecordComponent component : type.getRecordComponents()) {
          add(component.getName(), component.getAccessor());
        }
      } else {
        addBean(type);
      }
    } catch (IllegalAccessException e) {
      throw PipelineException.invalid(
          "Cannot read a %s: it is not accessible. Make it public, or open its package."
              .formatted(type.getName()));
    }
  }

  public List<String> names() {
    return List.copyOf(getters.keySet());
  }

  public MethodHandle getter(String name) {
    return requireNonNull(getters.get(name));
  }

  Map<String, @Nullable Object> read(Object bean) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    getters.forEach(
        (name, getter) -> {
          try {
            values.put(name, getter.invoke(bean));
          } catch (Throwable e) {
            throw rethrow(e);
          }
        });
    return values;
  }

  /** Passes on what a getter threw, since that is the job's own failure. */
  public static RuntimeException rethrow(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException unchecked
        ? unchecked
        : new UndeclaredThrowableException(thrown);
  }

  private void addBean(Class<?> type) throws IllegalAccessException {
    for (Method method :
        Stream.of(type.getMethods()).sorted(Comparator.comparing(Method::getName)).toList()) {
      Matcher name = GETTER.matcher(method.getName());
      if (name.matches()
          && method.getParameterCount() == 0
          && method.getReturnType() != void.class
          && !method.isBridge()
          && !Modifier.isStatic(method.getModifiers())
          && method.getDeclaringClass() != Object.class) {
        add(name.group(1).toLowerCase(Locale.ROOT) + name.group(2), method);
      }
    }
    for (Field field : type.getFields()) {
      if (!Modifier.isStatic(field.getModifiers())) {
        field.trySetAccessible();
        getters.putIfAbsent(field.getName(), MethodHandles.lookup().unreflectGetter(field));
      }
    }
  }

  private void add(String name, Method getter) throws IllegalAccessException {
    getter.trySetAccessible();
    getters.put(name, MethodHandles.lookup().unreflect(getter));
  }
}
