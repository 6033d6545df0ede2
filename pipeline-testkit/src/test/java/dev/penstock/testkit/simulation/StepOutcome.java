package dev.penstock.testkit.simulation;

import java.util.Optional;
import java.util.function.Supplier;

/** How a step ended, as far as an operator tells endings apart. */
enum StepOutcome {
  /** Exit 0, with no job run. */
  DONE,
  PUBLISHED,
  SUPERSEDED,
  BLOCKED,
  /** The job ran, and exit 1. */
  FAILED,
  /** Exit 75. */
  RETRYABLE,
  CRASHED,
  /** Exit 1 with no job run: the location is not as the store has it. */
  CONFLICT,
  /** Exit 2 from a launch, or any refusal of another command. */
  REFUSED,
  /** Exit 3 or 5 with no job run: the run was rejected or cancelled. */
  STOPPED,
  BUSY,
  WAITING;

  /**
   * An outcome, as the library gave it.
   *
   * @param words what it told the operator
   * @param meanwhile of the step within a launch's job, if the job got so far
   */
  record Report(StepOutcome outcome, Supplier<String> words, Optional<Report> meanwhile) {
    Report(StepOutcome outcome) {
      this(outcome, () -> "", Optional.empty());
    }
  }
}
