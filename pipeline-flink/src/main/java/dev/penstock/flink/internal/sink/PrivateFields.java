package dev.penstock.flink.internal.sink;

import dev.penstock.runtime.PipelineException;
import java.lang.reflect.Field;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the settings of one of Flink's sinks or operators, which have no getters for them. */
public record PrivateFields(Object owner) {
  public boolean has(String name) {
    return find(name).isPresent();
  }

  /**
   * The value of a field.
   *
   * @throws PipelineException if this version of the class lacks it
   */
  public @Nullable Object get(String name) {
    try {
      Field field = find(name).orElseThrow(NoSuchFieldException::new);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw PipelineException.invalid(
          "Cannot check the settings of %s: this version of it has no '%s'. Use a version that the manual names."
              .formatted(owner.getClass().getName(), name));
    }
  }

  private Optional<Field> find(String name) {
    return Stream.<Class<?>>iterate(owner.getClass(), Objects::nonNull, Class::getSuperclass)
        .flatMap(type -> Stream.of(type.getDeclaredFields()))
        .filter(field -> field.getName().equals(name))
        .findFirst();
  }
}
