package dev.penstock.spark.internal.stream;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.failure.CauseChain;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs Spark's query until the stream is to end. Batches are handled on Spark's thread. The job's
 * thread watches for the end, and moves the watermark while no batch comes.
 */
final class StreamQuery implements VoidFunction2<Dataset<Row>, Long> {
  private static final Logger LOG = LoggerFactory.getLogger("dev.penstock.spark.SparkStream");
  private static final Duration WATCH_PAUSE = Duration.ofMillis(50);
  private static final Duration SHORTEST_QUIET_STEP = Duration.ofMillis(200);
  private static final Duration STOP_GRACE = Duration.ofSeconds(10);

  private final RunServices run;
  private final BatchSteps steps;
  private final BatchSteps.QueryShape shape;
  private final Supplier<String> waysWithoutCheckpoint;
  private final ReentrantLock turn = new ReentrantLock(true);
  private final CountDownLatch never = new CountDownLatch(1);
  private volatile @Nullable Exception failure;
  private volatile boolean ending;

  StreamQuery(
      RunServices run,
      BatchSteps steps,
      BatchSteps.QueryShape shape,
      Supplier<String> waysWithoutCheckpoint) {
    this.shape = shape;
    this.waysWithoutCheckpoint = waysWithoutCheckpoint;
    this.run = run;
    this.steps = steps;
  }

  /** Returns once somebody has stopped the stream, and throws if it ends in any other way. */
  void run(DataStreamWriter<Row> writer) throws Exception {
    // This method has another return type in Spark 4, so a plain call would link to only one Spark.
    DataStreamWriter.class
        .getMethod("option", String.class, String.class)
        .invoke(writer, "checkpointLocation", steps.checkpoint().location());
    try {
      if (!shape.stateful() || !steps.readsAgain() || planOneBatch(writer)) {
        runBatches(writer);
      }
    } catch (StreamingQueryException e) {
      run.throwIfStopped();
      throw explained(e.getCause() instanceof Exception cause ? cause : e);
    }
  }

  private void runBatches(DataStreamWriter<Row> writer) throws Exception {
    StreamingQuery query =
        writer
            .trigger(Trigger.ProcessingTime(run.stream().settings().step().toMillis()))
            .foreachBatch(this)
            .start();
    try {
      watch(query);
      finishStep(query);
    } finally {
      ending = true;
      stop(query);
    }
  }

  @Override
  public void call(Dataset<Row> batch, Long id) throws InterruptedException {
    turn.lockInterruptibly();
    try {
      if (!ending) {
        steps.take(batch, id, shape);
        return;
      }
    } catch (Exception e) {
      failure = e;
    } finally {
      turn.unlock();
    }
    // Spark must not count this batch as done. An exception would have it log a blocked step as a
    // crash, so this waits for the interrupt by which the query is stopped.
    if (!(failure instanceof InterruptedException) && !(ending && failure != null)) {
      never.await();
    }
    throw new InterruptedException();
  }

  /**
   * Has Spark plan all the waiting records as one batch, which the next query then runs. In smaller
   * batches, the state would show in the results while it is only partly back, and the fastest
   * partition would make the records of the others late.
   *
   * @return false if the stream was told to stop meanwhile
   */
  @SuppressWarnings("deprecation") // No other trigger lifts the limit on a batch's records.
  private boolean planOneBatch(DataStreamWriter<Row> writer) throws Exception {
    CountDownLatch planned = new CountDownLatch(1);
    VoidFunction2<Dataset<Row>, Long> hold =
        (batch, id) -> {
          planned.countDown();
          never.await();
        };
    StreamingQuery query = writer.trigger(Trigger.Once()).foreachBatch(hold).start();
    try {
      while (planned.getCount() > 0 && !run.stream().isStopOrdered()) {
        awaitBriefly(query);
      }
      return planned.getCount() == 0;
    } finally {
      stop(query);
    }
  }

  private void watch(StreamingQuery query) throws Exception {
    long pause =
        Collections.max(List.of(run.stream().settings().step(), SHORTEST_QUIET_STEP)).toNanos();
    long lastLook = System.nanoTime();
    while (!run.stream().isStopOrdered()) {
      awaitBriefly(query);

      if (System.nanoTime() - lastLook > pause && turn.tryLock()) {
        try {
          if (failure == null) {
            steps.whileQuiet(shape);
          }
        } finally {
          turn.unlock();
        }
        lastLook = System.nanoTime();
      }
    }
  }

  /**
   * Lets the step that is under way end, and Spark note that it has. A batch that takes longer is
   * given up, and the next launch runs it again.
   */
  private void finishStep(StreamingQuery query) throws Exception {
    ending = true;
    long start = System.nanoTime();
    while ((turn.isLocked() || !steps.isCheckpointed())
        && System.nanoTime() - start < STOP_GRACE.toNanos()) {
      awaitBriefly(query);
    }
    throwIfFailed();
  }

  private void awaitBriefly(StreamingQuery query) throws Exception {
    boolean ended = query.awaitTermination(WATCH_PAUSE.toMillis());
    throwIfFailed();
    if (ended) {
      throw new JobFailure(
          FailureClass.TRANSIENT,
          "Cannot go on with the stream: its query was stopped in Spark. Use 'pipeline streams stop'.");
    }
  }

  private void throwIfFailed() throws Exception {
    run.throwIfStopped();
    Exception known = failure;
    if (known != null) {
      throw explained(known);
    }
  }

  /** Spark wraps our own failures, and its words for lost input suggest passing over the loss. */
  private Exception explained(Exception thrown) {
    for (Throwable cause : CauseChain.of(thrown)) {
      if (cause instanceof JobFailure || cause instanceof PipelineException) {
        return (Exception) cause;
      }
    }
    if (CauseChain.of(thrown).stream()
        .noneMatch(cause -> String.valueOf(cause.getMessage()).contains("failOnDataLoss"))) {
      return thrown;
    }
    steps.requireReadable();
    return new JobFailure(
        FailureClass.CONFIG_OR_BUG,
        "Cannot go on with %s: Kafka no longer has the records of a batch that Spark must repeat. %s"
            .formatted(run.spec().pipelineId(), waysWithoutCheckpoint.get()),
        thrown);
  }

  /** A query that will not stop is left behind, so that it cannot keep the job from ending. */
  private static void stop(StreamingQuery query) {
    boolean interrupted = Thread.interrupted();
    Thread stopper =
        DaemonThreads.start(
            "spark-stop",
            () -> {
              try {
                query.stop();
              } catch (TimeoutException e) {
                LOG.warn("Spark's query has not stopped in time.");
              }
            });
    DaemonThreads.join(List.of(stopper), STOP_GRACE);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
