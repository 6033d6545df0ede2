package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.alert.AlertSource;
import dev.penstock.controlplane.internal.jdbc.alert.FailureCause;
import dev.penstock.controlplane.internal.jdbc.alert.TroubleRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.spec.AlertOccasion;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Decides which alerts a change of a run calls for, and words them. */
public final class RunAlerts {
  /** How long whoever launched a run has to try it again, before its failed attempt is told of. */
  private static final Duration RETRY_GRACE = Duration.ofMinutes(15);

  /** A run that one worker cannot launch is offered to another within a minute. */
  private static final Duration OFFER_GRACE = Duration.ofMinutes(2);

  /**
   * How long a stream must run well before it has recovered, so that one that flaps is told of
   * once.
   */
  public static final Duration STREAM_CALM = Duration.ofMinutes(5);

  private static final Duration RESTART_GRACE = Duration.ofMinutes(2);
  private static final String NOT_LAUNCHED = "launch.failed";

  private final StoreTx tx;
  private final RunRow run;
  private final AlertSource source;

  public RunAlerts(StoreTx tx, RunRow run) {
    this.tx = tx;
    this.run = run;
    source = run.alertSource(RunRepository.definition(tx, run));
  }

  /**
   * Tells of a run that has failed. If it may be tried again, that waits to see whether it is, but
   * not when the process that launched it has died and no worker will be offered it.
   */
  void attemptEnded(StatementBatch writes, Attempt.Outcome outcome, NextState next) {
    if (source.spec().alerts().isEmpty()) {
      return;
    }
    String cause = FailureCause.of(next.fault().orElseThrow(), run.attempt() > 0);
    if (source.spec().isStream()) {
      streamEnded(writes, next, cause);
      return;
    }
    if (next.status() == RunStatus.FAILED) {
      trouble(writes, AlertOccasion.FAILED, cause, inspect("pipeline runs retry " + run.runId()));
      return;
    }
    boolean orphaned = outcome == Attempt.Outcome.LOST && run.standing().dueAt().isEmpty();
    source.defer(
        writes,
        run.attempt(),
        orphaned ? Duration.ZERO : RETRY_GRACE,
        cause + " It can be tried again, and nobody has done so.",
        inspect("pipeline runs launch " + run.runId()));
  }

  /**
   * A supervisor restarts a stream, so neither one lost attempt nor each turn of a crash loop is
   * news.
   */
  private void streamEnded(StatementBatch writes, NextState next, String cause) {
    List<String> commands = inspect("pipeline streams show " + run.pipelineId());
    if (next.status() != RunStatus.FAILED) {
      source.defer(
          writes,
          run.attempt(),
          RESTART_GRACE,
          cause + " Nothing has launched it again.",
          commands);
    } else if (!repeatsFailure()) {
      trouble(writes, AlertOccasion.FAILED, cause, commands);
    }
  }

  /**
   * Whether the same channels heard that the run before failed, and this one had no time to
   * recover.
   */
  private boolean repeatsFailure() {
    RunRecord own = RunRecordReader.get(tx, run.runId());
    return own.openedAt().plus(STREAM_CALM).isAfter(EpochMicros.toInstant(tx.now()))
        && own.parentRunId()
            .flatMap(id -> RunRepository.find(tx, id))
            .filter(parent -> parent.status() == RunStatus.FAILED)
            .filter(
                parent ->
                    RunRepository.definition(tx, parent).alerts().equals(source.spec().alerts()))
            .isPresent();
  }

