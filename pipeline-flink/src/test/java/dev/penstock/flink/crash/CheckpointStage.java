package dev.penstock.flink.crash;

import dev.penstock.flink.internal.gate.GateOperator;

/** Where a job is when it crashes. The first three are in its takeover, and the rest in a step. */
enum CheckpointStage {
  /** The gate has the lease, and has aborted the transactions that it is about to void. */
  CLAIMED,
  /** The store knows which state the job has restored. */
  RESTORED,
  OPENING_DECIDED,
  /** The sinks have the rows, and the store has not heard of them. */
  WRITTEN,
  /** The step is decided, and its letters have yet to reach the broker. */
  LETTERS_UNSENT,
  /** The checkpoint is not complete. */
  DECIDED,
  /** The checkpoint is complete, and no sink has committed it. */
  CHECKPOINTED,
  /** A savepoint is complete, whose rows the next checkpoint is to commit. */
  SAVED,
  /** The store has told the committers of files that they may commit, and none has. */
  ADMITTED,
  /** One subtask of one output has committed. */
  HALF_COMMITTED,
  LETTERS_COMMITTED,
  ROWS_COMMITTED,
  /** Every sink has committed, and the store has not heard of that. */
  COMMITTED,
  CONFIRMED;

  /** Whether a committer has yet to commit at this stage. */
  boolean holds(String sink, int subtask) {
    boolean letters = sink.equals(GateOperator.LETTERS);
    return switch (this) {
      case CHECKPOINTED -> true;
      case HALF_COMMITTED -> !sink.equals(CountingJob.FIRST) || subtask > 0;
      case LETTERS_COMMITTED -> !letters;
      case ADMITTED, ROWS_COMMITTED -> letters;
      default -> false;
    };
  }
}
