package dev.penstock.kafkastreams.internal;

import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.recording.StepRecorder;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.text.SafeText;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/** The consumer group of an application, whose offsets say what Kafka Streams has committed. */
record ApplicationGroup(StepRecorder recorder, String id) {
  /** A process that was killed stays in the group until its session times out. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

  /**
   * Finds where the application starts, and sets the group's offsets where they differ from that.
   *
   * @throws JobFailure if somebody else has moved them
   */
  StreamPosition place(StreamsEngine engine) throws InterruptedException {
    StreamPosition ends = recorder.cluster().logEnds(recorder.plan().topicIds().keySet());
    Map<TopicPartition, Long> committed = offsets();
    if (committed.isEmpty() && engine.hasRepartitioned()) {
      throw StepRecorder.cannotGoOn(
          recorder.plan().spec().pipelineId(),
          "its consumer group has expired or was deleted, so it would read its repartition topics again and double rows. It needs a new application.id");
    }
    StreamPosition start;
    if (recorder.reset().isPresent()) {
      StreamPosition known = recorder.position();
      start =
          recorder.start(
              known,
              Optional.of(withOffsets(ends, committed, known))
                  .filter(it -> !it.topics().isEmpty()));
      if (engine.keepsState()) {
        requireSuitedState(
            recorder.reset().orElseThrow(), start.distanceTo(known.within(start)) > 0);
      }
    } else {
      StreamPosition recorded = recorder.position();
      if (recorder.kept().isPresent()) {
        recorder.catchUp(engine);
        requireUnmoved(committed, recorded.within(ends));
      }
      // An application that ran without Penstock goes on where it was.
      StreamPosition known = recorder.position();
      start =
          recorder.start(withOffsets(ends, committed, known).overlaidWith(known), Optional.empty());
    }
    boolean goesOn = recorder.reset().isEmpty() && recorder.kept().isPresent();
    if (Positions.flat(start).entrySet().stream()
        .anyMatch(
            it ->
                goesOn
                    ? !committed.containsKey(it.getKey()) && it.getValue() > 0
                    : !it.getValue().equals(committed.getOrDefault(it.getKey(), 0L)))) {
      moveTo(start);
    }
    return start;
  }

  boolean isEmpty() {
    return recorder.cluster().members(id) == 0;
  }

  private Map<TopicPartition, Long> offsets() {
    return recorder.cluster().offsetsOf(id);
  }

  /** State belongs to an application's id. It would count a record twice that is read again. */
  private void requireSuitedState(ResetTarget target, boolean goesBack) {
    String cannot = "Cannot reset " + recorder.plan().spec().pipelineId() + ": ";
    boolean sameState =
        recorder.kept().filter(kept -> id.equals(kept.get(StreamsEngine.APPLICATION))).isPresent();
    if (sameState && (goesBack || target.dropState())) {
      throw PipelineException.invalid(
          cannot
              + "its state stores still have the records that it has read. Give it a new application.id, and launch it again.");
    } else if (!sameState
        && !target.dropState()
        && target.kind() != ResetTarget.ResetKind.EARLIEST) {
      throw PipelineException.invalid(
          cannot
              + "a new application.id has no state, so windows and totals would be partial. Reset it to earliest, or accept that with --drop-state.");
    }
  }

  private void requireUnmoved(Map<TopicPartition, Long> committed, StreamPosition recorded) {
    String pipelineId = recorder.plan().spec().pipelineId();
    String before = recorder.kept().orElseThrow().get(StreamsEngine.APPLICATION);
    if (!id.equals(before)) {
      throw StepRecorder.cannotGoOn(
          pipelineId,
          "its application.id was %s and is now %s, which has neither its offsets nor its state"
              .formatted(before, id));
    }
    StreamPosition group = Positions.map(recorded, committed::getOrDefault);
    boolean behind =
        group.distanceTo(recorded) > 0 && recorder.pastMarkers(group).distanceTo(recorded) > 0;
    if (behind || recorder.position().distanceTo(group) > 0) {
      throw StepRecorder.cannotGoOn(
          pipelineId,
          "its consumer group is at %s, and its recorded rows end at %s. Somebody has moved the group, or run the application without Penstock"
              .formatted(
                  SafeText.shorten(group.describe(), 300),
                  SafeText.shorten(recorder.position().describe(), 300)));
    }
  }

  private void moveTo(StreamPosition start) throws InterruptedException {
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    while (!isEmpty()) {
      if (System.nanoTime() - deadline > 0) {
        throw new JobFailure(
            FailureClass.TRANSIENT,
            "Cannot set the offsets of the consumer group %s: it still has members. End those processes, and launch the stream again."
                .formatted(id));
      }
      Thread.sleep(250);
    }
    recorder.cluster().mirror(id, start, Duration.ofSeconds(30));
  }

  /** The group's position in those inputs in which it has any offset. */
  private static StreamPosition withOffsets(
      StreamPosition inputs, Map<TopicPartition, Long> committed, StreamPosition otherwise) {
    Map<String, StreamPosition.TopicOffsets> topics = new TreeMap<>(inputs.topics());
    topics.keySet().retainAll(committed.keySet().stream().map(TopicPartition::topic).toList());
    return Positions.map(
        new StreamPosition(topics),
        (partition, end) ->
            committed.getOrDefault(partition, Positions.offset(otherwise, partition).orElse(0L)));
  }
}
