package dev.penstock.flink.internal.screen;

import dev.penstock.flink.internal.plan.GateMessage;
import dev.penstock.flink.internal.plan.JobBoard;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.flink.internal.plan.StreamEnded;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.letter.RetryReader;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A tap or a screen. Before each barrier it reads the gate's notice and reports to the gate. Its
 * first subtask also takes the replayed letters of its asset from the retry topic.
 */
abstract class ReportingOperator<I, O> extends AbstractStreamOperator<O>
    implements OneInputStreamOperator<I, O> {
  private static final long serialVersionUID = 1;
  private static final int MAX_REPLAYED = 20_000;
  private static final long NONE = Long.MIN_VALUE;

  final JobPlan plan;
  final String asset;

  @SuppressWarnings("NullAway.Init")
  private transient ListState<long[]> state;

  private long restored;
  private boolean finished;
  private transient JobBoard.@Nullable GateNotice fetched;
  private long firstBarrier = Long.MAX_VALUE;
  private long replayed = NONE;

  /** The last watermark that a tap has sent, or that has reached a screen. */
  long watermark = NONE;

  /** The number of the step that is being gathered, as far as it is known here. */
  long step;

  ReportingOperator(JobPlan plan, String asset) {
    this.plan = plan;
    this.asset = asset;
  }

  /** Handles a letter of this asset that has come back. */
  abstract void replay(DeadLetterRecord letter) throws Exception;

  /** Sends on what is waiting, and returns what has happened since the last report. */
  abstract GateMessage report(Optional<Long> replayedTo) throws Exception;

  /** Learns that the input is complete before this time. */
  void advance(long time) {}

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    restored = context.getRestoredCheckpointId().orElse(0);
    state =
        context
            .getOperatorStateStore()
            .getUnionListState(
                new ListStateDescriptor<>(
                    "penstock-progress", PrimitiveArrayTypeInfo.LONG_PRIMITIVE_ARRAY_TYPE_INFO));
    for (long[] progress : state.get()) {
      watermark = progress[0];
      replayed = progress[1];
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    state.update(isFirst() ? List.of(new long[] {watermark, replayed}) : List.of());
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
    Optional<JobBoard.GateNotice> notice = fetched == null ? fetchNotice() : Optional.of(fetched);
    fetched = null;
    firstBarrier = Math.min(firstBarrier, checkpointId);
    if (notice.isPresent() && !finished) {
      step = notice.get().step();
      if (isFirst()) {
        replayUpTo(notice.get());
      }
      notice.get().watermark().ifPresent(this::advance);
    }
    sendReport();
  }

  /** The gate has posted its notice by now, and the next barrier need not wait for it. */
  @Override
  public void notifyCheckpointComplete(long checkpointId) throws IOException {
    fetched = fetchNotice().orElse(null);
  }

  /** A notice from before a restart may be about input that has yet to be read again. */
  private Optional<JobBoard.GateNotice> fetchNotice() throws IOException {
    return JobBoard.of(getRuntimeContext())
        .notice()
        .filter(it -> it.checkpoint() == restored || it.checkpoint() >= firstBarrier);
  }

  @Override
  public void finish() throws Exception {
    finished = true;
    sendReport();
  }

  /** The exception that ends the job for a fault of its own, which the gate then records. */
  RuntimeException refusing(PipelineException fault) {
    RuntimeException end = StreamEnded.of(fault);
    try {
      JobBoard.of(getRuntimeContext()).postRefusal(String.valueOf(fault.getMessage()));
    } catch (IOException e) {
      end.addSuppressed(e);
    }
    return end;
  }

  void setAside(DeadLetterRecord letter) {
    DeadLetterRecord fitting = letter.fitting(plan.limits(plan.own().deadLetters()));
    if (fitting.omitted() && !letter.omitted() && letter.origin().topic().isEmpty()) {
      throw refusing(
          new PipelineException(
              ExitCode.FAILED,
              "Cannot set a row of %s aside: its letter takes %s, which is more than the topic %s has room for. Raise max.message.bytes of that topic and of %s."
                  .formatted(
                      asset,
                      SafeText.count(letter.bytes(), "byte"),
                      plan.own().deadLetters(),
                      plan.own().retry())));
    }
    send(new GateMessage.SetAside(fitting));
  }

  private void sendReport() throws Exception {
    send(report(isFirst() ? Optional.of(replayed) : Optional.empty()));
  }

  private void send(GateMessage message) {
    output.collect(GateMessage.TAG, new StreamRecord<>(message.pack()));
  }

  private boolean isFirst() {
    return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0;
  }

  private void replayUpTo(JobBoard.GateNotice notice) throws Exception {
    replayed = Math.max(replayed, notice.replayFrom());
    if (replayed >= notice.replayTo()) {
      return;
    }
    long end = Math.min(notice.replayTo(), replayed + MAX_REPLAYED);
    boolean takesStrays = plan.assets().get(0).equals(asset);
    try (KafkaCluster cluster = new KafkaCluster(plan.connection());
        RetryReader letters = new RetryReader(cluster, plan.own())) {
      letters.read(
          replayed,
          end,
          name -> name.equals(asset) || (takesStrays && !plan.assets().contains(name)),
          letter -> {
            try {
              replay(letter);
            } catch (Exception e) {
              ExceptionUtils.rethrow(e);
            }
          });
    }
    replayed = end;
  }
}
