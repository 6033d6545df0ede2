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
 * One attempt, from its claim to its final report. The job's thread makes that report, unless it is
 * stuck or exiting; then the watchdog or the shutdown hook does.
 */
public final class AttemptRunner {
  /** How long a stopped job has to end. */
  public static final Duration GRACE = Duration.ofSeconds(20);

  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final Duration REPORT_PATIENCE = Duration.ofSeconds(60);
  private static final Duration NO_TIMEOUT = Duration.ofDays(36_500);

  private final ClaimedAttempt claim;
  private final AttemptStore workers;
  private final OutputPublisher publisher;
  private final RuntimeMeters meters;
  private final AttemptFailures faults;
  private final StopSignal stop = new StopSignal();
  private final LeaseHeartbeat heartbeat;
  private final DefaultRun run;
  private final CompletableFuture<RunResult> result = new CompletableFuture<>();
  private final long startedAt = System.nanoTime();

  public AttemptRunner(ClaimedAttempt claim, RuntimeStore store, WorkerPlugins ports, RuntimeMeters meters) {
    this.claim = claim;
    this.meters = meters;
    workers = store.workers();
    publisher = new OutputPublisher(store.upkeep(), ports);
    faults = new AttemptFailures(claim);
    heartbeat = new LeaseHeartbeat(claim, workers, stop, meters);
    run = new DefaultRun(claim, store, ports, heartbeat, stop, meters);
  }

  public RunResult run(Job job, Function<LaunchOutcome, RunResult> finish, Consumer<ExitCode> stuck) {
    Thread jobThread = Thread.currentThread();
    try (LogContext ids = new LogContext(claim.context());
        LeaseHeartbeat beating = heartbeat;
        ShutdownHook hook = new ShutdownHook(() -> onShutdown(jobThread, finish));
        DaemonThreads.DeferredStart escorts =
            DaemonThreads.startSoon(
                this::stopUnwatched,
                heartbeat.thread(),
                DaemonThreads.make("watchdog", () -> watch(finish, stuck)))) {
      var unused = result.whenComplete((ended, failure) -> hook.close());

      return work(job, finish);
    }
  }

  private RunResult work(Job job, Function<LaunchOutcome, RunResult> finish) {
    GateSubmission submission = null;
    Throwable thrown = null;
    try {
      submission = run.produce(job);
    } catch (Throwable e) {
      thrown = e;
      // Another hook, such as Spark's, may have broken the job before ours could stop it.
      if (ShutdownHook.isShuttingDown()) {
        stop.request(StopSignal.StopCause.SHUTDOWN);
      }
    }
    boolean mine = stop.close();
    boolean interrupted = Thread.interrupted() || thrown instanceof InterruptedException;
    try {
      if (mine) {
        conclude(report(submission, thrown), Optional.ofNullable(thrown), finish);
      }
      RunResult ended = awaitResult();
      if (thrown instanceof VirtualMachineError fatal) {
        throw fatal;
      }
      return ended;
    } finally {
      // An interrupt of ours has done its work. One of the host's is the host's to see.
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
    return failure(cause.map(faults::of).orElseGet(() -> faults.of(requireNonNull(thrown))));
  }

  private AttemptStore.EndReply decide(GateSubmission submission) {
    while (true) {
      AttemptStore.EndReply ended;
      try {
        ended = workers.decide(claim.lease(), submission);
      } catch (PipelineException e) {
        if (e.exitCode() != ExitCode.INVALID) {
          throw e;
        }
        // The same report would be refused again, so the run must not be left to its lease.
        StoredFailure fault =
            StoredFailure.of(FailureClass.CONFIG_OR_BUG, "The store refused the report. " + e.getMessage());
        return workers.fail(claim.lease(), fault, run.records().tallyOfFailure());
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
        StoredFailure fault = StoredFailure.of(kind, "An earlier publication is in the way. " + e.getMessage());
        return workers.fail(claim.lease(), fault, run.records().tallyOfFailure());
      }
    }
  }

  private Supplier<AttemptStore.EndReply> failure(StoredFailure fault) {
    return () -> {
      AttemptProgress tally = run.records().tallyOfFailure();
      try {
        return workers.fail(claim.lease(), fault, tally);
      } catch (PipelineException e) {
        // The store may share a disk that the job has filled.
        run.outputs().discard();
        return workers.fail(claim.lease(), fault, tally);
      }
    };
  }

  private void conclude(
      Supplier<AttemptStore.EndReply> report,
      Optional<Throwable> cause,
      Function<LaunchOutcome, RunResult> finish) {
    try {
      AttemptStore.EndReply ended;
      try (LeaseHeartbeat beating = heartbeat) {
        ended = StoreRetry.repeat(REPORT_PATIENCE, report);
      } catch (StoreUnavailable e) {
        // The report may have been committed, so nothing is discarded and no failure is recorded.
        throw new PipelineException(
            ExitCode.RETRYABLE,
            "%s\nIt is not known whether attempt %s of run %s was recorded. Launch it again to find out."
                .formatted(e.getMessage(), claim.lease().attempt(), claim.lease().runId()));
      }
      LaunchOutcome ending =
          new LaunchOutcome(
              ended.run(), claim.lease().attempt(), ended.accepted(), cause, Optional.empty());
      meters.attempted(ending, Duration.ofNanos(System.nanoTime() - startedAt));
      if (!ended.accepted() || ended.run().status() != RunStatus.SUCCEEDED) {
        run.outputs().discard();
      }
      run.records().close(ended.run());
      result.complete(finish.apply(ending));
    } catch (RuntimeException | Error e) {
      if (ShutdownHook.isShuttingDown()) {
        LOG.error("{}", e.getMessage());
      }
      result.completeExceptionally(e);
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

  private void watch(Function<LaunchOutcome, RunResult> finish, Consumer<ExitCode> stuck) {
    try {
      if (!stop.awaitRequestOrClose(
          claim
              .spec()
              .limits()
              .timeout()
              .orElse(NO_TIMEOUT)
              .minusNanos(System.nanoTime() - startedAt))) {
        stop.request(StopSignal.StopCause.TIMEOUT);
      }
      if (!stop.awaitClose(GRACE) && stop.close()) {
        StopSignal.StopCause cause = stop.cause().orElseThrow();
        LOG.warn(
            "Giving the job up: {}, and it did not end within {}.",
            cause.clause(),
            SafeText.duration(GRACE));
        conclude(failure(faults.of(cause)), Optional.empty(), finish);
        stuck.accept(
            result.isCompletedExceptionally() ? ExitCode.RETRYABLE : result.join().exitCode());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void stopUnwatched() {
    LOG.error("Stopping the job: the system has no thread left to renew its lease with.");
    stop.request(StopSignal.StopCause.LOST);
  }

  private void onShutdown(Thread jobThread, Function<LaunchOutcome, RunResult> finish) {
    if (!ShutdownHook.isExiting(jobThread)) {
      stop.request(StopSignal.StopCause.SHUTDOWN);
    } else if (stop.close()) {
      conclude(
          failure(stop.cause().map(faults::of).orElse(AttemptFailures.EXITED)), Optional.empty(), finish);
    }
  }
}
