package dev.penstock.debezium.internal;

import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a Debezium engine, and stops it. Its threads are no daemons, and cannot be made so. So it is
 * also stopped once they are all that keeps the JVM alive.
 */
final class EngineThreads {
  /** Threads inherit their group, so this has those of all engines. */
  private static final ThreadGroup GROUP = new ThreadGroup("penstock-debezium");

  private static final Duration PAUSE = Duration.ofMillis(200);

  private final CountDownLatch stopped = new CountDownLatch(1);
  private final Thread runner;
  private final Thread watcher;
  private volatile @Nullable DebeziumEngine<?> engine;

  /**
   * @param onFailure told if the engine cannot be made or started
   */
  EngineThreads(Supplier<DebeziumEngine<?>> maker, Consumer<Throwable> onFailure) {
    runner = new Thread(GROUP, () -> run(maker, onFailure), "penstock-debezium");
    runner.setDaemon(true);
    runner.start();
    watcher = DaemonThreads.start("debezium-watcher", this::watch);
  }

  /** Waits for that long at most, after which the engine goes on ending by itself. */
  void stop(Duration wait) {
    stopped.countDown();
    DaemonThreads.join(List.of(watcher), wait);
  }

  private void run(Supplier<DebeziumEngine<?>> maker, Consumer<Throwable> onFailure) {
    try {
      DebeziumEngine<?> made = maker.get();
      engine = made;
      made.run();
    } catch (RuntimeException | LinkageError e) {
      onFailure.accept(e);
    }
  }

  private void watch() {
    try {
      boolean ending = false;
      while (!ending) {
        ending = stopped.await(PAUSE.toMillis(), TimeUnit.MILLISECONDS) || !hostIsAlive();
      }
      while (runner.isAlive()) {
        close();
        runner.join(PAUSE.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void close() {
    DebeziumEngine<?> running = engine;
    try {
      if (running != null) {
        running.close();
      }
    } catch (IOException | RuntimeException e) {
      // An engine refuses while it starts or stops, and is asked again.
    }
  }

  /**
   * The thread DestroyJavaVM is the one that waits for the others after {@code main} has returned.
   */
  private static boolean hostIsAlive() {
    ThreadGroup root = GROUP;
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] all = new Thread[2 * root.activeCount() + 16];
    return Arrays.stream(all, 0, root.enumerate(all))
        .anyMatch(
            it ->
                !it.isDaemon()
                    && !GROUP.parentOf(it.getThreadGroup())
                    && !it.getName().equals("DestroyJavaVM"));
  }
}
