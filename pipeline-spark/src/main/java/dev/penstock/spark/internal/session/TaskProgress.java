package dev.penstock.spark.internal.session;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** Adds the metrics of an attempt's tasks to its progress. Spark calls it from one thread. */
final class TaskProgress extends SparkListener {
  private final Run run;
  private final String tag;
  private final Set<Integer> stages = new HashSet<>();
  private final Map<String, Long> totals = new HashMap<>();

  TaskProgress(Run run, String tag) {
    this.run = run;
    this.tag = tag;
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
