package dev.penstock.testkit.internal.watch;

import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Watches one piece of work: on its thread, on threads that it starts, and in tasks that it hands
 * to pools. Other threads, and so other tests, see nothing of it.
 */
final class WorkObserver {
  private final ThreadLocal<@Nullable UnaryOperator<Object>> current =
      InstrumentationAgent.watcher();

  /** Threads that the work started keep the hook for good, so this flag turns it off. */
  private volatile boolean over;

  private final UnaryOperator<Object> hook;

  /** The function gets each instant, zone and log call, and returns what the work gets instead. */
  WorkObserver(UnaryOperator<Object> see) {
    hook = real -> over ? real : see.apply(real);
  }

  /** Runs the work under this observer. Call it only once. */
  <T> T during(Callable<T> work) throws Exception {
    UnaryOperator<Object> before = current.get();
    current.set(hook);
    try {
      return work.call();
    } finally {
      over = true;
      current.set(before);
    }
  }

  boolean watchesThisThread() {
    return !over && hook.equals(current.get());
  }
}
