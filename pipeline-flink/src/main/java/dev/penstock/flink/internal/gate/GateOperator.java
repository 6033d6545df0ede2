package dev.penstock.flink.internal.gate;

import static java.util.Objects.requireNonNull;

import dev.penstock.flink.internal.plan.GateMessage;
import dev.penstock.flink.internal.plan.JobBoard;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.flink.internal.plan.StreamEnded;
import dev.penstock.flink.internal.sink.BuiltSinks;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.view.LaunchReport;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/**
 * Holds a stream's lease, and lets a checkpoint complete only if the store allows its step. Sinks
 * commit only after that, so a refused step is never seen. The dead letters pass through it to
 * their sink.
 */
@SuppressWarnings("NullAway.Init")
public final class GateOperator extends AbstractStreamOperator<byte[][]>
    implements OneInputStreamOperator<byte[][], byte[][]> {
  /** The name of the sink of dead letters, which no asset has. */
  public static final String LETTERS = BuiltSinks.LETTERS;

  /** The accumulator in which a job that has stopped with a savepoint leaves its report. */
  public static final String REPORT = "penstock-report";

  private static final long serialVersionUID = 1;
  private static final long TICK_MILLIS = 20;

  /** While no commit is known to be under way, the sinks are asked only at each so many ticks. */
  private static final int SLOW_TICKS = 25;

  /**
   * How long a job that was told to stop waits for its launcher to ask for a savepoint, beyond the
   * time that barriers take.
   */
  private static final Duration STOP_GRACE = Duration.ofSeconds(5);

  private static final Duration LAST_COMMIT = Duration.ofMinutes(2);

  private final JobPlan plan;

  private transient ListState<String> state;
  private transient Optional<GateState> restored;
  private transient long restoredCheckpoint;
  private transient @Nullable HostedAttempt attempt;
  private transient @Nullable KafkaCluster cluster;
  private transient CheckpointSteps steps;
  private transient CheckpointOptions options;
  private transient Duration barrierDelay;
  private transient boolean drained;
  private transient boolean committing;
  private transient boolean endedForGood;
  private transient long stoppingAt;
  private transient long ticks;
  private transient long stopSeenAt;

  public GateOperator(JobPlan plan) {
    this.plan = plan;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    state =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("penstock-gate", Types.STRING));
    restored =
        StreamSupport.stream(state.get().spliterator(), false)
            .findFirst()
            .map(json -> JsonCodec.read(json, GateState.class));
    restoredCheckpoint = context.getRestoredCheckpointId().orElse(0);
  }

  @Override
  public void open() throws Exception {
    HostedAttempt claimed =
        HostedAttempt.claim(plan, getRuntimeContext().getTaskInfo().getAttemptNumber() > 0);
    attempt = claimed;
    barrierDelay = Duration.ZERO;
    reporting(
        () -> {
          KafkaCluster brokers = new KafkaCluster(plan.connection());
          cluster = brokers;
          String folder =
              plan.facts().start().checkpoints()
                  + "/"
                  + getRuntimeContext().getJobInfo().getJobId();
          steps =
              new CheckpointSteps(
                  plan, claimed, brokers, JobBoard.of(getRuntimeContext()), folder, restored);
          steps.announce(restoredCheckpoint);
        });
    var unused =
        getProcessingTimeService()
            .scheduleWithFixedDelay(time -> reporting(this::tick), 0, TICK_MILLIS);
  }

  @Override
  public void processElement(StreamRecord<byte[][]> element) {
    Optional<GateMessage> report = GateMessage.unpackReport(element.getValue());
    if (report.isPresent()) {
      steps.add(report.get());
    } else {
      steps.addLetter();
      output.collect(element);
    }
  }

  @Override
  public void finish() {
    drained = true;
  }

  @Override
  public OperatorSnapshotFutures snapshotState(
      long checkpointId, long timestamp, CheckpointOptions given, CheckpointStreamFactory factory)
      throws Exception {
    options = given;
    barrierDelay = Duration.ofMillis(Math.max(0, System.currentTimeMillis() - timestamp));
    return super.snapshotState(checkpointId, timestamp, given, factory);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    reporting(
        () -> {
          if (options.getAlignment() != CheckpointOptions.AlignmentType.ALIGNED
              && options.getAlignment() != CheckpointOptions.AlignmentType.FORCED_ALIGNED) {
            throw PipelineException.invalid(
                "Cannot run %s: its checkpoints are not aligned and exactly once, so rows could pass the gate unjudged. Remove that setting."
                    .formatted(plan.pipelineId()));
          }
          FlinkCheckpoint.CheckpointKind kind = kind();
          Optional<String> savepoint =
              kind.isSavepoint()
                  ? Optional.of(
                      AbstractFsCheckpointStorageAccess.decodePathFromReference(
                              options.getTargetLocation())
                          .toString())
                  : Optional.empty();
          state.update(
              List.of(JsonCodec.write(steps.decide(kind, context.getCheckpointId(), savepoint))));
          if (kind.stopsJob()) {
            stoppingAt = context.getCheckpointId();
          }
        });
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    committing = true;
    if (checkpointId == stoppingAt) {
      reporting(
          () -> {
            if (!steps.awaitCommits(LAST_COMMIT)) {
              throw new JobFailure(
                  FailureClass.TRANSIENT,
                  "The sinks did not commit the last step. Launch the stream again, and they will.");
            }
            ListAccumulator<String> report = new ListAccumulator<>();
            report.add(JsonCodec.write(stop()));
            getRuntimeContext().addAccumulator(REPORT, report);
          });
    }
  }

  @Override
  public void close() throws Exception {
    try (HostedAttempt held = attempt;
        KafkaCluster brokers = cluster;
        CheckpointSteps made = steps) {
      if (held != null && made != null && (endedForGood || endForRefusal(held))) {
        made.releaseReaders();
      }
    } finally {
      super.close();
    }
  }

  private FlinkCheckpoint.CheckpointKind kind() {
    if (!(options.getCheckpointType() instanceof SavepointType savepoint)) {
      return FlinkCheckpoint.CheckpointKind.CHECKPOINT;
    } else if (!savepoint.isSynchronous()) {
      return FlinkCheckpoint.CheckpointKind.SAVEPOINT;
    }
    return drained ? FlinkCheckpoint.CheckpointKind.DRAIN : FlinkCheckpoint.CheckpointKind.STOP;
  }

  private void tick() throws IOException {
    HostedAttempt held = requireNonNull(attempt);
    if (stoppingAt > 0) {
      return;
    } else if (held.hasEnded()) {
      throw new JobFailure(FailureClass.CONFLICT, "The attempt has ended.");
    }
    steps.tidy();
    if (!committing && ticks++ % SLOW_TICKS != 0) {
      return;
    }
    boolean settled = steps.confirmCommitted();
    committing &= !settled;
    if (!held.run().stream().isStopOrdered()) {
      stopSeenAt = System.nanoTime();
    } else if (stopSeenAt == 0) {
      stopSeenAt = System.nanoTime();
    } else if (settled
        && System.nanoTime() - stopSeenAt
            > STOP_GRACE.plus(barrierDelay.multipliedBy(3)).toNanos()) {
      // No launcher is attached. The last checkpoint is kept, and serves in place of a savepoint.
      endedForGood = true;
      throw StreamEnded.of(stop());
    }
  }

  private LaunchReport stop() {
    steps.mirror();
    return requireNonNull(attempt).end(Optional.empty());
  }

  /** Ends the attempt if the work fails, and the job too unless a restart may mend the cause. */
  private void reporting(RunnableWithException work) throws Exception {
    try {
      work.run();
    } catch (JobFailure e) {
      throw ending(e, e.isRetryable());
    } catch (PipelineException e) {
      throw ending(e, e.exitCode() == ExitCode.RETRYABLE);
    }
  }

  private RuntimeException ending(RuntimeException cause, boolean passing) {
    // A TaskManager that shuts down ends its attempt, and the job goes on elsewhere.
    boolean restarts = passing || ShutdownHook.isShuttingDown();
    LaunchReport report = requireNonNull(attempt).end(Optional.of(cause));
    endedForGood = !restarts;
    return restarts ? cause : StreamEnded.of(report);
  }

  /** Gives the run the reason for which a tap or a screen has ended the job, if one has. */
  private boolean endForRefusal(HostedAttempt held) {
    try {
      Optional<String> refusal = JobBoard.of(getRuntimeContext()).refusal();
      refusal.ifPresent(why -> held.fail(new JobFailure(FailureClass.CONFIG_OR_BUG, why)));
      return refusal.isPresent();
    } catch (IOException e) {
      // The JobManager has gone, and the attempt ends as after any cancel.
      return false;
    }
  }
}
