package dev.penstock.testkit.simulation;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.testkit.internal.sandbox.WorkerDeath;
import dev.penstock.testkit.simulation.HistoryStep.Twist;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** A worker that dies at the point that its step names, and from then on reaches no store. */
final class MortalWorker {
  private final HistoryStep step;
  private volatile boolean decided;
  private volatile boolean dead;

  MortalWorker(HistoryStep step) {
    this.step = step;
  }

  static Object call(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  ControlPlane wayTo(ControlPlane store) {
    return (ControlPlane) guard(RuntimeStore.class, store);
  }

  void reach(Twist point) {
    if (step.has(point)) {
      dead = true;
      throw new WorkerDeath();
    }
  }

  /** A worker that had nothing to show dies just before it would have exited. */
  boolean hasDied() {
    return dead || (decided && step.dies());
  }

  private Object guard(Class<?> type, Object target) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (type == RuntimeStore.class) {
            Class<?> part = method.getReturnType();
            Object result = call(target, method, arguments);
            return part.getPackageName().equals(RuntimeStore.class.getPackageName())
                    && part.isInterface()
                ? guard(part, result)
                : result;
          }
          if (dead) {
            return refuse(type, method);
          }
          String name = method.getName();
          if (name.equals("decide")) {
            reach(Twist.DIES_BEFORE_DECISION);
          } else if (decided && (name.equals("shown") || name.equals("confirm"))) {
            reach(Twist.DIES_AFTER_SHOWING);
          }
          Object result = call(target, method, arguments);
          if (name.equals("decide") && ((AttemptStore.EndReply) result).obstacle().isEmpty()) {
            decided = true;
            reach(Twist.DIES_AFTER_DECISION);
          }
          return result;
        };
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
  }

  /** The runtime's background threads are given answers that make them end quietly. */
  private static Object refuse(Class<?> type, Method method) {
    if (method.getReturnType() == AttemptStore.LeaseRenewal.class) {
      return AttemptStore.LeaseRenewal.LOST;
    }
    if (type == EventOutbox.class) {
      throw new PipelineException(ExitCode.RETRYABLE, "The worker is dead.");
    }
    throw new WorkerDeath();
  }
}
