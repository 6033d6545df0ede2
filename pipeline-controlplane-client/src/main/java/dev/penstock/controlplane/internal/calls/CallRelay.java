package dev.penstock.controlplane.internal.calls;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Intercepts the calls that are made on a store, to check them or to send them elsewhere. */
public interface CallRelay {
  @Nullable Object pass(StoreCall call, Map<String, Object> arguments);

  /** Returns a store that hands each of its calls to {@link #pass}. */
  default StoreCalls asStore(Runnable onClose) {
    Map<String, Object> parts = new ConcurrentHashMap<>();
    return proxy(
        StoreCalls.class,
        (store, part, none) -> {
          if (part.getName().equals("close")) {
            onClose.run();
            return null;
          }
          return parts.computeIfAbsent(part.getName(), name -> part(part));
        });
  }

  private Object part(Method part) {
    return proxy(
        part.getReturnType(),
        (self, method, values) -> {
          Map<String, Object> arguments = new LinkedHashMap<>();
          for (Parameter parameter : method.getParameters()) {
            arguments.put(
                parameter.getName(), requireNonNull(values[arguments.size()], parameter.getName()));
          }
          return pass(StoreCall.named(part.getName() + "." + method.getName()), arguments);
        });
  }

  @SuppressWarnings("ReferenceEquality")
  private static <T> T proxy(Class<T> type, InvocationHandler forCalls) {
    InvocationHandler handler =
        (self, method, values) -> {
          if (method.getDeclaringClass() == Object.class) {
            return switch (method.getName()) {
              case "equals" -> self == values[0];
              case "hashCode" -> System.identityHashCode(self);
              default -> type.getSimpleName();
            };
          }
          return method.isDefault()
              ? InvocationHandler.invokeDefault(self, method, values)
              : forCalls.invoke(self, method, values);
        };
    return type.cast(
        Proxy.newProxyInstance(StoreCalls.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
