package dev.penstock.flink.crash;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreProvider;
import dev.penstock.runtime.internal.protocol.StreamStore;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** Opens {@code trap:STREAM:URL}, a store that shows a stream's calls to its {@link StageTrap}. */
public final class TrappedStores implements StoreProvider {
  @Override
  public boolean accepts(String url) {
    return url.startsWith("trap:");
  }

  @Override
  public RuntimeStore open(StoreAddress address) {
    String[] parts = address.url().split(":", 3);
    RuntimeStore store = RuntimeStore.of(JdbcControlPlane.builder(parts[2]).open());
    StreamStore streams =
        proxy(
            StreamStore.class,
            (proxy, method, arguments) -> {
              StageTrap trap = StageTrap.of(parts[1]);
              trap.beforeStore(method.getName(), arguments);
              Object reply = call(store.streams(), method, arguments);
              trap.afterStore(method.getName(), arguments, reply);
              return reply;
            });
    return proxy(
        RuntimeStore.class,
        (proxy, method, arguments) ->
            method.getReturnType() == StreamStore.class ? streams : call(store, method, arguments));
  }

  @Override
  public String migrate(StoreAddress address) {
    throw new UnsupportedOperationException("No job migrates a store.");
  }

  static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  static Object call(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
