package dev.penstock.spark.internal.stream;

import dev.penstock.kafka.internal.letter.StepOutcomes;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.spark.internal.stream.sink.SparkStepSink;
import java.io.IOException;
import java.util.Optional;

/**
 * The epoch of the next step, and which steps before it never committed. {@link StepOutcomes} says
 * how a replay uses both.
 *
 * @param opening whether the step begins the epoch
 * @param launch for a launch's first step, what that step follows, and otherwise empty text
 * @param committed the last step whose input is not read again
 * @param toCommitted whether the step is a reset to the sink's marker
 */
record StepEpoch(long number, boolean opening, String launch, long committed, boolean toCommitted) {
  /** The entry of a restore point that has the epoch's number. */
  static final String ENTRY = "spark.epoch";

  /** Call it before the step is staged, since a reset reads the sink's marker. */
  static StepEpoch next(StreamState state, StepDraft.StepRole role, SparkStepSink sink)
      throws IOException {
    Optional<Long> known =
        state.latest().map(step -> step.restorePoint().get(ENTRY)).map(Long::valueOf);
    boolean opening = role == StepDraft.StepRole.RESET || known.isEmpty();
    // A restored store may have lost an epoch, which the clock has passed by now.
    long number =
        opening ? Math.max(known.orElse(0L) + 1, System.currentTimeMillis()) : known.orElseThrow();
    long head = state.head().map(DecidedStep::number).orElse(0L);
    Optional<String> headVersion = state.latest().map(StepSubmission::sinkVersion);
    if (role != StepDraft.StepRole.RESET) {
      String launch = role == StepDraft.StepRole.FIRST ? head + " " + headVersion.orElse("") : "";
      return new StepEpoch(number, opening, launch, head, false);
    }
    Optional<StepMarker> marker = sink.marker();
    Optional<String> markedVersion = marker.map(StepMarker::version);
    long marked = marker.map(StepMarker::step).orElse(0L);
    boolean toCommitted = isResetToCommitted(state);
    // The sink may have steps that a restored store does not know. A restored sink may lack some
    // instead, whose input a reset to its marker reads again. Steps with letters and no rows leave
    // the marker alone, and their input is not read again.
    long committed =
        toCommitted && !markedVersion.equals(headVersion) ? marked : Math.max(head, marked);
    return new StepEpoch(
        number, opening, head + " " + markedVersion.orElse(""), committed, toCommitted);
  }

  private static boolean isResetToCommitted(StreamState state) {
    return state
        .orders()
        .approvedReset()
        .filter(order -> order.target().kind() == ResetTarget.ResetKind.COMMITTED)
        .isPresent();
  }

  /** The note to write before the step commits. A routine step that leaves no gap needs none. */
  Optional<StepOutcomes.VoidSteps> voidBefore(String storeId, DecidedStep step) {
    if (launch.isEmpty() && step.number() <= committed + 1) {
      return Optional.empty();
    }
    // The input of all later steps is read again, also of those that a restored store has lost.
    long before = toCommitted ? Long.MAX_VALUE : step.number();
    return Optional.of(
        new StepOutcomes.VoidSteps(storeId, launch, number, opening, committed, before));
  }
}
