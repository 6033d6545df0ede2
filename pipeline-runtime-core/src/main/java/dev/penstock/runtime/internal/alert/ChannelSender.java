package dev.penstock.runtime.internal.alert;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.model.alert.StoredAlert;
import dev.penstock.runtime.internal.protocol.AlertStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends one channel's queue on a daemon thread of its own, so that a channel that hangs holds up
 * nothing else. The thread ends when the queue has nothing more to send now. Thread-safe.
 */
final class ChannelSender {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private final AlertStore store;
  private final String name;
  private final Set<String> pipelines;
  private final AlertChannel channel;
  private final Optional<String> console;
  private final AtomicInteger sent = new AtomicInteger();
  private @Nullable Thread thread;
  private boolean wanted;
  private boolean eager;
  private volatile String trouble = "";

  /** It sends the alerts of these pipelines, or of all if none is named. */
  ChannelSender(
      AlertStore store,
      String name,
      Set<String> pipelines,
      AlertChannel channel,
      Optional<String> console) {
    this.store = store;
    this.name = name;
    this.pipelines = pipelines;
    this.channel = channel;
    this.console = console;
  }

  /** Has the queue gone through once more from now, and returns the thread that does it. */
  synchronized Thread wake(boolean eagerly) {
    wanted = true;
    eager |= eagerly;
    if (thread == null || !thread.isAlive()) {
      thread = DaemonThreads.start("alerts-" + name, this::work);
    }
    return thread;
  }

  int sent() {
    return sent.get();
  }

  private void work() {
    for (Optional<Boolean> pass = nextPass(); pass.isPresent(); pass = nextPass()) {
      try {
        drain(pass.get());
      } catch (PipelineException e) {
        warn(String.valueOf(e.getMessage()));
      }
    }
  }

  /** Returns whether the next pass is eager, or else lets go of the thread. */
  private synchronized Optional<Boolean> nextPass() {
    Optional<Boolean> pass = wanted ? Optional.of(eager) : Optional.empty();
    if (!wanted) {
      thread = null;
    }
    wanted = false;
    eager = false;
    return pass;
  }

  /** Goes on past a message that fails, since the channel may refuse only that one. */
  private void drain(boolean eagerly) {
    Optional<StoredAlert> next = store.take(name, pipelines, 0, eagerly);
    for (; next.isPresent(); next = store.take(name, pipelines, next.get().position(), eagerly)) {
      String id = next.get().id();
      Optional<String> error = send(AlertMessage.of(next.get(), console));
      if (error.isPresent()) {
        store.failed(id, error.get());
        warn(error.get() + ". The alert stays queued; 'pipeline alerts list' shows it.");
        continue;
      }
      // If the store did not learn of it, the message would be sent again.
      StoreRetry.briefly(
          () -> {
            store.sent(id);
            return id;
          });
      sent.incrementAndGet();
      trouble = "";
    }
  }

  private Optional<String> send(AlertMessage message) {
    try {
      channel.send(message);
      return Optional.empty();
    } catch (ChannelException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    } catch (RuntimeException | LinkageError e) {
      return Optional.of(String.valueOf(ChannelException.unreachable(e).getMessage()));
    }
  }

  private void warn(String cause) {
    if (!cause.equals(trouble)) {
      LOG.warn("Cannot send an alert to {}: {}", name, cause);
    }
    trouble = cause;
  }
}
