package dev.penstock.lineage.internal;

import dev.penstock.lineage.Lineage;
import dev.penstock.lineage.internal.send.ConfiguredSender;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the two events of a tracked job on another thread, and waits briefly for the last. */
final class TrackedJobSender {
  private static final Logger LOG = LoggerFactory.getLogger(Lineage.class);
  private static final Duration FLUSH_LIMIT = Duration.ofSeconds(5);
  private static final Duration PAUSE = Duration.ofMillis(250);
  private static final int LAST_TRIES = 3;

  private final LineageConfig config;
  private final CompletableFuture<LineageEvent> ending = new CompletableFuture<>();

  /** Completes with the reason why events were lost, or empty if all were sent. */
  private final CompletableFuture<Optional<String>> outcome = new CompletableFuture<>();

  private final CompletableFuture<Boolean> done = new CompletableFuture<>();

  TrackedJobSender(LineageConfig config) {
    this.config = config;
  }

  void start(LineageEvent start) {
    DaemonThreads.start(
        "lineage",
        () -> {
          try (ConfiguredSender backend = new ConfiguredSender(config)) {
            Optional<String> refusal = send(backend, start, 1);
            LineageEvent end = ending.join();
            outcome.complete(
                refusal
                    .flatMap(first -> send(backend, start, LAST_TRIES))
                    .or(() -> send(backend, end, LAST_TRIES)));
          }
        });
  }

  /** Sends the last event and waits for it. If this is called twice, the first event counts. */
  void end(LineageEvent end) {
    if (ending.complete(end)) {
      Optional<String> late = Optional.of("The backend did not answer in time.");
      Optional<String> lost =
          outcome.completeOnTimeout(late, FLUSH_LIMIT.toMillis(), TimeUnit.MILLISECONDS).join();
      if (lost.isPresent()) {
        LOG.warn(
            "This run's lineage is incomplete, and there is no store to keep it. {}", lost.get());
      }
      done.complete(true);
    }
    done.join();
  }

  void whenDone(Runnable action) {
    var unused = done.thenRun(action);
  }

  private Optional<String> send(ConfiguredSender backend, LineageEvent lineage, int tries) {
    try {
      backend.send(new EventMapper(config.disabledFacets()).of(lineage));
      return Optional.empty();
    } catch (RuntimeException | LinkageError e) {
      backend.close();
      return tries > 1 && !outcome.isDone() && StoreRetry.sleep(PAUSE)
          ? send(backend, lineage, tries - 1)
          : Optional.of(
              e instanceof PipelineException
                  ? String.valueOf(e.getMessage())
                  : e.getClass().getName());
    }
  }
}
