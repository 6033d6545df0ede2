package dev.penstock.flink.crash;

import dev.penstock.flink.internal.gate.GateOperator;
import dev.penstock.flink.internal.plan.CheckpointFiles;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.protocol.StreamStore;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds the threads of one job at a stage, and tells the test when it has one. The stage is that of
 * the first step with rows that the job decides or restores.
 */
final class StageTrap {
  private static final Map<String, StageTrap> SET = new ConcurrentHashMap<>();
  private static final Map<String, StageTrap> FOR_TAKEOVER = new ConcurrentHashMap<>();

  private final String stream;
  private final @Nullable CheckpointStage stage;
  private final CompletableFuture<Boolean> fails = new CompletableFuture<>();
  private volatile @Nullable StepSubmission step;

  /** Without a stage, it holds nothing. */
  StageTrap(String stream, @Nullable CheckpointStage stage) {
    this.stream = stream;
    this.stage = stage;
  }

  static StageTrap of(String stream) {
    return SET.computeIfAbsent(stream, any -> new StageTrap(stream, null));
  }

  void set() {
    SET.put(stream, this);
  }

  /** Sets it once the next attempt begins, so that what is left of this one cannot spring it. */
  void setAtTakeover() {
    FOR_TAKEOVER.put(stream, this);
  }

  /** Lets the threads go on, or has them throw. */
  void open(boolean failing) {
    fails.complete(failing);
  }

  void beforeStore(String call, Object[] arguments) throws Exception {
    switch (call) {
      case "state" -> {
        Optional.ofNullable(FOR_TAKEOVER.remove(stream)).ifPresent(StageTrap::set);
        JobHost.tell(stream, "takeover", "");
      }
      case "restore" -> holdAt(CheckpointStage.CLAIMED, true);
      case "decide" -> {
        choose((StepSubmission) arguments[1]);
        holdAt(CheckpointStage.WRITTEN, arguments[1].equals(step));
      }
      case "confirm" -> holdAt(CheckpointStage.COMMITTED, isChosen((Long) arguments[1]));
      default -> {}
    }
  }

  void afterStore(String call, Object[] arguments, Object reply) throws Exception {
    switch (call) {
      case "restore" -> {
        holdAt(CheckpointStage.RESTORED, true);
        ((StreamStore.StreamReply) reply).state().decided().forEach(it -> choose(it.submission()));
      }
      case "decide" -> {
        holdAt(CheckpointStage.OPENING_DECIDED, true);
        holdAt(CheckpointStage.DECIDED, arguments[1].equals(step));
        if ((stage == CheckpointStage.SAVED || stage == CheckpointStage.LETTERS_UNSENT)
            && arguments[1].equals(step)) {
          // No checkpoint is due, or this one waits for the letters, so the job stays at this
          // stage.
          announce();
        }
      }
      case "confirm" -> holdAt(CheckpointStage.CONFIRMED, isChosen((Long) arguments[1]));
      case "peek" -> {
        if (stage == CheckpointStage.ADMITTED && isInCommitter() && isComplete()) {
          JobHost.tell(stream, "admitted", "");
          hold();
        }
      }
      default -> {}
    }
  }

  void beforeWrite(String sink) throws Exception {
    if (stage == CheckpointStage.LETTERS_UNSENT && sink.equals(GateOperator.LETTERS)) {
      pause();
    }
  }

  void beforeCommit(String sink, int subtask) throws Exception {
    if (stage != null && stage.holds(sink, subtask) && isComplete()) {
      hold();
    }
  }

  void read(long order) throws Exception {
    JobHost.tell(stream, "read " + order, "");
    if (stage == CheckpointStage.SAVED && step != null) {
      hold();
    }
  }

  private void choose(StepSubmission candidate) {
    if (step == null && candidate.outputs().values().stream().anyMatch(it -> it.rows() > 0)) {
      step = candidate;
    }
  }

  private boolean isChosen(long number) {
    return step != null && step.number() == number;
  }

  /** A committer that is busy with an earlier checkpoint keeps this one from completing. */
  private boolean isComplete() throws IOException {
    return step != null
        && CheckpointFiles.completed(FlinkCheckpoint.of(step).orElseThrow()).isPresent();
  }

  private static boolean isInCommitter() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(it -> it.getMethodName().equals("commit")));
  }

  private void holdAt(CheckpointStage reached, boolean inStep) throws Exception {
    if (stage == reached && inStep) {
      hold();
    }
  }

  private void hold() throws Exception {
    if (!fails.isDone()) {
      announce();
    }
    pause();
  }

  private void pause() throws Exception {
    if (fails.get()) {
      JobHost.tell(stream, "failed", "");
      throw new IllegalStateException("The test has failed this task at " + stage + ".");
    }
  }

  private void announce() {
    JobHost.tell(stream, "held " + stage, step == null ? "" : JsonCodec.write(step));
  }
}
