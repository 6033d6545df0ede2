package dev.penstock.testkit.internal.kit;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.Outbox;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.store.ControlPlane;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.BooleanSupplier;

/** A worker's way to the store, which its death cuts. */
final class MortalStore {
  private static final String PROTOCOL = Store.class.getPackageName();

  private MortalStore() {}

  static Store of(ControlPlane store, BooleanSupplier dead) {
    return (Store) guard(Store.class, Store.of(store), dead);
  }

  private static Object guard(Class<?> type, Object target, BooleanSupplier dead) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (type != Store.class && dead.getAsBoolean()) {
            return refuse(type, method);
          }
          try {
            Object result = method.invoke(target, arguments);
            Class<?> part = method.getReturnType();
            return type == Store.class
                    && part.isInterface()
                    && part.getPackageName().equals(PROTOCOL)
                ? guard(part, result, dead)
                : result;
          } catch (InvocationTargetException e) {
            throw requireNonNullElse(e.getCause(), e);
          }
        };
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
  }

  /** The runtime's background threads are given answers that make them end quietly. */
  private static Object refuse(Class<?> type, Method method) {
    if (method.getReturnType() == Workers.Renewal.class) {
      return Workers.Renewal.LOST;
    }
    if (type == Outbox.class) {
      throw new PipelineException(ExitCode.RETRYABLE, "The testkit has killed this worker.");
    }
    throw new Death();
  }
}
