package dev.penstock.flink.internal.gate;

import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * What a checkpoint keeps of the gate.
 *
 * @param step the last decided step
 * @param taken what took that step's state
 * @param position how far the input is read, which may be past records that count for nothing
 * @param watermark the job's own, which a reset sets back although the stream's stays
 * @param times the partitions' newest event times, from which that watermark follows
 */
record GateState(
    StepMarker step,
    FlinkCheckpoint taken,
    StreamPosition position,
    Optional<Instant> watermark,
    Map<String, String> times) {
  /** This state as the step that a {@link WatermarkTracker} goes on from. */
  StepSubmission asStep() {
    return new StepSubmission(
        step.step(), step.version(), false, position, watermark, 0, 0, Map.of(), times, "");
  }
}
