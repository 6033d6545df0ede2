package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.step.StepRepository;
import dev.penstock.controlplane.internal.jdbc.step.StreamStateRepository;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.context.LineageRun;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Every change of a run's status. The caller has locked the run's row. */
public final class RunTransitions {
  private static final String CLAIM =
      """
      UPDATE pipeline_run
      SET status = 'RUNNING', attempt = attempt + 1,
        run_order = coalesce(run_order, (SELECT max(id) FROM pipeline_audit WHERE subject = :runId)),
        lease_until = :until, waiting_for = '[]', progress = '{}', failure = NULL, dead_letters = NULL
      WHERE run_id = :runId AND attempt = :attempt AND status IN ('WAITING', 'READY')
      """;
  private static final String START_ATTEMPT =
      """
      INSERT INTO pipeline_attempt (run_id, attempt, attempt_id, worker, git_sha, git_url, image_digest, namespace, origin,
         outcome, started_at, lineage_id)
      VALUES (:runId, :attempt, :attemptId, :worker, :gitSha, :gitUrl, :imageDigest, :namespace,
        :origin, 'RUNNING', :now, :lineageId)
      """;
  private static final String MOVE =
      """
      UPDATE pipeline_run
      SET status = :status, publication = :publication, failure = :failure, lease_until = NULL,
        waiting_for = :waitingFor, ended_at = :endedAt,
        due_at = CASE WHEN due_at IS NOT NULL AND :staysDue THEN CAST(:dueAt AS BIGINT) END
      WHERE run_id = :runId AND attempt = :attempt AND ended_at IS NULL
      """;
  private static final String END_ATTEMPT =
      """
      UPDATE pipeline_attempt SET outcome = :outcome, failure = :failure, ended_at = :now, silent_from = :silentFrom
      WHERE run_id = :runId AND attempt = :attempt AND outcome = 'RUNNING'
      """;

  private static final String END_PUBLISHING =
      """
      UPDATE pipeline_run SET publication = :publication, failure = :failure
      WHERE run_id = :runId AND attempt = :attempt AND publication = 'PUBLISHING'
      """;

  private static final String UNBLOCK =
      """
      UPDATE pipeline_run SET publication = :publication, waived = :waived
      WHERE run_id = :runId AND attempt = :attempt AND publication = 'BLOCKED'
      """;

  private final StoreTx tx;
  private final RunRow run;

  public RunTransitions(StoreTx tx, RunRow run) {
    this.tx = tx;
    this.run = run;
  }

  /**
   * Starts the next attempt. The id of the first attempt's event becomes the run's order, so the
   * caller must hold its inputs still until it commits.
   */
  public void claim(LaunchCommand launch, Duration lease) {
    long until = tx.now() + EpochMicros.of(lease);
    tx.inBatch(writes -> claim(writes, launch, () -> guarded(writes, CLAIM).bind("until", until)));
  }

  /** Starts the next attempt, where {@code writeRow} adds the statement that writes the run. */
  public void claim(StatementBatch writes, LaunchCommand launch, Runnable writeRow) {
    int attempt = run.attempt() + 1;
    String detail = "attempt " + attempt + " by " + launch.worker().name();
    AuditTrail.event(writes, run.runId(), attempt, RunEvent.Type.STARTED, detail);
    writeRow.run();
    writes
        .add(START_ATTEMPT)
        .bind("runId", run.runId())
        .bind("attempt", attempt)
        .bind("attemptId", launch.attemptId())
        .bind("lineageId", LineageRun.id(run.runId(), attempt).toString())
        .bind("worker", launch.worker().name())
        .bind("gitSha", launch.worker().gitSha())
        .bind("gitUrl", launch.worker().gitUrl())
        .bind("namespace", launch.worker().namespace())
        .bind("origin", JsonCodec.write(launch.origin()))
        .bind("imageDigest", launch.worker().imageDigest())
        .bind("now", tx.now());
  }

  /** Ends a wait for inputs, for the end of a pause, or for a place in a pool. */
  public void wake() {
    move(NextState.ready(Optional.empty(), Duration.ZERO));
    AuditTrail.change(tx, "wait.ended", run.runId(), "it may start");
  }

  /** Ends a wait for an approval. */
  public void allow(String why) {
    move(NextState.ready(Optional.empty(), Duration.ZERO));
    event(RunEvent.Type.APPROVED, why);
  }

