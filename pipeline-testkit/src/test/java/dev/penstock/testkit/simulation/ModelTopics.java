package dev.penstock.testkit.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.testkit.store.stream.ScriptedStream;
import dev.penstock.testkit.store.stream.StreamTestBase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The input and the output of a simulated stream. The output commits rows together with a marker,
 * and only for the writer that fenced it last. It fails the history if a commit skips or repeats
 * input without a reset.
 */
final class ModelTopics {
  /** A record that is {@code bad} breaks a window rule. */
  record ModelRecord(Instant time, boolean bad) {}

  final List<ModelRecord> input = new ArrayList<>();
  final List<ModelRecord> output = new ArrayList<>();

  /** For each step that has committed, by its version, how many rows the output then had. */
  final Map<String, Integer> committed = new HashMap<>();

  /** The versions of the steps whose checkpoints are complete. */
  final Set<String> checkpoints = new HashSet<>();

  private Optional<StepMarker> marker = Optional.empty();
  private int epoch;

  /** Returns the epoch of the new writer. */
  int fence() {
    return ++epoch;
  }

  Optional<StepMarker> marker() {
    return marker;
  }

  int position() {
    return marker.map(it -> (int) ScriptedStream.offset(it.position())).orElse(0);
  }

  /** Empty if the writer was fenced. */
  Optional<StepMarker> commit(int writer, DecidedStep step) {
    if (writer != epoch) {
      return Optional.empty();
    }
    int end = (int) ScriptedStream.offset(step.submission().position());
    int start = end - (int) step.submission().read();
    if (!step.submission().reset()) {
      assertThat(start).as("where step " + step.number() + " begins").isEqualTo(position());
    }
    long first = output.size();
    output.addAll(input.subList(start, end));
    OffsetRanges rows =
        new OffsetRanges("cases", "id", Map.of(0, first), Map.of(0, (long) output.size()));
    marker = Optional.of(step.marker("store", Map.of(StreamTestBase.STREAMED, rows)));
    committed.put(step.version(), output.size());
    return marker;
  }

  /** Where the rows of a step are that has committed. */
  Map<String, OffsetRanges> written(DecidedStep step) {
    long end = committed.get(step.version());
    return Map.of(
        StreamTestBase.STREAMED,
        new OffsetRanges("cases", "id", Map.of(0, end - step.submission().read()), Map.of(0, end)));
  }

  static long countBad(List<ModelRecord> records) {
    return records.stream().filter(ModelRecord::bad).count();
  }
}
