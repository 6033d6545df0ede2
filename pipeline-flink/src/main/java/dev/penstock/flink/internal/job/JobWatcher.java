package dev.penstock.flink.internal.job;

import static java.util.Objects.requireNonNull;

import dev.penstock.flink.internal.gate.GateOperator;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.flink.internal.plan.StreamEnded;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.launch.JobProcess;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.view.LaunchReport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.core.execution.DetachedJobExecutionResult;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.JobListener;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stays with a submitted job for as long as its launcher does. It has Flink take the savepoints
 * that operators ask for, which a gate cannot, and reports how the job ended.
 */
public final class JobWatcher implements JobListener {
  private static final Logger LOG = LoggerFactory.getLogger("dev.penstock.flink.FlinkStream");
  private static final Duration PAUSE = Duration.ofMillis(500);

  private final JobPlan plan;
  private final String savepoints;
  private final boolean json;
  private Optional<String> lastOrder = Optional.empty();

  JobWatcher(JobPlan plan, String savepoints, boolean json) {
    this.plan = plan;
    this.savepoints = savepoints;
    this.json = json;
  }

  /**
   * Makes a call of the job's. Under {@code pipeline run}, a refusal ends the JVM with its exit
   * status.
   */
  public static <T> T reporting(Supplier<T> call) {
    try {
      return call.get();
    } catch (PipelineException e) {
      exitIfLaunched(LaunchReport.of(e));
      throw e;
    }
  }

  @Override
  public void onJobSubmitted(@Nullable JobClient job, @Nullable Throwable failure) {
    if (job != null) {
      DaemonThreads.start("flink-orders", () -> watch(job));
    }
  }

  @Override
  public void onJobExecuted(@Nullable JobExecutionResult result, @Nullable Throwable failure) {
    LaunchReport report = result == null ? reportOf(requireNonNull(failure)) : reportOf(result);
    exitIfLaunched(report);
    JobProcess.printReport(report, json);
  }

  private static void exitIfLaunched(LaunchReport report) {
    if (System.getenv(LaunchReport.FILE_VARIABLE) != null && !ShutdownHook.isShuttingDown()) {
      JobProcess.printReport(report, false);
      System.exit(report.exitCode().value());
    }
  }

  private LaunchReport reportOf(JobExecutionResult result) {
    List<String> left =
        result instanceof DetachedJobExecutionResult
            ? null
            : result.getAccumulatorResult(GateOperator.REPORT);
    return left == null
        ? new LaunchReport(
            ExitCode.OK,
            false,
            "%s was submitted as the Flink job %s. See how it does: pipeline streams show %1$s"
                .formatted(plan.pipelineId(), result.getJobID()),
            JsonCodec.pretty(
                Map.of(
                    "pipelineId", plan.pipelineId(), "flinkJobId", result.getJobID().toString())))
        : JsonCodec.read(left.get(0), LaunchReport.class);
  }

  /** Another exception's message may quote a cell, so only its class is named. */
  private LaunchReport reportOf(Throwable failure) {
    List<Throwable> causes = CauseChain.of(failure);
    return ExceptionUtils.findThrowableSerializedAware(
            failure, StreamEnded.class, StreamEnded.class.getClassLoader())
        .map(StreamEnded::report)
        .orElseGet(
            () ->
                CauseChain.include(failure, JobCancellationException.class)
                    ? LaunchReport.refusal(
                        ExitCode.RETRYABLE,
                        "The Flink job of %s was cancelled. Its next launch goes on from its last checkpoint."
                            .formatted(plan.pipelineId()))
                    : LaunchReport.refusal(
                        ExitCode.FAILED,
                        "Cannot go on with %s: Flink has given its job up after a %s. Flink's log says more."
                            .formatted(
                                plan.pipelineId(),
                                causes.get(causes.size() - 1).getClass().getName())));
  }

  private void watch(JobClient job) {
    try (RuntimeStore store = plan.settings().openStore()) {
      CompletableFuture<?> end = job.getJobExecutionResult();
      while (StoreRetry.sleep(PAUSE) && !end.isDone()) {
        try {
          obey(store.streams().peek(plan.pipelineId()), job);
        } catch (StoreUnavailable e) {
          // The gate warns of the outage.
        } catch (CompletionException e) {
          if (!end.isDone()) {
            LOG.warn(
                "Flink has not taken the savepoint of {}. Its log says why.", plan.pipelineId());
          }
        }
      }
    } catch (RuntimeException e) {
      LOG.warn(
          "{} will take no savepoints on request: {}.", plan.pipelineId(), e.getClass().getName());
    }
  }

  private void obey(StreamStore.StreamSnapshot stream, JobClient job) {
    // After a JobManager's failover in application mode, this process has planned anew, and Flink
    // has
    // recovered the earlier job. So that is known by Flink's id.
    boolean ours =
        stream.state().job().equals(Optional.of(plan.job()))
            || stream
                .state()
                .latest()
                .flatMap(FlinkCheckpoint::of)
                .filter(
                    it ->
                        stream.state().job().equals(Optional.of(it.job()))
                            && it.folder().endsWith("/" + job.getJobID()))
                .isPresent();
    if (!ours || stream.holder().filter(StreamStore.StreamHolder::settled).isEmpty()) {
      return;
    }
    String runId = stream.runId().orElseThrow();
    StreamOrders orders = stream.state().orders();
    Optional<String> asked =
        orders
            .savepoint()
            .filter(it -> it.runId().equals(runId))
            .map(StreamOrders.SavepointOrder::id);
    if (orders.stopOf(runId).isPresent()) {
      var unused = job.stopWithSavepoint(false, savepoints, SavepointFormatType.CANONICAL).join();
    } else if (asked.isPresent() && !asked.equals(lastOrder)) {
      var unused = job.triggerSavepoint(savepoints, SavepointFormatType.CANONICAL).join();
      lastOrder = asked;
    }
  }
}