  /** Records that a blocked run was approved. {@link #unblock} follows. */
  public void waive(String detail) {
    event(RunEvent.Type.APPROVED, detail);
  }

  /** Gives an approved run the publication that placing its versions has led to. */
  public void unblock(Publication publication, String detail) {
    unblock(publication, true, detail);
  }

  /** Ends a blocked run that nobody has decided on, and that later runs have replaced. */
  public void giveUp(String why) {
    ApprovalRepository.withdraw(tx, run.runId(), why);
    unblock(Publication.SUPERSEDED, false, why);
  }

  private void unblock(Publication publication, boolean waived, String detail) {
    tx.inBatch(
        writes -> {
          guarded(writes, UNBLOCK).bind("publication", publication.name()).bind("waived", waived);
          new RunAlerts(tx, run).published(writes, publication, Optional.empty(), detail);
          event(writes, eventOf(publication), detail);
        });
  }

  /** Ends a run that is blocked, or waits for an approval. */
  public void reject(String why) {
    if (run.publication() == Publication.BLOCKED) {
      unblock(Publication.REJECTED, false, why);
    } else {
      move(NextState.cancelled(Publication.REJECTED, "Rejected by " + tx.actor() + because(why)));
      event(RunEvent.Type.REJECTED, why);
    }
  }

  public void await(List<String> missing) {
    move(NextState.waiting(missing));
    if (run.status() != RunStatus.WAITING) {
      event(RunEvent.Type.WAITING, "for " + String.join(", ", missing));
    }
  }

  /** Ends the attempt, and leaves the run READY if another is worth making and allowed. */
  public void failAttempt(Attempt.Outcome outcome, StoredFailure fault, int maxAttempts) {
    end(
        outcome,
        fault,
        NextState.afterFailure(run.attempt() - attemptsSpared(), maxAttempts, outcome, fault));
  }

  /** A stream's attempts are counted from the latest one that committed a step. */
  private int attemptsSpared() {
    return !RunRepository.definition(tx, run).isStream()
        ? 0
        : StreamStateRepository.get(tx, run.pipelineId())
            .head()
            .filter(step -> step.runId().equals(run.runId()))
            .map(step -> step.attempt() - 1)
            .orElse(0);
  }

  /**
   * Ends the run of a stream that was stopped or upgraded.
   *
   * @param outcome that of its attempt, if one is running
   */
  public void endStream(Attempt.Outcome outcome, String detail) {
    Publication publication =
        StepRepository.hasConfirmed(tx, run.runId()) ? Publication.PUBLISHED : Publication.NONE;
    ApprovalRepository.withdraw(tx, run.runId(), detail);
    tx.inBatch(
        writes -> {
          endAttempt(writes, outcome, Optional.empty());
          move(writes, NextState.succeeded(publication));
          event(writes, eventOf(publication), detail);
        });
  }

  public void loseAttempt(int maxAttempts) {
    String message =
        "The lease of attempt %s ran out at %s: its worker died, froze or lost the store."
            .formatted(run.attempt(), EpochMicros.toInstant(run.leaseUntil().orElseThrow()));
    failAttempt(
        Attempt.Outcome.LOST, StoredFailure.of(FailureClass.TRANSIENT, message), maxAttempts);
  }

  /** Ends the run, and its attempt if one is running, whatever the fault says of retrying. */
  public void fail(StoredFailure fault) {
    end(Attempt.Outcome.FAILED, fault, NextState.failed(fault));
  }

  public void cancel(String why) {
    tx.inBatch(writes -> endAttempt(writes, Attempt.Outcome.CANCELLED, Optional.empty()));
    move(NextState.cancelled(Publication.NONE, "Cancelled by " + tx.actor() + because(why)));
    ApprovalRepository.withdraw(tx, run.runId(), "the run was cancelled");
    event(RunEvent.Type.CANCELLED, why);
  }

  public void succeed(StatementBatch writes, Publication publication, String detail) {
    endAttempt(writes, Attempt.Outcome.SUCCEEDED, Optional.empty());
    move(writes, NextState.succeeded(publication));
    new RunAlerts(tx, run).published(writes, publication, Optional.empty(), detail);
    event(writes, eventOf(publication), detail);
  }