  /**
   * Tells of what has become of a run's output.
   *
   * @param detail for a blocked run, the checks that blocked it
   */
  void published(
      StatementBatch writes,
      Publication publication,
      Optional<StoredFailure> fault,
      String detail) {
    if (source.spec().alerts().isEmpty()) {
      return;
    }
    String show = "pipeline runs show " + run.runId();
    switch (publication) {
      case BLOCKED ->
          trouble(
              writes,
              AlertOccasion.BLOCKED,
              source.spec().isStream()
                  ? "A step failed the gate, so the stream has stopped. It was blocked "
                      + detail
                      + "."
                  : "Its output failed the gate. It was blocked " + detail + ".",
              List.of(show, "pipeline runs approve " + run.runId() + " --reason TEXT"));
      case VOID ->
          trouble(
              writes,
              AlertOccasion.FAILED,
              "Its output could not be published. " + FailureCause.of(fault.orElseThrow(), true),
              List.of(show, "pipeline runs retry " + run.runId()));
      case PUBLISHED, NONE -> {
        // A stream ends so when it is stopped. Its recovery is noticed while it runs.
        if (source.spec().afterPublish().isEmpty() && !source.spec().isStream()) {
          recover(writes);
        }
      }
      case PUBLISHING, SUPERSEDED, REJECTED -> {}
    }
  }

  /** Tells, once, of a run that a worker could not launch, unless another worker soon does. */
  public void notLaunched() {
    if (run.status() == RunStatus.READY
        && AuditTrail.latestTime(tx, NOT_LAUNCHED, run.runId()).isEmpty()) {
      tx.inBatch(
          writes -> {
            AuditTrail.change(writes, NOT_LAUNCHED, run.runId(), "it stays due");
            source.defer(
                writes,
                run.attempt(),
                OFFER_GRACE,
                "It is due, but no worker can launch it. The worker's log has the cause, such as a missing jar or folder.",
                List.of("pipeline runs launch " + run.runId()));
          });
    }
  }

  /** Tells of how an effect has ended, if it is the {@code after_publish} command. */
  public void effectEnded(String name, Effect.State outcome) {
    if (name.equals(EffectLedger.AFTER_PUBLISH) && outcome == Effect.State.LANDED) {
      tx.inBatch(this::recover);
    } else if (name.equals(EffectLedger.AFTER_PUBLISH)) {
      undelivered(outcome);
    }
  }

  private void undelivered(Effect.State outcome) {
    // A worker also gives a delivery up when it finds that newer output has replaced the run's.
    if (source.spec().alerts().isEmpty() || isReplaced()) {
      return;
    }
    boolean unknown = outcome == Effect.State.UNKNOWN;
    tx.inBatch(
        writes ->
            trouble(
                writes,
                AlertOccasion.FAILED,
                "Its output is published, but its after_publish command failed"
                    + (unknown ? ", and may or may not have taken effect." : "."),
                List.of(
                    unknown
                        ? "pipeline effects settle %s %s --landed|--not-landed --reason TEXT"
                            .formatted(run.runId(), EffectLedger.AFTER_PUBLISH)
                        : "pipeline runs launch " + run.runId())));
  }

  private boolean isReplaced() {
    return !source.spec().isIncremental()
        && VersionRepository.ofRun(tx, run.runId()).stream().noneMatch(Materialization::isCurrent);
  }

  private void recover(StatementBatch writes) {
    boolean isolated =
        source.spec().outputs().stream().anyMatch(it -> BackfillIsolation.isIsolated(it.asset()));
    if (!isolated && TroubleRepository.close(tx, source)) {
      // A recovery is the pipeline's news, and no part of a backfill's summary.
      new AlertSource(
              source.spec(),
              source.interval(),
              source.runId(),
              Optional.empty(),
              run.standing().dispatched())
          .queue(
              writes,
              AlertOccasion.RECOVERED,
              "It has succeeded, after it had failed, been blocked or been late.",
              List.of("pipeline runs show " + run.runId()));
    }
  }

  private void trouble(
      StatementBatch writes, AlertOccasion occasion, String cause, List<String> next) {
    source.queue(writes, occasion, cause, next);
    TroubleRepository.open(writes, source);
  }

  /** Only a program that Penstock has started has a log. */
  private List<String> inspect(String mend) {
    PipelineSpec.ProgramSpec program = source.spec().program();
    String show = "pipeline runs show " + run.runId();
    return run.attempt() > 0 && (!program.command().isEmpty() || !program.classpath().isEmpty())
        ? List.of("pipeline runs logs " + run.runId(), show, mend)
        : List.of(show, mend);
  }
}
