package dev.penstock.runtime.internal.failure;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks into the exceptions of libraries that Penstock is not compiled against. */
public final class ForeignExceptions {
  private ForeignExceptions() {}

  /** Whether the exception is of the class or interface with this full name. */
  public static boolean is(Throwable thrown, String type) {
    return typeNames(thrown).contains(type);
  }

  /** The map's entry for the exception's class, or else for its nearest supertype that has one. */
  public static <T> Optional<T> lookUp(Throwable thrown, Map<String, T> byType) {
    return typeNames(thrown).stream().map(byType::get).filter(Objects::nonNull).findFirst();
  }

  /** Follows public getters; empty if one is missing, fails or gives null. */
  public static Optional<String> text(Object start, String... getters) {
    Object value = start;
    try {
      for (String getter : getters) {
        value = value.getClass().getMethod(getter).invoke(value);
        if (value == null) {
          return Optional.empty();
        }
      }
      return Optional.of(value instanceof Enum<?> constant ? constant.name() : value.toString());
    } catch (ReflectiveOperationException | LinkageError e) {
      return Optional.empty();
    }
  }

  /** The error class of a Spark exception, which Spark 4 calls its condition. */
  public static Optional<String> sparkCondition(Throwable thrown) {
    return text(thrown, "getCondition").or(() -> text(thrown, "getErrorClass"));
  }

  static Set<String> typeNames(Throwable thrown) {
    Set<String> names = new LinkedHashSet<>();
    collect(thrown.getClass(), names);
    return names;
  }

  private static void collect(@Nullable Class<?> type, Set<String> names) {
    if (type != null && names.add(type.getName())) {
      collect(type.getSuperclass(), names);
      for (Class<?> implemented : type.getInterfaces()) {
        collect(implemented, names);
      }
    }
  }
}
