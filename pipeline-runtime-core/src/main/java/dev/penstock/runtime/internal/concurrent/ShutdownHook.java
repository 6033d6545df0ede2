package dev.penstock.runtime.internal.concurrent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** Holds a JVM that is shutting down, for a bounded time, until an attempt has been recorded. */
public final class ShutdownHook implements AutoCloseable {
  /** Below the 30 seconds after which Kubernetes sends SIGKILL. */
  private static final Duration LONGEST_HOLD = Duration.ofSeconds(26);

  private final CountDownLatch recorded = new CountDownLatch(1);
  private final Thread hook;

  /** Installs the hook, or calls {@code onShutdown} at once if it is too late for that. */
  public ShutdownHook(Runnable onShutdown) {
    hook = new Thread(() -> hold(onShutdown), "penstock-shutdown");
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException e) {
      onShutdown.run();
    }
  }

  public static boolean isShuttingDown() {
    try {
      Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}));
      return false;
    } catch (IllegalStateException e) {
      return true;
    }
  }

  /** Whether a thread has called {@code System.exit}, from which it will not return. */
  public static boolean isExiting(StackTraceElement[] stack) {
    return Stream.of(stack)
        .anyMatch(
            frame ->
                frame.getClassName().equals("java.lang.Runtime")
                    && frame.getMethodName().equals("exit"));
  }

  @Override
  public void close() {
    recorded.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The hook is already running, and the latch has just released it.
    }
  }

  private void hold(Runnable onShutdown) {
    // The callback gets its own thread, since a store that hangs must not hold the JVM.
    DaemonThreads.start("stop", onShutdown);
    try {
      boolean unused = recorded.await(LONGEST_HOLD.toMillis(), MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
