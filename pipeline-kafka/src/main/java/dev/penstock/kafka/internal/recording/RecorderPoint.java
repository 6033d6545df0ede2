package dev.penstock.kafka.internal.recording;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.spec.StreamSpec;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What each step keeps for the next launch, and for the processes that join its attempt.
 *
 * @param ends where the recorded rows end in each output, by asset
 * @param kept the {@link RunningEngine#restorePoint}
 */
record RecorderPoint(
    StreamSpec.StreamEngine engine,
    long epoch,
    ProgressTopic.ReportCursor reports,
    Map<String, OffsetRanges> ends,
    Map<String, String> kept) {
  private static final String KEY = "recorder";

  /** Empty for the step of an engine that asks before it commits. */
  static Optional<RecorderPoint> of(StepSubmission step) {
    return Optional.ofNullable(step.restorePoint().get(KEY))
        .map(json -> JsonCodec.read(json, RecorderPoint.class));
  }

  Map<String, String> addedTo(Map<String, String> times) {
    Map<String, String> all = new TreeMap<>(times);
    all.put(KEY, JsonCodec.write(this));
    return all;
  }
}
