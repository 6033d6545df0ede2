package dev.penstock.flink;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * An operator that passes rows on, and holds its task up once, around the first checkpoint that has
 * a chosen order.
 */
final class Tripwire extends AbstractStreamOperator<FlinkTestBase.Order>
    implements OneInputStreamOperator<FlinkTestBase.Order, FlinkTestBase.Order> {
  /** Chained before the sink, it is told of a complete checkpoint after the committer. */
  enum Moment {
    FAIL_ON_ROW,
    IN_SNAPSHOT,
    BEFORE_COMMIT,
    AFTER_COMMIT
  }

  private static final long serialVersionUID = 1;
  private static final Map<String, CompletableFuture<Void>> SIGNALS = new ConcurrentHashMap<>();

  private final String id = UUID.randomUUID().toString();
  private final Moment moment;
  private final long order;
  private boolean seen;
  private long checkpoint = -1;

  Tripwire(Moment moment, long order) {
    this.moment = moment;
    this.order = order;
  }

  FlinkTestBase.JobBody copying() {
    return (env, stream) ->
        stream.write("orders", on(stream.read("raw", FlinkTestBase.Order.class)));
  }

  DataStream<FlinkTestBase.Order> on(DataStream<FlinkTestBase.Order> rows) {
    return rows.transform("Tripwire", rows.getType(), this);
  }

  void awaitTripped() {
    signal("tripped").orTimeout(60, TimeUnit.SECONDS).join();
  }

  void release() {
    signal("released").complete(null);
  }

  @Override
  public void processElement(StreamRecord<FlinkTestBase.Order> row) {
    seen |= row.getValue().id() == order;
    output.collect(row);
    if (seen && moment == Moment.FAIL_ON_ROW && signal("tripped").complete(null)) {
      throw new IllegalStateException("The test fails this task.");
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    if (seen && checkpoint < 0) {
      checkpoint = context.getCheckpointId();
      if (moment == Moment.IN_SNAPSHOT) {
        hold();
      } else if (moment == Moment.BEFORE_COMMIT) {
        getContainingTask()
            .getMailboxExecutorFactory()
            .createExecutor(0)
            .execute(MailboxExecutor.MailOptions.urgent(), this::hold, "hold");
      }
    }
  }

  @Override
  public void notifyCheckpointComplete(long completed) throws Exception {
    if (moment == Moment.AFTER_COMMIT && checkpoint >= 0 && completed >= checkpoint) {
      hold();
    }
  }

  private void hold() throws Exception {
    signal("tripped").complete(null);
    signal("released").get();
  }

  private CompletableFuture<Void> signal(String name) {
    return SIGNALS.computeIfAbsent(id + name, any -> new CompletableFuture<>());
  }
}
