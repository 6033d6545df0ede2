package dev.penstock.flink.internal.gate;

import dev.penstock.flink.internal.plan.CheckpointFiles;
import dev.penstock.flink.internal.plan.GateMessage;
import dev.penstock.flink.internal.plan.JobBoard;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.flink.internal.plan.StepTrace;
import dev.penstock.flink.internal.sink.OutputRanges;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.loop.InputMonitor;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.stream.StreamSession;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a step of each checkpoint, and confirms it once every sink has committed it. A checkpoint
 * that is aborted leaves its step decided, since the sinks commit its rows with the next. It is for
 * one thread.
 */
final class CheckpointSteps implements AutoCloseable {
  /** How long a step that may be blocked waits for the commit of the one before. */
  private static final Duration LAST_COMMIT = Duration.ofSeconds(3);

  private static final Logger LOG = LoggerFactory.getLogger("dev.penstock.flink.FlinkStream");

  private static final int MAX_LOOKS = 100;

  private final JobPlan plan;
  private final StreamSession session;
  private final StreamStore store;
  private final KafkaCluster cluster;
  private final JobBoard board;
  private final String folder;
  private final WindowGate gate;
  private final List<String> sinks;
  private final InputProgress inputs;
  private final InputMonitor monitor;
  private GatheredStep gathered = new GatheredStep();
  private OutputRanges outputs;
  private GateState last;

  /** The path of a savepoint that may yet fail, with how often it was looked for. */
  private Optional<String> unproven = Optional.empty();

  private int looks;

  /**
   * A later launch finds this job's checkpoints by its steps, so its first checkpoint always is
   * one.
   */
  private boolean hasStep;

  /**
   * Takes the stream over.
   *
   * @param folder where Flink keeps this job's checkpoints
   */
  CheckpointSteps(
      JobPlan plan,
      HostedAttempt attempt,
      KafkaCluster cluster,
      JobBoard board,
      String folder,
      Optional<GateState> restored)
      throws IOException {
    this.plan = plan;
    this.cluster = cluster;
    this.board = board;
    this.folder = folder;
    session = attempt.run().stream();
    store = attempt.streams();
    gate = new WindowGate(plan.spec());
    sinks =
        Stream.concat(
                plan.facts().outputs().stream().map(AssetLayout::asset),
                Stream.of(GateOperator.LETTERS))
            .toList();
    outputs = OutputRanges.of(plan, cluster);
    last = new StreamTakeover(plan, session, cluster, gate, folder, restored).takeOver(store);
    inputs = new InputProgress(plan, cluster, last);
    monitor = new InputMonitor(attempt.run(), cluster, plan.offsets(cluster).topics());
    monitor.start();
    LOG.info(
        "{} runs on Flink from step {}, {}.",
        plan.pipelineId(),
        session.state().nextStep(),
        restored.isPresent() ? "with restored state" : "with no state");
  }

  /** Tells taps and screens what follows a checkpoint. */
  void announce(long checkpoint) throws IOException {
    board.post(inputs.notice(checkpoint, session.state().nextStep()));
  }

  void addLetter() {
    gathered.addLetter();
  }

  void add(GateMessage report) {
    if (report instanceof GateMessage.InputReport input) {
      gathered.addRead(input.read());
      inputs.add(input);
    } else if (report instanceof GateMessage.OutputReport output) {
      gathered.add(output);
      output.replayed().ifPresent(offset -> inputs.replayed("output " + output.asset(), offset));
    }
  }

