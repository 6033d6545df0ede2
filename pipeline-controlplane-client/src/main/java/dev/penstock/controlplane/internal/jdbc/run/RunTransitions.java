package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.sql.Update;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.context.LineageRun;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Every change of a run's status. The caller has locked the run's row. */
public final class RunTransitions {
  /**
   * How long the worker that ended a due run has, to finish with it, before another is asked to.
   */
  private static final Duration WRAP_UP = Duration.ofSeconds(10);

  private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);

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
      UPDATE pipeline_attempt SET outcome = :outcome, failure = :failure, ended_at = :now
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
   * Starts the next attempt. The id of the first one's event becomes the run's order, so the caller
   * holds its inputs still until it commits.
   */
  public void claim(LaunchCommand launch, Duration lease) {
    claim(launch, () -> changeOne(tx.update(CLAIM).bind("until", tx.now() + EpochMicros.of(lease))));
  }

  /** As above, where {@code writeRow} inserts a new run as claimed. */
  public void claim(LaunchCommand launch, Runnable writeRow) {
    int attempt = run.attempt() + 1;
    String detail = "attempt " + attempt + " by " + launch.worker().name();
    AuditTrail.event(tx, run.runId(), attempt, RunEvent.Type.STARTED, detail);
    writeRow.run();
    tx.update(START_ATTEMPT)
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
        .bind("now", tx.now())
        .send();
  }

  /** Ends a wait for inputs. */
  public void wake() {
    move(
        RunStatus.READY, Publication.NONE, Optional.empty(), List.of(), Optional.of(Duration.ZERO));
    AuditTrail.change(tx, "wait.ended", run.runId(), "it may start");
  }

  /** Ends a wait for an approval. */
  public void allow(String why) {
    move(
        RunStatus.READY, Publication.NONE, Optional.empty(), List.of(), Optional.of(Duration.ZERO));
    event(RunEvent.Type.APPROVED, why);
  }

  /** Comes before {@link #unblock}. */
  public void waive(String detail) {
    event(RunEvent.Type.APPROVED, detail);
  }

  /** Moves a blocked run on, to where its slots have taken it. */
  public void unblock(Publication publication, String detail) {
    unblock(publication, true, detail);
  }

  /** Ends a blocked run that nobody has decided on, and that later ones have replaced. */
  public void giveUp(String why) {
    ApprovalRepository.withdraw(tx, run.runId(), why);
    unblock(Publication.SUPERSEDED, false, why);
  }

  private void unblock(Publication publication, boolean waived, String detail) {
    changeOne(tx.update(UNBLOCK).bind("publication", publication.name()).bind("waived", waived));
    event(eventOf(publication), detail);
  }

  /** Ends a run that is blocked, or waits for an approval. */
  public void reject(String why) {
    if (run.publication() == Publication.BLOCKED) {
      unblock(Publication.REJECTED, false, why);
      return;
    }
    StoredFailure fault = StoredFailure.of(FailureClass.CANCELLED, "Rejected by " + tx.actor() + because(why));
    move(
        RunStatus.CANCELLED, Publication.REJECTED, Optional.of(fault), List.of(), Optional.empty());
    event(RunEvent.Type.REJECTED, why);
  }

  public void await(List<String> missing) {
    move(
        RunStatus.WAITING, Publication.NONE, Optional.empty(), missing, Optional.of(Duration.ZERO));
    if (run.status() != RunStatus.WAITING) {
      event(RunEvent.Type.WAITING, "for " + String.join(", ", missing));
    }
  }

  /** Ends the attempt, and leaves the run READY if another is worth making and allowed. */
  public void failAttempt(Attempt.Outcome outcome, StoredFailure fault, int maxAttempts) {
    endAttempt(outcome, Optional.of(fault));
    if (fault.isRetryable() && run.attempt() < maxAttempts) {
      Duration pause =
          outcome == Attempt.Outcome.LOST
              ? Duration.ZERO
              : FIRST_PAUSE.multipliedBy(1L << Math.min(run.attempt() - 1, 6));
      move(RunStatus.READY, Publication.NONE, Optional.of(fault), List.of(), Optional.of(pause));
      event(
          outcome == Attempt.Outcome.LOST
              ? RunEvent.Type.ATTEMPT_LOST
              : RunEvent.Type.ATTEMPT_FAILED,
          fault.failureClass() + because(fault.message()));
    } else if (fault.isRetryable()) {
      String last = " That was the last of " + SafeText.count(maxAttempts, "attempt") + ".";
      failRun(new StoredFailure(fault.failureClass(), fault.message() + last, false));
    } else {
      failRun(fault);
    }
  }

  public void loseAttempt(int maxAttempts) {
    String message =
        "The lease of attempt %s ran out at %s: its worker died, froze or lost the store."
            .formatted(run.attempt(), EpochMicros.toInstant(run.leaseUntil().orElseThrow()));
    failAttempt(Attempt.Outcome.LOST, StoredFailure.of(FailureClass.TRANSIENT, message), maxAttempts);
  }

  /** Ends the run, and its attempt if one is running, whatever the fault says of retrying. */
  public void fail(StoredFailure fault) {
    endAttempt(Attempt.Outcome.FAILED, Optional.of(fault));
    failRun(fault);
  }

  public void cancel(String why) {
    endAttempt(Attempt.Outcome.CANCELLED, Optional.empty());
    StoredFailure fault = StoredFailure.of(FailureClass.CANCELLED, "Cancelled by " + tx.actor() + because(why));
    move(RunStatus.CANCELLED, Publication.NONE, Optional.of(fault), List.of(), Optional.empty());
    ApprovalRepository.withdraw(tx, run.runId(), "the run was cancelled");
    event(RunEvent.Type.CANCELLED, why);
  }

  public void succeed(Publication publication, String detail) {
    endAttempt(Attempt.Outcome.SUCCEEDED, Optional.empty());
    move(RunStatus.SUCCEEDED, publication, Optional.empty(), List.of(), Optional.of(WRAP_UP));
    event(eventOf(publication), detail);
  }

  /** To PUBLISHED or SUPERSEDED or, with a cause, to VOID. */
  public void endPublishing(Publication publication, Optional<StoredFailure> cause, String detail) {
    changeOne(
        tx.update(END_PUBLISHING)
            .bind("publication", publication.name())
            .bind("failure", FailureColumn.write(cause)));
    event(eventOf(publication), detail);
  }

  private void failRun(StoredFailure fault) {
    move(
        RunStatus.FAILED,
        Publication.NONE,
        Optional.of(fault),
        List.of(),
        Optional.of(Duration.ZERO).filter(now -> fault.isRetryable()));
    if (run.status() == RunStatus.WAITING) {
      ApprovalRepository.withdraw(tx, run.runId(), "the run failed");
    }
    event(RunEvent.Type.FAILED, fault.failureClass() + because(fault.message()));
  }

  private void endAttempt(Attempt.Outcome outcome, Optional<StoredFailure> fault) {
    if (run.status() == RunStatus.RUNNING) {
      changeOne(
          tx.update(END_ATTEMPT)
              .bind("outcome", outcome.name())
              .bind("failure", FailureColumn.write(fault))
              .bind("now", tx.now()));
    }
  }

  /** A run that is due stays so only if {@code dueIn} is given. */
  private void move(
      RunStatus status,
      Publication publication,
      Optional<StoredFailure> fault,
      List<String> waitingFor,
      Optional<Duration> dueIn) {
    changeOne(
        tx.update(MOVE)
            .bind("staysDue", dueIn.isPresent())
            .bind("dueAt", tx.now() + EpochMicros.of(dueIn.orElse(Duration.ZERO)))
            .bind("status", status.name())
            .bind("publication", publication.name())
            .bind("failure", FailureColumn.write(fault))
            .bind("waitingFor", JsonCodec.write(waitingFor))
            .bind("endedAt", status.isFinal() ? Optional.of(tx.now()) : Optional.empty()));
  }

  private void changeOne(Update guarded) {
    guarded
        .bind("runId", run.runId())
        .bind("attempt", run.attempt())
        .sendForOne("Run " + run.runId() + " changed while it was locked");
  }

  private void event(RunEvent.Type type, String detail) {
    AuditTrail.event(
        tx,
        run.runId(),
        run.isActive() && !run.standing().waived() ? run.attempt() : 0,
        type,
        detail);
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
