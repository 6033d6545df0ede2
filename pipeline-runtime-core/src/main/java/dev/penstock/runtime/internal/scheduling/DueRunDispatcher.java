package dev.penstock.runtime.internal.scheduling;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.protocol.DispatchStore.RunOffer;
import dev.penstock.runtime.internal.protocol.DispatchStore.RunQueue;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.view.LaunchReport;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Launches the runs that the store offers, a few at a time. Each instance serves one call. */
public final class DueRunDispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration LOOK_AGAIN = Duration.ofSeconds(2);

  /** How many launches beyond a run's attempts a backfill makes before it gives up. */
  private static final int SPARE_LAUNCHES = 3;

  /** Launches a run by its id, and returns when that has ended. */
  public interface RunLauncher {
    LaunchReport launch(LaunchableRun order) throws IOException, InterruptedException;
  }

  private record FinishedLaunch(LaunchableRun order, LaunchReport report) {}

  private final RuntimeStore store;
  private final RunLauncher launcher;
  private final Map<String, Thread> busy = new HashMap<>();
  private final Map<String, Integer> unsettled = new HashMap<>();
  private final BlockingQueue<FinishedLaunch> done = new LinkedBlockingQueue<>();
  private boolean interrupted;
  private boolean mayHaveAlerted;

  public DueRunDispatcher(RuntimeStore store, RunLauncher launcher) {
    this.store = store;
    this.launcher = launcher;
  }

  /**
   * Works through a backfill, as {@link PipelineRuntime#backfill} describes.
   *
   * @param onTurn called whenever a run has ended, and every second
   */
  public StoredBackfill backfill(String id, Runnable onTurn) {
    int threads = find(id).terms().parallelism();
    RunQueue queue = new RunQueue(Optional.of(id), Set.of(), false);
    try {
      while (!isStopped()
          && (startOffered(queue, threads)
              || StoreRetry.briefly(() -> store.dispatch().wake(queue)) > 0)) {
        awaitFinished().ifPresent(this::settleOrStop);
        onTurn.run();
      }
    } finally {
      awaitRunning();
      releaseAlerts(id);
    }
    return find(id);
  }

  /** A backfill that stops short, as at its budget, is told of now and not when it has stalled. */
  private void releaseAlerts(String backfillId) {
    try {
      if (mayHaveAlerted) {
        store.alerts().release(backfillId);
      }
    } catch (PipelineException e) {
      LOG.warn("The alerts of backfill {} are delayed. {}", backfillId, e.getMessage());
    }
  }

  /**
   * Launches the runs of schedules, until the thread is interrupted or the JVM ends.
   *
   * @param pipelines empty for all
   * @param once whether to return when nothing more is due
   */
  public void schedule(Set<String> pipelines, int threads, boolean once) {
    RunQueue queue = new RunQueue(Optional.empty(), pipelines, false);
    serve(queue, () -> store.dispatch().openDue() + store.dispatch().wake(queue), threads, once);
  }

  /** As {@link #schedule}, but a server opens the runs. It also works on deployed backfills. */
  public void work(Set<String> pipelines, int threads, boolean once) {
    serve(new RunQueue(Optional.empty(), pipelines, true), () -> 0, threads, once);
  }

  private void serve(RunQueue queue, Supplier<Integer> opening, int threads, boolean once) {
    long lookedAt = System.nanoTime();
    try {
      while (!isStopped()) {
        try {
          int found = 0;
          if (busy.isEmpty() || System.nanoTime() - lookedAt > LOOK_AGAIN.toNanos()) {
            found = StoreRetry.briefly(opening);
            lookedAt = System.nanoTime();
          }
          startOffered(queue, threads);
          if (once && busy.isEmpty() && found == 0) {
            return;
          }
          if (!busy.isEmpty() || found == 0) {
            awaitFinished().ifPresent(this::settle);
          }
        } catch (PipelineException e) {
          // Waiting does not mend a wrong token, or a store that is too new.
          if (once || e.exitCode() == ExitCode.INVALID) {
            throw e;
          }
          LOG.warn("{} Trying again.", e.getMessage());
          StoreRetry.sleep(LOOK_AGAIN);
        }
      }
    } finally {
      awaitRunning();
    }
  }

  /** Starts runs on the free threads. Returns whether any run is under way, here or elsewhere. */
  private boolean startOffered(RunQueue queue, int threads) {
    while (busy.size() < threads && !isStopped()) {
      RunOffer offer =
          StoreRetry.briefly(() -> store.dispatch().offer(queue, Set.copyOf(busy.keySet())));
      if (offer.order().isEmpty()) {
        return offer.more() || !busy.isEmpty();
      }
      LaunchableRun order = offer.order().get();
      mayHaveAlerted |= !order.definition().spec().alerts().isEmpty();
      busy.put(order.run().runId(), DaemonThreads.start("run", () -> launch(order)));
    }
    return true;
  }

  private void launch(LaunchableRun order) {
    LaunchReport report =
        LaunchReport.refusal(
            ExitCode.FAILED, "Cannot launch run " + order.run().runId() + ": its thread failed.");
    try {
      report = launcher.launch(order);
    } catch (PipelineException e) {
      report = LaunchReport.of(e);
    } catch (IOException e) {
      report =
          LaunchReport.refusal(
              ExitCode.FAILED, "Cannot launch a run: " + IoErrors.describe(e) + ".");
    } catch (InterruptedException e) {
      report =
          LaunchReport.refusal(ExitCode.RETRYABLE, "Cannot finish a launch: it was interrupted.");
    } finally {
      done.add(new FinishedLaunch(order, report));
    }
  }

  private Optional<FinishedLaunch> awaitFinished() {
    try {
      Optional<FinishedLaunch> next =
          Optional.ofNullable(done.poll(POLL.toMillis(), TimeUnit.MILLISECONDS));
      next.ifPresent(ended -> busy.remove(ended.order().run().runId()));
      return next;
    } catch (InterruptedException e) {
      interrupted = true;
      return Optional.empty();
    }
  }

  private void settle(FinishedLaunch ended) {
    String runId = ended.order().run().runId();
    if (ended.report().refused()) {
      LOG.warn(
          "Run {} of {} stays due. {}",
          runId,
          ended.order().definition().pipelineId(),
          ended.report().text());
      if (ended.report().exitCode() != ExitCode.RETRYABLE) {
        store.alerts().notLaunched(runId);
      }
    } else if (isConclusive(ended.report())) {
      StoreRetry.briefly(
          () -> {
            store.dispatch().settle(runId);
            return runId;
          });
    }
  }

  /** Stops the backfill at a lasting refusal, since its other runs would be refused too. */
  private void settleOrStop(FinishedLaunch ended) {
    LaunchReport report = ended.report();
    String runId = ended.order().run().runId();
    boolean hopeless = report.refused() && report.exitCode() != ExitCode.RETRYABLE;
    if (report.refused() || !isConclusive(report)) {
      hopeless |=
          unsettled.merge(runId, 1, Integer::sum)
              > ended.order().definition().spec().limits().maxAttempts() + SPARE_LAUNCHES;
    }
    if (hopeless) {
      store.dispatch().release(runId);
      throw new PipelineException(report.exitCode(), report.text());
    }
    settle(ended);
  }

  private static boolean isConclusive(LaunchReport report) {
    return report.exitCode() != ExitCode.RETRYABLE && report.exitCode() != ExitCode.BUSY;
  }

  private boolean isStopped() {
    interrupted |= Thread.interrupted();
    return interrupted || ShutdownHook.isShuttingDown();
  }

  /** Waits for the launches that are under way, and passes an interrupt on to them. */
  private void awaitRunning() {
    boolean passedOn = false;
    while (!busy.isEmpty()) {
      if (interrupted && !passedOn) {
        busy.values().forEach(Thread::interrupt);
        passedOn = true;
      }
      try {
        awaitFinished().ifPresent(this::settle);
      } catch (PipelineException e) {
        LOG.warn("{}", e.getMessage());
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private StoredBackfill find(String id) {
    return (StoredBackfill)
        StoreRetry.briefly(() -> store.backfills().find(id))
            .orElseThrow(() -> StoredBackfill.unknown(id));
  }
}
