package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/**
 * Loads Jdbi on a daemon thread, since that takes a new JVM about as long as it takes to connect.
 */
final class JdbiWarmUp {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private JdbiWarmUp() {}

  /** Only the first call in a process does anything. */
  static void start() {
    if (!STARTED.getAndSet(true)) {
      // While one thread starts slf4j, others get stand-in loggers. So it is started here.
      Object unused = LoggerFactory.getILoggerFactory();
      DaemonThreads.daemon("jdbi", () -> StoreJdbi.parse("SELECT :warm")).start();
    }
  }
}
