package dev.penstock.runtime.internal.logs;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Sends a log to the server as it grows. It reads the masked files, so after an outage it goes on
 * with whatever those still hold.
 */
final class LogShipper {
  private static final Duration EVERY = Duration.ofSeconds(2);

  private final AttemptLog log;
  private final String runId;
  private final Supplier<RuntimeStore> store;
  private final Consumer<String> warning;
  private final CountDownLatch finishing = new CountDownLatch(1);
  private final Thread thread = DaemonThreads.make("log-shipping", this::ship);
  private long sent;
  private boolean announced;

  LogShipper(AttemptLog log, String runId, Supplier<RuntimeStore> store, Consumer<String> warning) {
    this.log = log;
    this.runId = runId;
    this.store = store;
    this.warning = warning;
  }

  /** Asks where the server's copy ends, since another machine may have begun the log. */
  long resume() {
    try {
      sent = send(0, new byte[0], false);
    } catch (PipelineException e) {
      // The sending that follows reports this, if it lasts.
    }
    return sent;
  }

  void start() {
    thread.start();
  }

  /** Sends the rest of a log that is complete. */
  void finish() throws InterruptedException {
    finishing.countDown();
    thread.join();
  }

  private void ship() {
    try {
      for (boolean last = false; !last; ) {
        last = finishing.await(EVERY.toMillis(), TimeUnit.MILLISECONDS);
        try {
          sendNew(last);
        } catch (StoreUnavailable e) {
          if (last) {
            throw e;
          }
        }
      }
    } catch (PipelineException e) {
      warning.accept(
          "Cannot send the job's log to the server, so it stays in %s. %s"
              .formatted(log.folder().path(), e.getMessage()));
    } catch (IOException e) {
      warning.accept("Cannot send the job's log to the server: " + IoErrors.describe(e) + ".");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void sendNew(boolean last) throws IOException {
    long end = log.end();
    boolean closed = false;
    while (sent < end) {
      Optional<AttemptLog.Stretch> next = log.bytesFrom(sent, LogPage.MAX_BYTES);
      if (next.isEmpty()) {
        break;
      }
      closed = last && next.get().end() >= end;
      long unused = send(next.get().offset(), next.get().bytes(), closed);
      sent = next.get().end();
    }
    if (((last && !closed) || (!announced && end == 0)) && log.exists()) {
      long unused = send(sent, new byte[0], last);
    }
    announced = true;
  }

  private long send(long offset, byte[] bytes, boolean last) {
    if (store.get() instanceof RemoteLogs server) {
      return server.appendLog(runId, log.attempt(), offset, bytes, last).end();
    }
    throw PipelineException.invalid("The job used another store than its launcher.");
  }
}
