package dev.penstock.testkit.internal.sandbox;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.Outbox;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.store.ControlPlane;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** A worker's way to the store, which its death cuts. */
final class KillableStore {
  private static final String PROTOCOL = Store.class.getPackageName();

  private KillableStore() {}

  static Store of(ControlPlane store, LaunchHarness rig) {
    return (Store) guard(Store.class, Store.of(store), rig);
  }

  private static Object guard(Class<?> type, Object target, LaunchHarness rig) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (type != Store.class && rig.isDead()) {
            return refuse(type, method);
          }
          if (method.getReturnType() == EffectLedger.Start.class && rig.skipsEffects()) {
            return EffectLedger.Start.LANDED;
          }
          boolean deciding = type == Workers.class && method.getName().equals("decide");
          if (deciding) {
            rig.reach(PublishStep.STAGED);
          } else if (type == Upkeep.class && method.getName().equals("confirm")) {
            rig.reach(PublishStep.APPLIED);
          }
          try {
            Object result = method.invoke(target, arguments);
            if (deciding) {
              rig.reach(PublishStep.DECIDED);
            }
            Class<?> part = method.getReturnType();
            return type == Store.class
                    && part.isInterface()
                    && part.getPackageName().equals(PROTOCOL)
                ? guard(part, result, rig)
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
    throw new WorkerDeath();
  }
}
