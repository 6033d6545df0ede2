package dev.penstock.controlplane.internal.jdbc.stream;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.pause.PauseRepository;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.step.StepRepository;
import dev.penstock.controlplane.internal.jdbc.step.StreamStateRepository;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Reads the status and the history of streams. */
public final class StreamStatuses {
  private static final int MAX_HISTORY = 1_000;

  private StreamStatuses() {}

  public static List<StreamStatus> all(StoreTx tx) {
    return StreamStateRepository.pipelines(tx).stream()
        .flatMap(id -> latestRun(tx, id).stream())
        .map(run -> of(tx, run))
        .toList();
  }

  /**
   * The latest run of a stream.
   *
   * @param verb what the caller is about to do, for the message if there is no such stream
   */
  public static RunRow requireRun(StoreTx tx, String verb, String pipelineId) {
    return latestRun(tx, pipelineId)
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot %s %s: no stream of that name has been launched here%s. 'pipeline streams list' shows those that have."
                        .formatted(
                            verb,
                            SafeText.quote(pipelineId),
                            SpellingHint.hint(pipelineId, StreamStateRepository.pipelines(tx)))));
  }

  /** The status of the stream whose latest run this is. */
  public static StreamStatus of(StoreTx tx, RunRow run) {
    PipelineSpec definition = RunRepository.definition(tx, run);
    StreamSpec settings = definition.stream().orElseThrow();
    StreamState state = StreamStateRepository.get(tx, run.pipelineId());
    StreamHealthRules rules =
        new StreamHealthRules(
            run,
            settings,
            state,
            isHeld(tx, run) ? Optional.of(RunRepository.attemptStart(tx, run)) : Optional.empty(),
            PauseRepository.find(tx, run.pipelineId()),
            EpochMicros.toInstant(tx.now()));
    StreamHealthRules.HealthFinding finding = rules.finding();
    Optional<String> approvalId =
        state
            .orders()
            .askedReset()
            .map(StreamOrders.ResetOrder::approvalId)
            .or(
                () ->
                    run.standing()
                        .approvalId()
                        .filter(id -> run.publication() == Publication.BLOCKED));
    return new StreamStatus(
        run.pipelineId(),
        definition.owner(),
        settings,
        definition.outputs().stream().map(OutputSpec::asset).toList(),
        finding.health(),
        finding.cause(),
        rules.next(finding),
        run.runId(),
        state.head().map(DecidedStep::number),
        state.head().map(DecidedStep::decidedAt),
        state.decided().size(),
        state.position(),
        state.watermark(),
        rules.lag(),
        state.totals(),
        approvalId,
        state
            .head()
            .flatMap(step -> FlinkCheckpoint.of(step.submission()))
            .flatMap(FlinkCheckpoint::savepoint));
  }

  public static StreamStore.StreamSnapshot snapshot(StoreTx tx, String pipelineId) {
    Optional<RunRow> run = latestRun(tx, pipelineId);
    StreamState state = StreamStateRepository.get(tx, pipelineId);
    return new StreamStore.StreamSnapshot(
        StoreSchema.storeId(tx),
        state,
        run.map(RunRow::runId),
        run.filter(it -> it.status() == RunStatus.RUNNING)
            .map(
                it ->
                    new StreamStore.StreamHolder(
                        new AttemptStore.AttemptLease(it.runId(), it.attempt()),
                        isHeld(tx, it),
                        state.settledBy().equals(Optional.of(it.attemptName())))));
  }

  /** The newest versions of the outputs that the run has. */
  public static List<StepRecord> history(
      StoreTx tx, RunRow run, Optional<Long> beforeStep, int limit) {
    if (limit < 1 || limit > MAX_HISTORY) {
      throw PipelineException.invalid(
          "Cannot list " + limit + " steps: ask for 1 to 1,000 at a time.");
    }
    List<StepRecord> newest =
        RunRepository.definition(tx, run).outputs().stream()
            .flatMap(
                output ->
                    StepRepository.newest(
                        tx, output.asset(), beforeStep.orElse(Long.MAX_VALUE), limit)
                        .stream())
            .sorted(Comparator.comparingLong(record -> -record.steps().lastStep()))
            .toList();
    // A page has all versions that end in its last step, so that the next page can start before it.
    long oldest = newest.size() > limit ? newest.get(limit - 1).steps().lastStep() : 0;
    return newest.stream().filter(record -> record.steps().lastStep() >= oldest).toList();
  }

  /** Whether a job holds a live lease on the run. */
  static boolean isHeld(StoreTx tx, RunRow run) {
    return run.status() == RunStatus.RUNNING && !run.hasExpired(tx.now());
  }

  /** Empty unless the pipeline's latest run is a stream's. */
  public static Optional<RunRow> latestRun(StoreTx tx, String pipelineId) {
    return RunRepository.findLatest(tx, NewRun.streamKey(pipelineId))
        .filter(run -> RunRepository.definition(tx, run).isStream());
  }
}
