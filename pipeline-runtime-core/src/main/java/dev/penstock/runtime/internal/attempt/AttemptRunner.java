package dev.penstock.runtime.internal.attempt;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.model.context.LogContext;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.publish.OutputPublisher;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one attempt, from its claim to its final report to the store. The job's thread makes that
 * report. If the job is stuck the watchdog does, and if it calls exit the shutdown hook does.
 */
public final class AttemptRunner {
  /** How long a stopped job has to end. */
  public static final Duration GRACE = Duration.ofSeconds(20);

  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final Duration REPORT_RETRY_LIMIT = Duration.ofSeconds(60);
  private static final Duration NO_TIMEOUT = Duration.ofDays(36_500);

  private final ClaimedAttempt claim;
  private final AttemptStore attempts;
  private final OutputPublisher publisher;
  private final RuntimeMeters meters;
  private final Function<LaunchOutcome, RunResult> finish;
  private final AttemptFailures failures;
  private final StopSignal stop = new StopSignal();
  private final LeaseHeartbeat heartbeat;
  private final DefaultRun run;
  private final CompletableFuture<RunResult> result = new CompletableFuture<>();
  private final long startedAt = System.nanoTime();

  public AttemptRunner(
      ClaimedAttempt claim,
      RuntimeStore store,
      WorkerPlugins plugins,
      RuntimeMeters meters,
      Function<LaunchOutcome, RunResult> finish) {
    this.claim = claim;
    this.finish = finish;
    this.meters = meters;
    attempts = store.workers();
    publisher = new OutputPublisher(store.upkeep(), plugins);
    failures = new AttemptFailures(claim);
    heartbeat = new LeaseHeartbeat(claim, attempts, stop, meters);
    run = new DefaultRun(claim, store, plugins, heartbeat, stop, meters);
  }

  public RunResult run(Job job, Consumer<ExitCode> stuck) {
    Thread jobThread = Thread.currentThread();
    try (LogContext ids = new LogContext(claim.context());
        LeaseHeartbeat beating = heartbeat;
        ShutdownHook hook = new ShutdownHook(() -> onShutdown(jobThread));
        DaemonThreads.DeferredStart threads =
            DaemonThreads.startSoon(
                this::stopForLackOfThreads,
                heartbeat.thread(),
                DaemonThreads.make("watchdog", () -> runWatchdog(stuck)))) {
      var unused = result.whenComplete((ended, failure) -> hook.close());

      return runJob(job);
    }
  }

