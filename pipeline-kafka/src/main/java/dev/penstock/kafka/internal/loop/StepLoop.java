package dev.penstock.kafka.internal.loop;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.sink.StepSink;
import dev.penstock.kafka.internal.step.JobHandlers;
import dev.penstock.kafka.internal.step.RecordProcessor;
import dev.penstock.kafka.internal.step.StepContent;
import dev.penstock.kafka.internal.step.StuckRecordException;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepWaiver;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.stream.StreamSession;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Fences the sink, and then reads one step after another, each of which is committed while the next
 * is read. After a fault it starts again at the fence.
 */
final class StepLoop {
  private static final Duration LONGEST_POLL = Duration.ofMillis(100);

  /**
   * How often a stream that has nothing to read looks for new partitions and idle ones, unless its
   * steps are longer.
   */
  private static final Duration QUIET_CHECK = Duration.ofMillis(250);

  private final RunServices run;
  private final StreamSession session;
  private final Optional<KafkaCluster> cluster;
  private final StepInput input;
  private final JobHandlers handlers;
  private final Consumer<StepStage> stages;
  private final WindowGate gate;

  private final StepSink sink;
  private final StepCommitter committer;
  private final CommitThread commits = new CommitThread();
  private final InputMonitor monitor;
  private final InstantSource clock = InstantSource.system();
  private final Map<StepContent.RecordPlace, String> refused = new HashMap<>();

  /** The end of a step that is read again without the records that the sink has refused. */
  private Optional<StreamPosition> rereadUntil = Optional.empty();

  /**
   * When each record that has held the stream up first did so. After a window it becomes a dead
   * letter.
   */
  private final Map<StepContent.RecordPlace, Long> stuckSince = new HashMap<>();

  private Optional<StepMarker> marker = Optional.empty();
  private boolean started;

  private StepLoop(
      RunServices run,
      Optional<KafkaCluster> cluster,
      StepInput input,
      JobHandlers handlers,
      Consumer<StepStage> stages) {
    this.run = run;
    this.cluster = cluster;
    this.input = input;
    this.handlers = handlers;
    this.stages = stages;
    session = run.stream();
    gate = new WindowGate(run.spec());
    sink = StepSinks.open(session, cluster);
    committer = new StepCommitter(session, gate, sink, stages, commits::isClosed);
    monitor = input.monitor();
  }

  /**
   * Returns when somebody has ordered a stop.
   *
   * @param connection empty for a stream that neither reads nor writes a topic
   * @param changes empty for a stream that reads the topics
   */
  static void run(
      RunServices run,
      Optional<KafkaConnection> connection,
      List<InputTopic> topics,
      Optional<StepInput> changes,
      JobHandlers handlers,
      Consumer<StepStage> stages)
      throws Exception {
    Optional<KafkaCluster> cluster = connection.map(KafkaCluster::new);
    try {
      StepInput input =
          changes.orElseGet(() -> new TopicStepInput(run, cluster.orElseThrow(), topics));
      StepLoop loop = new StepLoop(run, cluster, input, handlers, stages);
      try (loop.sink;
          loop.commits;
          loop.monitor) {
        loop.untilStopped();
      }
    } finally {
      cluster.ifPresent(KafkaCluster::close);
    }
  }

  private void untilStopped() throws Exception {
    FaultPolicy faults = new FaultPolicy(run, cluster);
    do {
      try {
        fromFence();
      } catch (Exception e) {
        run.throwIfStopped();
        if (Thread.currentThread().isInterrupted()
            || CauseChain.include(e, InterruptedException.class)) {
          // A host stops its stream in this way, and Kafka's own exception would read as a fault.
          throw new InterruptedException();
        }
        recoverFrom(e, faults);
      }
    } while (!session.isStopOrdered() || !session.state().decided().isEmpty());
    monitor.mirror();
  }

  private void recoverFrom(Exception thrown, FaultPolicy faults) throws Exception {
    Exception fault = thrown;
    try {
      commits.finish();
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception earlier) {
      fault = earlier;
    }
    if (fault instanceof StuckRecordException stuck) {
      long since = stuckSince.computeIfAbsent(stuck.place(), any -> System.nanoTime());
      if (System.nanoTime() - since >= session.settings().window().toNanos()) {
        refused.put(stuck.place(), stuck.reason());
      }
    }
    if (fault instanceof FailedCommitException failed
        && !refused.keySet().containsAll(failed.refused.keySet())) {
      refused.putAll(failed.refused);
      rereadUntil = Optional.of(failed.position);
    } else if (!started || !faults.waitOut(fault, committer.confirmed())) {
      Exception end = faults.explained(fault);
      if (fault instanceof FailedCommitException) {
        endTransaction(end);
      }
      throw end;
    }
  }

