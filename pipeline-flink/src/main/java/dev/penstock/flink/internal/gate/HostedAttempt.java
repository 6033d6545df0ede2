package dev.penstock.flink.internal.gate;

import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.flink.internal.plan.StreamEnded;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.launch.JobProcess;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.store.RunRecord;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.util.FlinkRuntimeException;

/**
 * The attempt that a gate holds. A thread of its own launches it as any job is launched, lends the
 * run to the gate, and reports once the gate is done with it. Each restart of the Flink job is a
 * new attempt.
 */
final class HostedAttempt implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final String RESTARTED =
      "Flink has cancelled or restarted the job. Its log says why.";

  private final RuntimeStore store;
  private final CompletableFuture<RunServices> started = new CompletableFuture<>();
  private final CompletableFuture<Optional<RuntimeException>> outcome = new CompletableFuture<>();
  private final CompletableFuture<LaunchReport> report = new CompletableFuture<>();
  private final Thread thread;

  private HostedAttempt(JobPlan plan, RuntimeStore store) {
    this.store = store;
    thread = DaemonThreads.start("flink-attempt", () -> launch(plan));
  }

  /**
   * Claims the stream, or ends the job if it may not have it.
   *
   * @param restarted whether this job has run before
   */
  static HostedAttempt claim(JobPlan plan, boolean restarted)
      throws InterruptedException, ExecutionException {
    while (true) {
      HostedAttempt attempt = launchAfterOwn(plan);
      try {
        var unused = CompletableFuture.anyOf(attempt.started, attempt.report).get();
        if (attempt.started.isDone()) {
          return attempt;
        }
        LaunchReport refusal = attempt.report.get();
        // An attempt that died before it had restored anything may have been this job's own.
        boolean mayBeOwn =
            restarted
                && refusal.exitCode() == ExitCode.BUSY
                && attempt
                    .store
                    .streams()
                    .peek(plan.pipelineId())
                    .holder()
                    .filter(StreamStore.StreamHolder::settled)
                    .isEmpty();
        if (!mayBeOwn && !(plan.facts().waits() && refusal.exitCode() == ExitCode.WAITING)) {
          throw refusal.exitCode() == ExitCode.RETRYABLE
              ? new FlinkRuntimeException(refusal.text())
              : StreamEnded.of(refusal);
        }
      } catch (InterruptedException | ExecutionException | RuntimeException e) {
        attempt.close();
        throw e;
      }
      attempt.close();
      Thread.sleep(1_000);
    }
  }

  RunServices run() {
    return started.join();
  }

  StreamStore streams() {
    return store.streams();
  }

  /** Ends the attempt, unless it has ended, and returns how it went. */
  LaunchReport end(Optional<RuntimeException> failure) {
    outcome.complete(failure);
    return report.join();
  }

  /** Has the attempt end, and does not wait for that. */
  void fail(JobFailure failure) {
    outcome.complete(Optional.of(failure));
  }

  /** Whether it has ended by itself, as after a cancel or a takeover. */
  boolean hasEnded() {
    return report.isDone();
  }

  @Override
  public void close() {
    fail(new JobFailure(FailureClass.TRANSIENT, RESTARTED));
    if (!started.isDone()) {
      thread.interrupt();
    }
    boolean interrupted = Thread.interrupted();
    DaemonThreads.join(List.of(thread), PATIENCE);
    store.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** A TaskManager that was killed still holds the lease, which its successor need not wait out. */
  private static HostedAttempt launchAfterOwn(JobPlan plan) {
    RuntimeStore store = plan.openStore();
    try {
      StreamStore.StreamSnapshot stream = store.streams().peek(plan.pipelineId());
      if (!stream.storeId().equals(plan.facts().storeId())) {
        throw StreamEnded.of(
            PipelineException.invalid(
                "Cannot run %s: its TaskManager reaches another store than the process that submitted it. Set PIPELINE_STORE to a PostgreSQL store or a server that both reach."
                    .formatted(plan.pipelineId())));
      }
      if (stream.state().job().equals(Optional.of(plan.job()))) {
        stream
            .holder()
            .filter(StreamStore.StreamHolder::settled)
            .ifPresent(
                own ->
                    store
                        .workers()
                        .fail(
                            own.lease(),
                            StoredFailure.of(FailureClass.TRANSIENT, RESTARTED),
                            AttemptProgress.NONE));
      }
      Optional<RunRecord> stopped =
          stream
              .state()
              .orders()
              .stop()
              .map(StreamOrders.StopOrder::runId)
              .filter(id -> !plan.facts().start().stopped().equals(Optional.of(id)))
              // An order that an upgrade has overtaken does not concern the job that now has the
              // stream.
              .filter(
                  id ->
                      stream.runId().equals(Optional.of(id))
                          || !stream.state().job().equals(Optional.of(plan.job())))
              .flatMap(store.runs()::find)
              .filter(run -> run.status().isFinal());
      if (stopped.isPresent()) {
        throw StreamEnded.of(
            new LaunchReport(
                ExitCode.OK,
                false,
                plan.pipelineId() + " was stopped while Flink started it.",
                stopped.get().toJson()));
      }
      return new HostedAttempt(plan, store);
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  private void launch(JobPlan plan) {
    DefaultPipelineRuntime.JvmOwner owner =
        new DefaultPipelineRuntime.JvmOwner() {
          @Override
          public void ended(RunResult result) {
            if (ShutdownHook.isShuttingDown()) {
              // If the launcher is in this JVM, it will not get to report.
              JobProcess.printReport(LaunchReport.of(result), false);
            }
          }
        };
    try {
      report.complete(
          LaunchReport.of(
              DefaultPipelineRuntime.forProcess(store, plan.settings())
                  .execute(plan.request(), this::lend, owner)));
    } catch (PipelineException e) {
      report.complete(LaunchReport.of(e));
    } catch (RuntimeException | Error e) {
      report.completeExceptionally(e);
    }
  }

  private void lend(Run run) throws InterruptedException, ExecutionException {
    started.complete(RunServices.of(run));
    Optional<RuntimeException> failure = outcome.get();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }
}