  private RunResult runJob(Job job) {
    GateSubmission submission = null;
    Throwable thrown = null;
    try {
      submission = run.runAndCheck(job);
    } catch (Throwable e) {
      thrown = e;
      // Another hook, such as Spark's, may have broken the job before ours could stop it.
      if (ShutdownHook.isShuttingDown()) {
        stop.request(StopSignal.StopCause.SHUTDOWN);
      }
    }
    boolean reportsHere = stop.close();
    boolean interrupted = Thread.interrupted() || thrown instanceof InterruptedException;
    try {
      if (reportsHere) {
        reportAndFinish(report(submission, thrown), Optional.ofNullable(thrown));
      }
      RunResult ended = awaitResult();
      if (thrown instanceof VirtualMachineError fatal) {
        throw fatal;
      }
      return ended;
    } finally {
      // Our own interrupt has served its purpose, but one from the host must reach the host.
      if (interrupted && stop.cause().isEmpty()) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private Supplier<AttemptStore.EndReply> report(
      @Nullable GateSubmission submission, @Nullable Throwable thrown) {
    Optional<StopSignal.StopCause> cause = stop.cause();
    if (cause.isEmpty() && submission != null) {
      return () -> decide(submission);
    }
    return failureReport(
        cause.map(failures::of).orElseGet(() -> failures.of(requireNonNull(thrown))));
  }

  private AttemptStore.EndReply decide(GateSubmission submission) {
    while (true) {
      AttemptStore.EndReply ended;
      try {
        ended = attempts.decide(claim.lease(), submission);
      } catch (PipelineException e) {
        if (e.exitCode() != ExitCode.INVALID) {
          throw e;
        }
        // The store would refuse the same report again, so fail now and not when the lease ends.
        StoredFailure fault =
            StoredFailure.of(
                FailureClass.CONFIG_OR_BUG, "The store refused the report. " + e.getMessage());
        return attempts.fail(claim.lease(), fault, run.records().progressOfFailure());
      }
      if (ended.obstacle().isEmpty()) {
        return ended;
      }
      try {
        Optional<StoredRun> unused = publisher.finish(ended.obstacle().get());
      } catch (StoreUnavailable e) {
        throw e;
      } catch (PipelineException e) {
        FailureClass kind =
            e.exitCode() == ExitCode.RETRYABLE ? FailureClass.TRANSIENT : FailureClass.CONFLICT;
        StoredFailure fault =
            StoredFailure.of(kind, "An earlier publication is in the way. " + e.getMessage());
        return attempts.fail(claim.lease(), fault, run.records().progressOfFailure());
      }
    }
  }

  private Supplier<AttemptStore.EndReply> failureReport(StoredFailure fault) {
    return () -> {
      AttemptProgress progress = run.records().progressOfFailure();
      try {
        return attempts.fail(claim.lease(), fault, progress);
      } catch (PipelineException e) {
        // The job may have filled the store's disk, so free its output and try once more.
        run.outputs().discard();
        return attempts.fail(claim.lease(), fault, progress);
      }
    };
  }

  private void reportAndFinish(Supplier<AttemptStore.EndReply> report, Optional<Throwable> cause) {
    try {
      AttemptStore.EndReply ended;
      try {
        ended = StoreRetry.repeat(REPORT_RETRY_LIMIT, report);
      } catch (StoreUnavailable e) {
        // The report may have been committed, so nothing is discarded and no failure is recorded.
        throw new PipelineException(
            ExitCode.RETRYABLE,
            "%s\nIt is not known whether attempt %s of run %s was recorded. Launch it again to find out."
                .formatted(e.getMessage(), claim.lease().attempt(), claim.lease().runId()));
      }
      // While a table takes the rows in, heartbeats keep the attempt's place in its pool.
      if (claim.spec().limits().pool().isEmpty()
          || ended.run().publication() != Publication.PUBLISHING) {
        heartbeat.close();
      }
      LaunchOutcome outcome =
          new LaunchOutcome(
              ended.run(), claim.lease().attempt(), ended.accepted(), cause, Optional.empty());
      meters.attempted(outcome, Duration.ofNanos(System.nanoTime() - startedAt));
      if (!ended.accepted() || ended.run().status() != RunStatus.SUCCEEDED) {
        run.outputs().discard();
      }
      run.records().close(ended.run());
      result.complete(finish.apply(outcome));
    } catch (RuntimeException | Error e) {
      if (ShutdownHook.isShuttingDown()) {
        LOG.error("{}", e.getMessage());
      }
      result.completeExceptionally(e);
    } finally {
      heartbeat.close();
    }
  }

  private RunResult awaitResult() {
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void runWatchdog(Consumer<ExitCode> stuck) {
    Duration timeout = claim.spec().limits().timeout().orElse(NO_TIMEOUT);
    try {
      if (!stop.awaitRequestOrClose(timeout.minusNanos(System.nanoTime() - startedAt))) {
        stop.request(StopSignal.StopCause.TIMEOUT);
      }
      if (!stop.awaitClose(GRACE) && stop.close()) {
        StopSignal.StopCause cause = stop.cause().orElseThrow();
        LOG.warn(
            "Giving the job up: {}, and it did not end within {}.",
            cause.clause(),
            SafeText.duration(GRACE));
        reportAndFinish(failureReport(failures.of(cause)), Optional.empty());
        stuck.accept(
            result.isCompletedExceptionally() ? ExitCode.RETRYABLE : result.join().exitCode());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void stopForLackOfThreads() {
    LOG.error("Stopping the job: the system has no thread left to renew its lease with.");
    stop.request(StopSignal.StopCause.LOST);
  }

  private void onShutdown(Thread jobThread) {
    if (!ShutdownHook.isExiting(jobThread.getStackTrace())) {
      stop.request(StopSignal.StopCause.SHUTDOWN);
    } else if (stop.close()) {
      reportAndFinish(
          failureReport(stop.cause().map(failures::of).orElse(AttemptFailures.EXITED)),
          Optional.empty());
    }
  }
}
