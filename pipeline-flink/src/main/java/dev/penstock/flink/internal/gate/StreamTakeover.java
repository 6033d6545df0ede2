package dev.penstock.flink.internal.gate;

import dev.penstock.flink.internal.plan.CheckpointFiles;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.flink.internal.plan.StepTrace;
import dev.penstock.flink.internal.sink.BuiltSinks;
import dev.penstock.flink.internal.sink.OutputRanges;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Publication;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.core.fs.Path;

/**
 * Takes a stream over for the job of a gate that has just claimed it. It voids the steps that the
 * restored state lacks, aborts their transactions, and so admits the job's sinks. A stream's first
 * start, and a reset, make an opening step.
 */
record StreamTakeover(
    JobPlan plan,
    StreamSession session,
    KafkaCluster cluster,
    WindowGate gate,
    String folder,
    Optional<GateState> restored) {

  /** Returns the state that the gate goes on from. */
  GateState takeOver(StreamStore store) throws IOException {
    StreamState state = session.refresh();
    Optional<StreamOrders.ResetOrder> reset = state.orders().approvedReset();
    makeNewFolders(state);
    Optional<StepTrace> lost =
        StepTrace.latest(plan.facts().start().checkpoints(), plan.pipelineId(), session.storeId())
            .filter(it -> it.isAheadOf(state));
    RestoreRules rules = new RestoreRules(plan, state, restored, lost);
    if (reset.isPresent()) {
      rules.requireFitting(
          reset.get(), folder, restored.filter(it -> wasVoid(store, it.step())).isPresent());
      StreamPosition position = position();
      settleForReset(state, lost);
      return open(position);
    }
    Optional<DecidedStep> last = rules.lastStep();
    rules.requireNoneLater(last);
    StreamPosition position = position();
    for (DecidedStep step : state.decided()) {
      FlinkCheckpoint taken = FlinkCheckpoint.of(step.submission()).orElseThrow();
      if (step.number() > last.map(DecidedStep::number).orElse(0L)
          && taken.kind() != FlinkCheckpoint.CheckpointKind.OPENING
          && !taken.job().equals(plan.job())) {
        CheckpointFiles.obstruct(taken);
      }
    }
    abortOthers(
        state.decided().stream()
            .filter(step -> step.number() <= last.map(DecidedStep::number).orElse(0L))
            .toList());
    // A stale job may have completed its checkpoint, and committed, before its transactions were
    // aborted.
    rules.requireNoneLater(last);
    var unused =
        session.restore(plan.job(), last.map(step -> step.marker(session.storeId(), Map.of())));
    return restored.isEmpty() || !state.find(restored.get().step().version()).equals(last)
        ? open(position)
        : at(last.orElseThrow(), position);
  }

  /**
   * Flink makes a folder only for its first row, and a reader takes a missing one for a disk that
   * is not mounted.
   */
  private void makeNewFolders(StreamState state) throws IOException {
    for (AssetLayout output : plan.facts().outputs()) {
      Optional<Path> folder = BuiltSinks.folder(output);
      if (folder.isPresent()
          && state
              .head()
              .filter(step -> step.submission().outputs().containsKey(output.asset()))
              .isEmpty()) {
        folder.get().getFileSystem().mkdirs(folder.get());
      }
    }
  }

  private boolean wasVoid(StreamStore store, StepMarker step) {
    return store.history(plan.pipelineId(), Optional.of(step.step() + 1), 1).stream()
        .anyMatch(
            it ->
                it.version().version().equals(step.version())
                    && it.version().publication() == Publication.VOID);
  }

  /** Fails if the inputs no longer have what comes next. */
  private StreamPosition position() {
    StreamPosition start = plan.facts().start().position();
    return plan.offsets(cluster)
        .resume(
            start.overlaidWith(restored.map(GateState::position).orElse(StreamPosition.NONE)),
            false);
  }

  /**
   * A step whose checkpoint is complete may have committed in part, and a reset keeps it from
   * committing the rest.
   */
  private void settleForReset(StreamState state, Optional<StepTrace> lost) throws IOException {
    abortOthers(List.of());
    Optional<DecidedStep> doubtful = Optional.empty();
    for (DecidedStep step : state.decided()) {
      FlinkCheckpoint taken = FlinkCheckpoint.of(step.submission()).orElse(null);
      if (taken != null
          && taken.kind() != FlinkCheckpoint.CheckpointKind.OPENING
          && CheckpointFiles.committing(state, taken).isPresent()) {
        doubtful = Optional.of(step);
      }
    }
    doubtful.ifPresent(
        step ->
            session.invalidate(
                step,
                OutputRanges.of(plan, cluster).of(step),
                "it was reset while step %s was being committed, which may so lack rows, and the next launch carries the reset out"
                    .formatted(step.number())));
    // By a step that it does not know, the store sees that it was restored from a backup.
    Optional<StepMarker> shown =
        Stream.concat(lost.map(StepTrace::step).stream(), restored.map(GateState::step).stream())
            .filter(it -> state.find(it.version()).isEmpty())
            .max(Comparator.comparingLong(StepMarker::step));
    StreamState settled = session.recover((storeId, before) -> shown);
    var unused =
        session.restore(
            plan.job(), settled.head().map(step -> step.marker(session.storeId(), Map.of())));
  }

  /** This job's own writers abort what it has left open. */
  private void abortOthers(List<DecidedStep> kept) {
    plan.transactions()
        .abort(
            cluster,
            name ->
                !name.job().equals(plan.job())
                    && name.stepAmong(kept).isEmpty()
                    && restored.filter(it -> name.isCommittedBy(it.taken())).isEmpty());
  }

  private GateState open(StreamPosition position) {
    StreamState state = session.state();
    FlinkCheckpoint opening =
        new FlinkCheckpoint(
            FlinkCheckpoint.CheckpointKind.OPENING,
            plan.job(),
            0,
            folder,
            restored.flatMap(any -> plan.facts().start().state()).orElse(""),
            restored.map(it -> it.step().version()).orElse(""),
            state.latest().flatMap(FlinkCheckpoint::of).flatMap(FlinkCheckpoint::savepoint),
            Map.of());
    WindowGate.JudgedStep judged = gate.judge(state, Instant.now(), 0, 0, Map.of());
    boolean reset = state.orders().approvedReset().isPresent();
    DecidedStep step =
        session.decide(
            new StepSubmission(
                state.nextStep(),
                UniqueIds.next(),
                reset,
                position,
                state.watermark(),
                0,
                0,
                judged.outputs(),
                opening.restorePoint(),
                judged.window()));
    OutputRanges ranges = OutputRanges.of(plan, cluster);
    session.confirm(
        step, reset ? ranges.above(ranges.floors(judged.outputs().keySet())) : Map.of());
    return at(step, position);
  }

  private GateState at(DecidedStep step, StreamPosition position) {
    return new GateState(
        step.marker(session.storeId(), Map.of()),
        FlinkCheckpoint.of(step.submission()).orElseThrow(),
        position,
        restored.flatMap(GateState::watermark),
        restored.map(GateState::times).orElse(Map.of()));
  }
}
