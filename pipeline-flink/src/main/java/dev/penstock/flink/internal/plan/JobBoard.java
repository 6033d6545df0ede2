package dev.penstock.flink.internal.plan;

import dev.penstock.runtime.internal.json.JsonCodec;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.runtime.taskexecutor.GlobalAggregateManager;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;

/**
 * Carries what has to flow against the stream, through the JobManager's memory: the gate's notice
 * to taps and screens, and the sinks' receipts to the gate. Each call is one request, with types of
 * the JDK alone. What is posted outlasts a restart of the job, and stays true.
 */
public record JobBoard(GlobalAggregateManager aggregates) {
  /**
   * What the gate has worked out at one checkpoint.
   *
   * @param checkpoint 0 for a job that has no state
   * @param watermark holds once the input of that checkpoint is read
   * @param restored the watermark of the state that the job was restored from
   * @param step the number of the next step
   * @param replayFrom how far all readers of the retry topic have come
   * @param replayTo where that topic ends
   */
  public record GateNotice(
      long checkpoint,
      Optional<Long> watermark,
      Optional<Long> restored,
      long step,
      long replayFrom,
      long replayTo) {}

  public static JobBoard of(StreamingRuntimeContext context) {
    return new JobBoard(context.getGlobalAggregateManager());
  }

  public void post(GateNotice notice) throws IOException {
    var unused =
        aggregates.updateGlobalAggregate(
            "penstock-notice", JsonCodec.write(notice), new LatestText());
  }

  public Optional<GateNotice> notice() throws IOException {
    String json = aggregates.updateGlobalAggregate("penstock-notice", "", new LatestText());
    return json.isEmpty() ? Optional.empty() : Optional.of(JsonCodec.read(json, GateNotice.class));
  }

  /** Says why an operator is about to end the job for good. */
  public void postRefusal(String why) throws IOException {
    var unused = aggregates.updateGlobalAggregate("penstock-refusal", why, new LatestText());
  }

  public Optional<String> refusal() throws IOException {
    return Optional.of(aggregates.updateGlobalAggregate("penstock-refusal", "", new LatestText()))
        .filter(why -> !why.isEmpty());
  }

  /** Says that one subtask of a sink has committed all checkpoints up to this one. */
  public void postCommit(String sink, TaskInfo subtask, long checkpoint) throws IOException {
    Object[] receipt = {
      sink, subtask.getIndexOfThisSubtask(), subtask.getNumberOfParallelSubtasks(), checkpoint
    };
    var unused =
        aggregates.updateGlobalAggregate("penstock-commits", receipt, new SlowestSubtasks());
  }

  /** The last checkpoint that all of these sinks have committed, or 0. */
  public long committedBy(List<String> sinks) throws IOException {
    Map<String, Long> bySink =
        aggregates.updateGlobalAggregate("penstock-commits", new Object[0], new SlowestSubtasks());
    return sinks.stream().mapToLong(sink -> bySink.getOrDefault(sink, 0L)).min().orElseThrow();
  }

  /** Empty text only reads. */
  private static final class LatestText implements AggregateFunction<String, String, String> {
    private static final long serialVersionUID = 1;

    @Override
    public String createAccumulator() {
      return "";
    }

    @Override
    public String add(String text, String known) {
      return merge(known, text);
    }

    @Override
    public String getResult(String known) {
      return known;
    }

    @Override
    public String merge(String known, String text) {
      return text.isEmpty() ? known : text;
    }
  }

  /** An empty receipt only reads. A sink starts anew when its parallelism changes. */
  private static final class SlowestSubtasks
      implements AggregateFunction<Object[], Map<String, long[]>, Map<String, Long>> {
    private static final long serialVersionUID = 1;

    @Override
    public Map<String, long[]> createAccumulator() {
      return new HashMap<>();
    }

    @Override
    public Map<String, long[]> add(Object[] receipt, Map<String, long[]> known) {
      if (receipt.length > 0) {
        int subtask = (Integer) receipt[1];
        int subtasks = (Integer) receipt[2];
        long[] all =
            known.merge(
                (String) receipt[0],
                new long[subtasks],
                (old, blank) -> old.length == subtasks ? old : blank);
        all[subtask] = Math.max(all[subtask], (Long) receipt[3]);
      }
      return known;
    }

    @Override
    public Map<String, Long> getResult(Map<String, long[]> known) {
      Map<String, Long> slowest = new HashMap<>();
      known.forEach((sink, all) -> slowest.put(sink, Arrays.stream(all).min().orElseThrow()));
      return slowest;
    }

    @Override
    public Map<String, long[]> merge(Map<String, long[]> some, Map<String, long[]> others) {
      throw new UnsupportedOperationException("The JobManager has one accumulator.");
    }
  }
}
