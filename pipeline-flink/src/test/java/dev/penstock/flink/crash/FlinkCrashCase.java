package dev.penstock.flink.crash;

import static dev.penstock.flink.crash.CheckpointStage.ADMITTED;
import static dev.penstock.flink.crash.CheckpointStage.CHECKPOINTED;
import static dev.penstock.flink.crash.CheckpointStage.CLAIMED;
import static dev.penstock.flink.crash.CheckpointStage.COMMITTED;
import static dev.penstock.flink.crash.CheckpointStage.CONFIRMED;
import static dev.penstock.flink.crash.CheckpointStage.DECIDED;
import static dev.penstock.flink.crash.CheckpointStage.HALF_COMMITTED;
import static dev.penstock.flink.crash.CheckpointStage.LETTERS_COMMITTED;
import static dev.penstock.flink.crash.CheckpointStage.LETTERS_UNSENT;
import static dev.penstock.flink.crash.CheckpointStage.OPENING_DECIDED;
import static dev.penstock.flink.crash.CheckpointStage.RESTORED;
import static dev.penstock.flink.crash.CheckpointStage.ROWS_COMMITTED;
import static dev.penstock.flink.crash.CheckpointStage.SAVED;
import static dev.penstock.flink.crash.CheckpointStage.WRITTEN;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One case of the matrix.
 *
 * @param stages of its crashes. A second one strikes the recovery from the first
 */
record FlinkCrashCase(
    CrashKind kind, CountingJob.OutputKind sink, JobPhase phase, List<CheckpointStage> stages) {
  enum CrashKind {
    /** A task throws, and Flink restarts the job. */
    TASK,
    /** The JVM gets SIGKILL, and the stream is launched again. */
    KILL,
    /** The JVM gets SIGSTOP. It wakes when its rival has caught up, or is at the second stage. */
    FREEZE
  }

  /** What the stream is doing when its first crash comes. */
  enum JobPhase {
    /** It has never run, and has no state. */
    NEW,
    RUNNING,
    /** Records keep arriving, and a later step is decided too. */
    LOADED,
    SAVING,
    STOPPING
  }

  /** Topics get every case, and the other sinks those in which they behave differently. */
  static List<FlinkCrashCase> all(CrashKind kind) {
    List<FlinkCrashCase> all = new ArrayList<>();
    CaseTable cases =
        (sinks, phase, stages) ->
            Stream.of(CountingJob.OutputKind.values())
                .filter(sink -> sinks.indexOf(sink.name().charAt(0)) >= 0)
                .forEach(sink -> all.add(new FlinkCrashCase(kind, sink, phase, List.of(stages))));
    cases.add("K", JobPhase.NEW, CLAIMED);
    cases.add("K", JobPhase.NEW, RESTORED);
    cases.add("K", JobPhase.NEW, OPENING_DECIDED);
    cases.add("KF", JobPhase.NEW, DECIDED);
    cases.add("KF", JobPhase.NEW, CHECKPOINTED);
    cases.add("KF", JobPhase.RUNNING, WRITTEN);
    cases.add("K", JobPhase.RUNNING, LETTERS_UNSENT);
    cases.add("KFI", JobPhase.RUNNING, DECIDED);
    cases.add("KFI", JobPhase.RUNNING, CHECKPOINTED);
    cases.add("FI", JobPhase.RUNNING, ADMITTED);
    cases.add("KF", JobPhase.RUNNING, HALF_COMMITTED);
    cases.add("KF", JobPhase.RUNNING, LETTERS_COMMITTED);
    cases.add("KI", JobPhase.RUNNING, ROWS_COMMITTED);
    cases.add("KFI", JobPhase.RUNNING, COMMITTED);
    cases.add("KF", JobPhase.RUNNING, CONFIRMED);
    cases.add("KF", JobPhase.LOADED, ROWS_COMMITTED);
    cases.add("KF", JobPhase.SAVING, SAVED);
    cases.add("K", JobPhase.STOPPING, DECIDED);
    cases.add("KF", JobPhase.STOPPING, CHECKPOINTED);
    cases.add("K", JobPhase.STOPPING, COMMITTED);
    cases.add("F", JobPhase.RUNNING, CHECKPOINTED, RESTORED);
    cases.add("KF", JobPhase.RUNNING, CHECKPOINTED, ROWS_COMMITTED);
    // A stale job that Flink restarts there keeps asking for the stream, so it would never end.
    if (kind != CrashKind.FREEZE) {
      cases.add("K", JobPhase.RUNNING, CHECKPOINTED, CLAIMED);
      cases.add("K", JobPhase.RUNNING, DECIDED, CLAIMED);
    }
    cases.add("K", JobPhase.RUNNING, DECIDED, RESTORED);
    cases.add("F", JobPhase.RUNNING, DECIDED, CHECKPOINTED);
    return all;
  }

  private interface CaseTable {
    /** The sinks are given by their initials. */
    void add(String sinks, JobPhase phase, CheckpointStage... stages);
  }

  @Override
  public String toString() {
    return "%s %s %s %s"
        .formatted(kind, sink, phase, String.join("+", stages.stream().map(Enum::name).toList()));
  }
}
