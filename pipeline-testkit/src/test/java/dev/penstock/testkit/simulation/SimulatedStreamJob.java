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
 * may stand still for good, or for long enough to be taken over.
 */
final class SimulatedStreamJob {
  enum JobStage {
    FENCE,
    READ_MARKER,
    SETTLE,
    DECIDE,
    COMMIT,
    CONFIRM,
    ENDED
  }

  private final ScriptedStream stream;
  private final StreamStore store;
  private final ModelTopics topics;
  private final Random random;
  private final Consumer<String> events;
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
      Consumer<String> events) {
    this.stream = stream;
    this.store = store;
    this.topics = topics;
    this.random = random;
    this.events = events;
    stage = stream.isClaimed() ? JobStage.FENCE : JobStage.ENDED;
  }

  boolean hasEnded() {
    return stage == JobStage.ENDED;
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
          case ENDED -> JobStage.ENDED;
        };
  }

  private JobStage decide() {
    if (state.orders().stopOf(stream.runId()).isPresent()) {
      stream.finish();
      return JobStage.ENDED;
    }
    StepSubmission next =
        state
            .orders()
            .approvedReset()
            .map(order -> reset(order.target()))
            .orElseGet(this::nextRecords);
    JobStage after = call(() -> stream.submit(next), JobStage.COMMIT);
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
    int start = (int) ScriptedStream.offset(state.position());
    int end = Math.min(topics.input.size(), start + 1 + random.nextInt(5));
    List<ModelTopics.ModelRecord> records = topics.input.subList(start, end);
    EventSpans.SpanCollector times = new EventSpans.SpanCollector();
    records.forEach(record -> times.add(record.time().toEpochMilli()));
    long bad = ModelTopics.countBad(records);
    boolean forgiven =
        state
            .orders()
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
                state.watermark().stream(), records.stream().map(ModelTopics.ModelRecord::time))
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
