package dev.penstock.flink.internal.sink;

import dev.penstock.flink.internal.plan.ChainedType;
import dev.penstock.flink.internal.plan.JobBoard;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.mailbox.TaskMailbox;

/**
 * Tells the gate when the committer that it is chained to has committed a checkpoint. Both hear of
 * the checkpoint in one call on one thread, so a task that is queued in that call runs after the
 * commit, and never if the commit fails.
 */
final class CommitReceipt extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<Object, Void> {
  private static final long serialVersionUID = 1;

  private final String sink;

  private CommitReceipt(String sink) {
    this.sink = sink;
  }

  static void addTo(DataStream<Object> committed, String sink) {
    var unused =
        committed.transform("Receipt", Types.VOID, new CommitReceipt(sink)).uid("penstock-receipt");
  }

  /** The committer starts next, and commits what its restored state has. */
  @Override
  public void initializeState(StateInitializationContext context) {
    if (getOperatorConfig().isChainStart()) {
      throw ChainedType.unchained();
    }
    context.getRestoredCheckpointId().ifPresent(this::notifyCheckpointComplete);
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    getContainingTask()
        .getMailboxExecutorFactory()
        .createExecutor(TaskMailbox.MIN_PRIORITY)
        .execute(
            () ->
                JobBoard.of(getRuntimeContext())
                    .postCommit(sink, getRuntimeContext().getTaskInfo(), checkpointId),
            "receipt");
  }

  @Override
  public void processElement(StreamRecord<Object> committed) {}
}
