package dev.penstock.runtime.internal.run;

import java.util.Map;
import org.slf4j.MDC;

/** Starts our threads, none of which may keep a JVM alive. */
public final class Daemons {
  private Daemons() {}

  /** The thread logs with the caller's MDC. */
  public static Thread start(String job, Runnable work) {
    Map<String, String> context = MDC.getCopyOfContextMap();
    Runnable withContext =
        () -> {
          if (context != null) {
            MDC.setContextMap(context);
          }
          work.run();
        };
    Thread thread = new Thread(withContext, "penstock-" + job);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