  /** A transaction that stayed open would hold up the output's readers until its timeout. */
  private void endTransaction(Exception end) {
    try {
      session.recover(sink);
    } catch (IOException | RuntimeException e) {
      end.addSuppressed(
          new IllegalStateException("The last step is not settled: " + e.getClass().getName()));
    }
  }

  private void fromFence() throws Exception {
    if (!started) {
      input.verify();
    }

    StreamState state = session.recover(this::fence);
    stages.accept(StepStage.RECOVERED);
    if (session.isStopOrdered()) {
      return;
    }
    sink.verify();
    RecordProcessor processor =
        new RecordProcessor(run, handlers, gate, sink::encoder, clock, refused);
    boolean reset = state.orders().approvedReset().isPresent();
    try (StepReader reader = input.open(state, marker.map(StepMarker::position))) {
      if (!started) {
        started = true;
        monitor.start();
      }
      if (reset) {
        refused.clear();
        rereadUntil = Optional.empty();
      }
      StepReader.StepEnd start = reader.start();
      if (reset || !start.position().topics().keySet().equals(state.position().topics().keySet())) {
        commits.start(() -> committer.commit(StepContent.NONE, start));
        commits.finish();
      }
      steps(reader, processor);
    }
  }

  /** The store is asked before this, so an order to stop is noticed even while Kafka is down. */
  private Optional<StepMarker> fence(String storeId, StreamState state) throws IOException {
    cluster.ifPresent(new StreamTopics(run.spec().pipelineId())::prepare);
    marker = sink.fence(storeId, state);
    return marker;
  }

  private void steps(StepReader reader, RecordProcessor processor) throws Exception {
    long checkedAt = System.nanoTime();
    while (!session.isStopOrdered()) {
      read(reader, processor);
      StepContent content = processor.finish();
      commits.finish();
      if (session.state().orders().approvedReset().isPresent()) {
        return;
      }
      Supplier<StepReader.StepEnd> end = reader.endStep(content, monitor.upstream());
      if (!reader.position().equals(session.state().position())
          || System.nanoTime() - checkedAt >= QUIET_CHECK.toNanos()) {
        checkedAt = System.nanoTime();
        commits.start(() -> commitIfMoved(content, end.get()));
      }
    }
    commits.finish();
  }

  /** Runs on the thread that commits. */
  private void commitIfMoved(StepContent content, StepReader.StepEnd end)
      throws FailedCommitException {
    if (!end.position().equals(session.state().position())
        || !end.watermark().equals(session.state().watermark())) {
      committer.commit(content, end);
    }
  }

  /**
   * A step that is made again ends where it did before, so that the gate judges what the approver
   * saw.
   */
  private void read(StepReader reader, RecordProcessor processor) throws Exception {
    StreamPosition confirmed = session.state().position();
    Predicate<StepContent.RecordPlace> isPassed = it -> reader.isBefore(it, confirmed);
    refused.keySet().removeIf(isPassed);
    stuckSince.keySet().removeIf(isPassed);
    StreamPosition from = reader.position();
    Optional<StreamPosition> until =
        rereadUntil
            .or(() -> session.state().ordersForNextStep().approvedWaiver().map(StepWaiver::until))
            .map(end -> end.within(from))
            .filter(end -> from.distanceTo(end) > 0);
    rereadUntil = Optional.empty();
    boolean limited = reader.limit(until);
    long deadline = System.nanoTime() + session.settings().step().toNanos();
    BooleanSupplier isFull =
        limited
            ? () -> processor.bytes() >= 2 * StepReader.MAX_STEP_BYTES
            : () ->
                processor.bytes() >= StepReader.MAX_STEP_BYTES || System.nanoTime() - deadline >= 0;
    do {
      run.throwIfStopped();
      commits.throwIfFailed();
      long longest = LONGEST_POLL.toNanos();
      long left = limited ? longest : Math.max(1_000_000, deadline - System.nanoTime());
      reader.read(Duration.ofNanos(Math.min(longest, left)), processor, isFull);
    } while (!isFull.getAsBoolean() && !reader.isAtLimit() && !session.isStopOrdered());
  }
}