  /** Moves a pending publication to PUBLISHED or SUPERSEDED or, with a cause, to VOID. */
  public void endPublishing(Publication publication, Optional<StoredFailure> cause, String detail) {
    tx.inBatch(
        writes -> {
          guarded(writes, END_PUBLISHING)
              .bind("publication", publication.name())
              .bind("failure", FailureColumn.write(cause));
          new RunAlerts(tx, run).published(writes, publication, cause, detail);
          event(writes, eventOf(publication), detail);
        });
  }

  private void end(Attempt.Outcome outcome, StoredFailure fault, NextState next) {
    tx.inBatch(
        writes -> {
          endAttempt(writes, outcome, Optional.of(fault));
          move(writes, next);
          new RunAlerts(tx, run).attemptEnded(writes, outcome, next);
        });
    RunEvent.Type type =
        outcome == Attempt.Outcome.LOST ? RunEvent.Type.ATTEMPT_LOST : RunEvent.Type.ATTEMPT_FAILED;
    boolean runFailed = next.status() == RunStatus.FAILED;
    if (runFailed && run.status() == RunStatus.WAITING) {
      ApprovalRepository.withdraw(tx, run.runId(), "the run failed");
    }
    event(
        runFailed ? RunEvent.Type.FAILED : type,
        fault.failureClass() + because(next.fault().orElseThrow().message()));
  }

  private void endAttempt(
      StatementBatch writes, Attempt.Outcome outcome, Optional<StoredFailure> fault) {
    if (run.status() == RunStatus.RUNNING) {
      guarded(writes, END_ATTEMPT)
          .bind("outcome", outcome.name())
          .bind("silentFrom", silentFrom(outcome))
          .bind("failure", FailureColumn.write(fault))
          .bind("now", tx.now());
    }
  }

  /**
   * Returns the last heartbeat of an attempt that somebody else ends after its lease has run out.
   */
  private Optional<Long> silentFrom(Attempt.Outcome outcome) {
    boolean unreported = outcome == Attempt.Outcome.LOST || outcome == Attempt.Outcome.CANCELLED;
    return run.leaseUntil()
        .filter(until -> unreported && until <= tx.now())
        .map(until -> until - EpochMicros.of(RunRepository.definition(tx, run).limits().lease()));
  }

  private void move(NextState next) {
    tx.inBatch(writes -> move(writes, next));
  }

  private void move(StatementBatch writes, NextState next) {
    guarded(writes, MOVE)
        .bind("staysDue", next.dueIn().isPresent())
        .bind("dueAt", tx.now() + EpochMicros.of(next.dueIn().orElse(Duration.ZERO)))
        .bind("status", next.status().name())
        .bind("publication", next.publication().name())
        .bind("failure", FailureColumn.write(next.fault()))
        .bind("waitingFor", JsonCodec.write(next.waitingFor()))
        .bind("endedAt", Optional.of(tx.now()).filter(now -> next.status().isFinal()));
  }

  private StatementBatch.BatchedStatement guarded(StatementBatch writes, String sql) {
    return writes
        .add(sql)
        .bind("runId", run.runId())
        .bind("attempt", run.attempt())
        .requireOneRow("Run " + run.runId() + " changed while it was locked");
  }

  private void event(RunEvent.Type type, String detail) {
    tx.inBatch(writes -> event(writes, type, detail));
  }

  private void event(StatementBatch writes, RunEvent.Type type, String detail) {
    int attempt = run.isActive() && !run.standing().waived() ? run.attempt() : 0;
    AuditTrail.event(writes, run.runId(), attempt, type, detail);
  }

  private static RunEvent.Type eventOf(Publication publication) {
    return switch (publication) {
      case NONE -> RunEvent.Type.SUCCEEDED;
      case BLOCKED -> RunEvent.Type.BLOCKED;
      case PUBLISHING -> RunEvent.Type.PUBLISHING;
      case VOID -> RunEvent.Type.VOID;
      case PUBLISHED -> RunEvent.Type.PUBLISHED;
      case SUPERSEDED -> RunEvent.Type.SUPERSEDED;
      case REJECTED -> RunEvent.Type.REJECTED;
    };
  }

  private static String because(String why) {
    return why.isEmpty() ? "" : ": " + why;
  }
}
