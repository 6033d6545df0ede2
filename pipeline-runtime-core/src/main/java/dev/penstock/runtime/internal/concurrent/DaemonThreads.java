package dev.penstock.runtime.internal.concurrent;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.MDC;

/** Starts our threads, none of which may keep a JVM alive. */
public final class DaemonThreads {
  private static final Duration SOON = Duration.ofMillis(50);

  /** Runs delayed work. Its one thread ends when it has been idle for a second. */
  private static final ScheduledThreadPoolExecutor STARTER = starter();

  /** Threads that are started after a moment, unless this has been closed by then. */
  public interface DeferredStart extends AutoCloseable {
    @Override
    void close();
  }

  private DaemonThreads() {}

  /**
   * Starts threads after a moment. A short run has no work for them, and saves their start-up.
   *
   * @param onFailure called if the system has no thread to spare
   */
  public static DeferredStart startSoon(Runnable onFailure, Thread... threads) {
    Future<?> start =
        STARTER.schedule(
            () -> {
              try {
                List.of(threads).forEach(Thread::start);
              } catch (OutOfMemoryError e) {
                onFailure.run();
              }
            },
            SOON.toMillis(),
            TimeUnit.MILLISECONDS);
    return () -> start.cancel(false);
  }

  /** Runs work after a delay. All such work shares one thread, so it must not block. */
  public static Future<?> after(Duration delay, Runnable work) {
    return STARTER.schedule(work, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Starts a thread that logs with the caller's MDC. */
  public static Thread start(String job, Runnable work) {
    Thread thread = make(job, work);
    thread.start();
    return thread;
  }

  /** As {@link #start}, but leaves it to the caller to start the thread. */
  public static Thread make(String job, Runnable work) {
    Map<String, String> context = MDC.getCopyOfContextMap();
    Runnable withContext =
        () -> {
          if (context != null) {
            MDC.setContextMap(context);
          }
          work.run();
        };
    return daemon(job, withContext);
  }

  /** As {@link #make}, without the MDC, and so without starting the logging backend. */
  public static Thread daemon(String job, Runnable work) {
    Thread thread = new Thread(work, "penstock-" + job);
    thread.setDaemon(true);
    return thread;
  }

  /** Waits for threads to end, for at most {@code limit} in all. An interrupt ends the wait. */
  public static void join(List<Thread> threads, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static ScheduledThreadPoolExecutor starter() {
    ScheduledThreadPoolExecutor starter =
        new ScheduledThreadPoolExecutor(1, work -> daemon("starter", work));
    starter.setKeepAliveTime(1, TimeUnit.SECONDS);
    starter.allowCoreThreadTimeOut(true);
    starter.setRemoveOnCancelPolicy(true);
    return starter;
  }
}
