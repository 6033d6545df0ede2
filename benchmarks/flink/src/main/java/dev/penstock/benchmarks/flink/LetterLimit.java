package dev.penstock.benchmarks.flink;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.co.CoFlatMapFunction;
import org.apache.flink.util.Collector;

/**
 * The peer's window counts. It passes letters on, and fails a checkpoint if they are more than 5%
 * of the records of the last five minutes.
 */
@SuppressWarnings("NullAway.Init")
public final class LetterLimit
    implements CoFlatMapFunction<BareJob.Letter, Long, BareJob.Letter>, CheckpointedFunction {
  private static final long serialVersionUID = 1;
  private static final long WINDOW_MILLIS = Duration.ofMinutes(5).toMillis();

  private transient ListState<StepCounts> window;
  private transient long read;
  private transient long letters;

  /** What came between two checkpoints. */
  public record StepCounts(long time, long read, long letters) {}

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    window =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("window", StepCounts.class));
  }

  @Override
  public void flatMap1(BareJob.Letter letter, Collector<BareJob.Letter> out) {
    letters++;
    out.collect(letter);
  }

  @Override
  public void flatMap2(Long records, Collector<BareJob.Letter> out) {
    read += records;
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    long now = context.getCheckpointTimestamp();
    List<StepCounts> steps = new ArrayList<>();
    window.get().forEach(steps::add);
    steps.removeIf(step -> step.time() <= now - WINDOW_MILLIS);
    steps.add(new StepCounts(now, read, letters));
    read = 0;
    letters = 0;
    if (20 * steps.stream().mapToLong(StepCounts::letters).sum()
        > steps.stream().mapToLong(StepCounts::read).sum()) {
      throw new IllegalStateException("Too many of the window's records are dead letters.");
    }
    window.update(steps);
  }
}