  /**
   * Returns only if the checkpoint may complete, with the state that it is to keep.
   *
   * @param savepoint its path, if it is one
   */
  GateState decide(FlinkCheckpoint.CheckpointKind kind, long checkpoint, Optional<String> savepoint)
      throws IOException, InterruptedException {
    Optional<Instant> watermark = gathered.watermark(session.state(), inputs.watermark());
    inputs.advance(List.of(monitor.upstream(), session.upstream()));
    StepSubmission before = session.state().latest().orElseThrow();
    Optional<String> complete = kind.stopsJob() ? savepoint : provenSavepoint();
    if (kind == FlinkCheckpoint.CheckpointKind.SAVEPOINT) {
      unproven = savepoint;
      looks = 0;
    }
    if (!hasStep
        || kind.isSavepoint()
        || complete.isPresent()
        || !gathered.isEmpty()
        || !before.position().equals(inputs.position())
        || !before.watermark().equals(watermark)) {
      FlinkCheckpoint taken =
          new FlinkCheckpoint(
              kind,
              plan.job(),
              checkpoint,
              folder,
              savepoint.orElse(""),
              "",
              complete.or(() -> FlinkCheckpoint.of(before).flatMap(FlinkCheckpoint::savepoint)),
              outputs.floors(gathered.written()));
      StepSubmission step =
          gathered.submission(session.state(), gate, inputs.position(), watermark, taken);
      if (step.outputs().values().stream()
              .flatMap(it -> it.checks().stream())
              .anyMatch(
                  it -> it.outcome() != CheckOutcome.PASSED && it.severity() == Severity.ERROR)
          && !step.usesWaiver()
          && !plan.spec().policies().reportOnly()) {
        var unused = awaitCommits(LAST_COMMIT);
      }
      last = inputs.state(session.decide(step).marker(session.storeId(), Map.of()), taken);
      if (!hasStep || kind.isSavepoint()) {
        new StepTrace(last.step(), taken)
            .write(plan.facts().start().checkpoints(), plan.pipelineId());
      }
      hasStep = true;
    } else if (!session.state().decided().isEmpty()) {
      // Another job may have voided those steps, and then no further checkpoint may have them.
      var unused = session.refresh();
    }
    gathered = new GatheredStep();
    announce(checkpoint);
    return inputs.state(last.step(), last.taken());
  }

  /** Returns the path of the last savepoint once, when it has turned out to be complete. */
  private Optional<String> provenSavepoint() throws IOException {
    Optional<String> path = unproven;
    boolean exists = path.isPresent() && CheckpointFiles.isComplete(path.get());
    if (exists || ++looks > MAX_LOOKS) {
      unproven = Optional.empty();
    }
    return path.filter(any -> exists);
  }

  /** Confirms the steps that all sinks have committed, and returns whether none is left. */
  boolean confirmCommitted() throws IOException {
    if (!session.state().decided().isEmpty()) {
      long committed = board.committedBy(sinks);
      List<DecidedStep> done =
          session.state().decided().stream()
              .takeWhile(
                  step -> FlinkCheckpoint.of(step.submission()).orElseThrow().number() <= committed)
              .toList();
      if (!done.isEmpty()) {
        outputs = OutputRanges.of(plan, cluster);
        done.forEach(step -> session.confirm(step, outputs.of(step)));
      }
    }
    return session.state().decided().isEmpty();
  }

  /** As {@link #confirmCommitted}, and waits for the sinks for a while. */
  boolean awaitCommits(Duration patience) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!confirmCommitted()) {
      if (System.nanoTime() - start > patience.toNanos()) {
        return false;
      }
      Thread.sleep(20);
    }
    return true;
  }

  /** Does what need not hold a checkpoint up. */
  void tidy() {
    inputs.passOverMarkers();
  }

  /** Aborts the transactions that the sinks have prepared, for a job that will not be restarted. */
  void releaseReaders() {
    try {
      StreamStore.StreamSnapshot stream = store.peek(plan.pipelineId());
      StreamState state = stream.state();
      // This gate may have been cut off, while Flink has restarted the job around another.
      boolean replaced =
          state.job().equals(Optional.of(plan.job()))
              && !state.settledBy().equals(session.state().settledBy());
      List<DecidedStep> kept = FlinkCheckpoint.restorable(state);
      if (!replaced) {
        plan.transactions()
            .abort(
                cluster, name -> name.job().equals(plan.job()) && name.stepAmong(kept).isEmpty());
      }
    } catch (RuntimeException e) {
      LOG.warn(
          "Readers may wait for open transactions until you run 'pipeline streams release {}'. {}",
          plan.pipelineId(),
          e.getMessage());
    }
  }

  /** Shows the last position to Kafka's tools. */
  void mirror() {
    monitor.mirror();
  }

  @Override
  public void close() {
    monitor.close();
    inputs.close();
  }
}
