package dev.penstock.runtime.internal.scheduling;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats the tasks of a long-lived process, each on a thread of its own, until it is closed. */
public final class PeriodicTasks implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  private final CountDownLatch closed = new CountDownLatch(1);
  private final List<Thread> threads = new CopyOnWriteArrayList<>();

  /** Starts a task now, and pauses between rounds. A failure is logged only when it changes. */
  public void every(Duration pause, String name, Runnable chore) {
    threads.add(DaemonThreads.start(name, () -> repeat(pause, name, chore)));
  }

  /** Waits a bounded time for rounds that are under way. */
  @Override
  public void close() {
    closed.countDown();
    DaemonThreads.join(threads, LONGEST_WAIT);
  }

  private void repeat(Duration pause, String name, Runnable chore) {
    String trouble = "";
    try {
      do {
        String before = trouble;
        trouble = attempt(chore);
        if (!trouble.equals(before) && closed.getCount() > 0) {
          if (trouble.isEmpty()) {
            LOG.info("The {} works again.", name);
          } else {
            LOG.warn("The {} failed, and will be tried again. {}", name, trouble);
          }
        }
      } while (!closed.await(pause.toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static String attempt(Runnable chore) {
    try {
      chore.run();
      return "";
    } catch (PipelineException e) {
      return String.valueOf(e.getMessage());
    } catch (RuntimeException | OutOfMemoryError e) {
      return SecretRedactor.PATTERNS.apply(e.toString());
    }
  }
}
