package dev.penstock.testkit.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.testkit.store.stream.ScriptedStream;
import dev.penstock.testkit.store.stream.StreamTestBase;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One launch of a stream, which moves on by a single call or write at a time. Between any two it
 * may stand still for good, or for long enough to be taken over. It commits either with a marker,
 * or as Flink does: by checkpoints, which a successor restores and commits again.
 */
final class SimulatedStreamJob {
  enum JobStage {
    FENCE,
    READ_MARKER,
    SETTLE,
    DECIDE,
    COMMIT,
    CONFIRM,
    FIND_CHECKPOINT,
    RESTORE,
    COMPLETE_CHECKPOINT,
    ASK_TO_COMMIT,
    COMMIT_CHECKPOINT,
    CONFIRM_CHECKPOINT,
    ENDED
  }

  private final ScriptedStream stream;
  private final StreamStore store;
  private final ModelTopics topics;
  private final Random random;
  private final Consumer<String> events;
  private final boolean checkpoints;
  private final String job = UniqueIds.next();
  private JobStage stage;
  private int epoch;
  private Optional<StepMarker> marker;
  private StreamState state;
  private DecidedStep step;

  SimulatedStreamJob(
      ScriptedStream stream,
      StreamStore store,
      ModelTopics topics,
      Random random,
      Consumer<String> events,
      boolean checkpoints) {
    this.checkpoints = checkpoints;
    this.stream = stream;
    this.store = store;
    this.topics = topics;
    this.random = random;
    this.events = events;
    stage =
        !stream.isClaimed()
            ? JobStage.ENDED
            : checkpoints ? JobStage.FIND_CHECKPOINT : JobStage.FENCE;
  }

  boolean hasEnded() {
    return stage == JobStage.ENDED;
  }

  boolean isBetweenSteps() {
    return stage == JobStage.DECIDE && state.decided().isEmpty();
  }

  void shutDown() {
    if (stream.isKnown()) {
      stream.fail();
    }
    stage = JobStage.ENDED;
  }

  void advance() {
    events.accept(stage.name());
    stage =
        switch (stage) {
          case FENCE -> {
            epoch = topics.fence();
            yield JobStage.READ_MARKER;
          }
          case READ_MARKER -> {
            marker = topics.marker();
            yield JobStage.SETTLE;
          }
          case SETTLE -> call(() -> stream.settle(marker), JobStage.DECIDE);
          case DECIDE -> decide();
          case COMMIT -> {
            marker = topics.commit(epoch, step);
            events.accept(
                marker.isEmpty()
                    ? "fenced"
                    : step.submission().reset()
                        ? "reset"
                        : step.submission().usesWaiver() ? "waived" : "committed");
            yield marker.isEmpty() ? JobStage.FENCE : JobStage.CONFIRM;
          }
          case CONFIRM ->
              call(
                  () ->
                      store.confirm(stream.lease(), step.number(), marker.orElseThrow().written()),
                  JobStage.DECIDE);
          case FIND_CHECKPOINT -> findCheckpoint();
          case RESTORE ->
              call(() -> store.restore(stream.lease(), job, marker), JobStage.ASK_TO_COMMIT);
          case COMPLETE_CHECKPOINT -> {
            topics.checkpoints.add(step.version());
            yield JobStage.ASK_TO_COMMIT;
          }
          case ASK_TO_COMMIT -> askToCommit();
          case COMMIT_CHECKPOINT -> commitCheckpoint();
          case CONFIRM_CHECKPOINT -> confirmOldest();
          case ENDED -> JobStage.ENDED;
        };
  }

  private JobStage findCheckpoint() {
    JobStage next = call(() -> store.state(stream.lease()), JobStage.RESTORE);
    if (next == JobStage.RESTORE) {
      marker =
          state.decided().stream()
              .filter(it -> topics.checkpoints.contains(it.version()))
              .reduce((earlier, later) -> later)
              .or(state::head)
              .map(it -> it.marker("store", Map.of()));
    }
    return next;
  }

  /** The sinks of a job that has lost its lease go on, until its gate notices. */
  private JobStage askToCommit() {
    StreamStore.StreamSnapshot now = store.peek(StreamTestBase.STREAM);
    if (now.state().job().equals(Optional.of(job))
        && now.holder().map(StreamStore.StreamHolder::settled).orElse(true)) {
      return JobStage.COMMIT_CHECKPOINT;
    }
    events.accept("held back");
    return random.nextBoolean() ? JobStage.ASK_TO_COMMIT : JobStage.ENDED;
  }

