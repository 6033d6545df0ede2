package dev.penstock.testkit.internal.sandbox;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.ControlPlane;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** Wraps the store so that a worker's calls stop reaching it once a test has killed that worker. */
final class KillableStore {
  private static final String PROTOCOL = RuntimeStore.class.getPackageName();

  private KillableStore() {}

  static RuntimeStore of(ControlPlane store, LaunchHarness harness) {
    return (RuntimeStore) guard(RuntimeStore.class, RuntimeStore.of(store), harness);
  }

  private static Object guard(Class<?> type, Object target, LaunchHarness harness) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (type != RuntimeStore.class && harness.isDead()) {
            return refuse(type, method);
          }
          if (method.getReturnType() == EffectLedger.EffectStart.class && harness.skipsEffects()) {
            return EffectLedger.EffectStart.LANDED;
          }
          boolean deciding = type == AttemptStore.class && method.getName().equals("decide");
          if (deciding) {
            harness.reach(PublishStep.STAGED);
          } else if (type == PublicationStore.class && method.getName().equals("confirm")) {
            harness.reach(PublishStep.APPLIED);
          }
          try {
            Object result = method.invoke(target, arguments);
            if (deciding) {
              harness.reach(PublishStep.DECIDED);
            }
            Class<?> part = method.getReturnType();
            return type == RuntimeStore.class
                    && part.isInterface()
                    && part.getPackageName().equals(PROTOCOL)
                ? guard(part, result, harness)
                : result;
          } catch (InvocationTargetException e) {
            throw requireNonNullElse(e.getCause(), e);
          }
        };
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
  }

  /** The runtime's background threads are given answers that make them end quietly. */
  private static Object refuse(Class<?> type, Method method) {
    if (method.getReturnType() == AttemptStore.LeaseRenewal.class) {
      return AttemptStore.LeaseRenewal.LOST;
    }
    if (type == EventOutbox.class) {
      throw new PipelineException(ExitCode.RETRYABLE, "The testkit has killed this worker.");
    }
    throw new WorkerDeath();
  }
}
