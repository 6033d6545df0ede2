package dev.penstock.testkit.internal.watch;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The methods that instrumented code calls. A renamed copy goes on the boot class path, so this is
 * one class that uses only the JDK. On a thread with no watcher, every hook leaves things as they
 * are.
 */
public final class InstrumentationHooks {
  /** The watcher gets each instant, zone and log call, and may return another instant or zone. */
  public static final ThreadLocal<@Nullable UnaryOperator<Object>> WATCHER =
      new InheritableThreadLocal<>();

  private static final IdentityHashMap<Object, UnaryOperator<Object>> FORKED =
      new IdentityHashMap<>();
  private static final ThreadLocal<Deque<@Nullable Object[]>> RUNNING =
      ThreadLocal.withInitial(ArrayDeque::new);
  private static volatile boolean anyForked;

  private InstrumentationHooks() {}

  public static long currentTimeMillis() {
    long real = System.currentTimeMillis();
    return WATCHER.get() == null
        ? real
        : ((Instant) see(Instant.ofEpochMilli(real))).toEpochMilli();
  }

  public static Object see(Object real) {
    UnaryOperator<Object> watcher = WATCHER.get();
    return watcher == null ? real : watcher.apply(real);
  }

  /** Lets a pool's task run under the watcher of the thread that handed it in. */
  public static @Nullable Runnable carry(@Nullable Runnable task) {
    UnaryOperator<Object> watcher = WATCHER.get();
    // A priority queue needs the task as it is.
    if (watcher == null || task == null || task instanceof Comparable) {
      return task;
    }
    return () -> {
      UnaryOperator<Object> before = WATCHER.get();
      WATCHER.set(watcher);
      try {
        task.run();
      } finally {
        WATCHER.set(before);
      }
    };
  }

  /**
   * A fork-join task cannot be wrapped, so this, {@link #entering} and {@link #leaving} carry its
   * watcher.
   */
  public static void created(Object task) {
    UnaryOperator<Object> watcher = WATCHER.get();
    if (watcher != null) {
      synchronized (FORKED) {
        FORKED.put(task, watcher);
        anyForked = true;
      }
    }
  }

  public static void entering(Object task) {
    UnaryOperator<Object> before = WATCHER.get();
    if (anyForked || before != null) {
      RUNNING.get().push(new @Nullable Object[] {task, before});
      synchronized (FORKED) {
        WATCHER.set(FORKED.remove(task));
        anyForked = !FORKED.isEmpty();
      }
    }
  }

  @SuppressWarnings({"unchecked", "ReferenceEquality"}) // Pushed by entering, for this very task.
  public static void leaving(Object task) {
    @Nullable Object[] top = RUNNING.get().peek();
    if (top != null && top[0] == task) {
      WATCHER.set((UnaryOperator<Object>) RUNNING.get().pop()[1]);
    }
  }
}