  /** One step at a time, so that a job can die with some of them committed. */
  private JobStage commitCheckpoint() {
    Optional<DecidedStep> next =
        state.decided().stream()
            .filter(it -> !topics.committed.containsKey(it.version()))
            .findFirst();
    next.ifPresent(it -> topics.commit(topics.fence(), it));
    return next.isPresent() ? JobStage.COMMIT_CHECKPOINT : JobStage.CONFIRM_CHECKPOINT;
  }

  private JobStage confirmOldest() {
    if (state.decided().isEmpty()) {
      return JobStage.DECIDE;
    }
    DecidedStep oldest = state.decided().get(0);
    return call(
        () -> store.confirm(stream.lease(), oldest.number(), topics.written(oldest)),
        JobStage.CONFIRM_CHECKPOINT);
  }

  private JobStage decide() {
    if (state.orders().stopOf(stream.runId()).isPresent() && state.decided().isEmpty()) {
      stream.finish();
      return JobStage.ENDED;
    }
    StepSubmission next =
        state
            .orders()
            .approvedReset()
            .map(order -> reset(order.target()))
            .orElseGet(this::nextRecords);
    // One checkpoint in three is aborted, and the next takes its rows along.
    JobStage commit =
        !checkpoints
            ? JobStage.COMMIT
            : random.nextInt(3) == 0 ? JobStage.DECIDE : JobStage.COMPLETE_CHECKPOINT;
    JobStage after = call(() -> stream.submit(next), commit);
    step = state.find(next.version()).orElse(null);
    return after;
  }

  private StepSubmission reset(ResetTarget target) {
    int offset =
        switch (target.kind()) {
          case EARLIEST -> 0;
          case LATEST, TIME -> topics.input.size();
          case COMMITTED, SAVEPOINT -> topics.position();
        };
    return submission(true, offset, Optional.empty(), StepSubmission.StepOutput.NONE);
  }

  /** Like Flink's, a repeated step may take in more than the blocked one did. */
  private StepSubmission nextRecords() {
    int start =
        (int) state.latest().map(it -> ScriptedStream.offset(it.position())).orElse(0L).longValue();
    int end = Math.min(topics.input.size(), start + 1 + random.nextInt(5));
    List<ModelTopics.ModelRecord> records = topics.input.subList(start, end);
    EventSpans.SpanCollector times = new EventSpans.SpanCollector();
    records.forEach(record -> times.add(record.time().toEpochMilli()));
    long bad = ModelTopics.countBad(records);
    boolean forgiven =
        state
            .ordersForNextStep()
            .approvedWaiver()
            .flatMap(it -> it.allowance(StreamTestBase.STREAMED, ScriptedStream.RULE))
            .filter(left -> bad <= left)
            .isPresent();
    StepSubmission.StepOutput judged =
        bad == 0
            ? StepSubmission.StepOutput.NONE
            : ScriptedStream.breaking(bad, Optional.of(bad).filter(any -> forgiven));
    Optional<Instant> watermark =
        Stream.concat(
                state.latest().flatMap(StepSubmission::watermark).stream(),
                records.stream().map(ModelTopics.ModelRecord::time))
            .max(Comparator.naturalOrder());
    return submission(
        false,
        end,
        watermark,
        new StepSubmission.StepOutput(
            records.size(),
            times.spans(),
            judged.checks(),
            List.of(),
            judged.violations(),
            judged.forgiven()));
  }

  private StepSubmission submission(
      boolean reset, int end, Optional<Instant> watermark, StepSubmission.StepOutput output) {
    return new StepSubmission(
        state.nextStep(),
        UniqueIds.next(),
        reset,
        ScriptedStream.at(end),
        watermark,
        output.rows(),
        0,
        Map.of(StreamTestBase.STREAMED, output),
        Map.of(),
        "");
  }

  /**
   * Now and then a reply is lost, and the call is made again. A job that the store refuses fails.
   */
  private JobStage call(Supplier<StreamStore.StreamReply> command, JobStage next) {
    try {
      StreamStore.StreamReply reply = command.get();
      if (random.nextInt(5) == 0) {
        assertThat(command.get()).as("the answer to a repeated call").isEqualTo(reply);
      }
      state = reply.state();
      return reply.ended().isPresent() ? JobStage.ENDED : next;
    } catch (PipelineException e) {
      // A job may wake to find that a reset was approved meanwhile, or that its run was pruned.
      assertThat(e).hasMessageMatching(".*(an approved reset comes first|Cannot find the run).*");
      shutDown();
      return JobStage.ENDED;
    }
  }
}
