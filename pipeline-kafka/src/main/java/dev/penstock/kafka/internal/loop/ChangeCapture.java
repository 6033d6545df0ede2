package dev.penstock.kafka.internal.loop;

import dev.penstock.runtime.internal.attempt.RunServices;

/** Reads the changes of tables. The jar pipeline-debezium has it as a service. */
public interface ChangeCapture {
  /** The input of a stream whose definition has {@code mode: read_changes}. */
  StepInput input(RunServices run);
}
