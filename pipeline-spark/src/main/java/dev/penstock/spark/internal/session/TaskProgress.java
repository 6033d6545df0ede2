package dev.penstock.spark.internal.session;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/**
 * Adds the metrics of an attempt's tasks to its progress and its CPU time. Spark calls it from one
 * thread.
 */
final class TaskProgress extends SparkListener {
  /** The id of the executor that runs inside the driver, whose CPU time is the JVM's own. */
  private static final String LOCAL_EXECUTOR = "driver";

  private final RunServices run;
  private final String tag;
  private final Set<Integer> stages = new HashSet<>();
  private final Map<String, Long> totals = new HashMap<>();

  private volatile boolean checking;

  TaskProgress(RunServices run, String tag) {
    this.run = run;
    this.tag = tag;
  }

  /** Further tasks are the gate's. They use CPU time, but are no progress of the job. */
  void beginChecks() {
    checking = true;
  }

  @Override
  public void onStageSubmitted(SparkListenerStageSubmitted event) {
    if (event.properties() != null
        && event.properties().getProperty("spark.job.tags", "").contains(tag)) {
      stages.add(event.stageInfo().stageId());
    }
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted event) {
    stages.remove(event.stageInfo().stageId());
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    if (!stages.contains(event.stageId())) {
      return;
    }
    TaskMetrics metrics = event.taskMetrics();
    if (metrics != null && !event.taskInfo().executorId().equals(LOCAL_EXECUTOR)) {
      run.addRemoteCpu(
          Duration.ofNanos(metrics.executorCpuTime() + metrics.executorDeserializeCpuTime()));
    }
    if (checking) {
      return;
    }
    if (!event.taskInfo().successful() || metrics == null) {
      add("spark.tasks.failed", 1);
      return;
    }
    add("spark.tasks", 1);
    add("spark.input.records", metrics.inputMetrics().recordsRead());
    add("spark.input.bytes", metrics.inputMetrics().bytesRead());
    add("spark.output.records", metrics.outputMetrics().recordsWritten());
    add("spark.output.bytes", metrics.outputMetrics().bytesWritten());
    add("spark.shuffle.bytes", metrics.shuffleWriteMetrics().bytesWritten());
    add("spark.spill.bytes", metrics.diskBytesSpilled());
  }

  private void add(String name, long amount) {
    try {
      if (amount > 0) {
        run.progress(name, totals.merge(name, amount, Long::sum));
      }
    } catch (PipelineException e) {
      // The run has as many progress counters as it may, so this one is dropped.
    }
  }
}
