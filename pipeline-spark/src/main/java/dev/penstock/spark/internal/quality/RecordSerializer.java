package dev.penstock.spark.internal.quality;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.Function2;
import org.jspecify.annotations.Nullable;

/** Serializes records for executors by itself, so that the session's serializer does not matter. */
public final class RecordSerializer {
  private record RecordForm(Class<?> type, List<@Nullable Object> values) implements Serializable {
    private Object readResolve() throws ReflectiveOperationException {
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              Stream.of(type.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return constructor.newInstance(values.toArray());
    }
  }

  private record OptionalForm(@Nullable Object value) implements Serializable {
    private Object readResolve() {
      return Optional.ofNullable(value);
    }
  }

  private RecordSerializer() {}

  /** The value must be made of records, optionals and what Java can serialize. */
  public static byte[] pack(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new RecordOutput(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new IllegalStateException(e.toString());
    }
    return bytes.toByteArray();
  }

  /** A task's one result, as {@code mapPartitions} wants it. */
  public static Iterator<byte[]> result(Object value) {
    return List.of(pack(value)).iterator();
  }

  /** Merges the packed results of two tasks, for {@code reduce} or {@code fold}. */
  static <T> Function2<byte[], byte[], byte[]> merging(Function2<T, T, T> merge) {
    return (some, more) -> pack(merge.call(unpack(some), unpack(more)));
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The caller packed it.
  public static <T> T unpack(byte[] bytes) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return (T) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e.toString());
    }
  }

  private static final class RecordOutput extends ObjectOutputStream {
    RecordOutput(ByteArrayOutputStream bytes) throws IOException {
      super(bytes);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object value) throws IOException {
      if (value instanceof Optional<?> optional) {
        return new OptionalForm(optional.orElse(null));
      }
      if (value instanceof Serializable || !(value instanceof Record)) {
        return value;
      }
      List<@Nullable Object> values = new ArrayList<>();
      try {
        for (RecordComponent component : value.getClass().getRecordComponents()) {
          Method accessor = component.getAccessor();
          accessor.setAccessible(true);
          values.add(accessor.invoke(value));
        }
      } catch (ReflectiveOperationException e) {
        throw new IOException(e);
      }
      return new RecordForm(value.getClass(), values);
    }
  }
}
