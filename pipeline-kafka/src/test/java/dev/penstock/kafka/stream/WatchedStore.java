package dev.penstock.kafka.stream;

import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;

/** Tells a test of each call of a store before that is made, so that the test can refuse it. */
final class WatchedStore {
  private WatchedStore() {}

  static RuntimeStore of(RuntimeStore store, Consumer<String> calls) {
    return proxy(RuntimeStore.class, store, calls);
  }

  private static <T> T proxy(Class<T> type, Object real, Consumer<String> calls) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              if (type != RuntimeStore.class) {
                calls.accept(method.getName());
              }
              try {
                Object result = method.invoke(real, arguments);
                Class<?> part = method.getReturnType();
                return part == StreamStore.class || part == AttemptStore.class
                    ? proxy(part, result, calls)
                    : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
