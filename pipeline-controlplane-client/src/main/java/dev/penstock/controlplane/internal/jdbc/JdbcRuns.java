package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.calls.RunCalls;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.launch.DeployedRunRequest;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.RunListRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.scheduling.RetryHandover;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import java.util.Optional;

/** Finds, requests, cancels and retries runs for an operator. */
record JdbcRuns(StoreDatabase database) implements RunCalls {
  @Override
  public Optional<RunRecord> find(String runId) {
    return database.read(tx -> RunRecordReader.find(tx, runId).map(RunRecord.class::cast));
  }

  @Override
  public ResultPage<RunRecord> page(
      Optional<String> pipelineId,
      Optional<RunStatus> status,
      Optional<Publication> publication,
      Optional<String> cursor,
      int limit) {
    return database.read(
        tx -> RunListRepository.page(tx, pipelineId, status, publication, cursor, limit));
  }

  @Override
  public RunRecord request(String pipelineId, String newRunId, RunOptions ask) {
    NameRules.require("run", newRunId);
    return database.change(
        "request", pipelineId, tx -> new DeployedRunRequest(tx, pipelineId, ask).request(newRunId));
  }

  @Override
  public RunRecord cancel(String runId, String reason) {
    NameRules.requireText("reason", reason);
    return database.change(
        "cancel",
        runId,
        tx -> {
          RunRow run = RunRepository.lock(tx, runId);
          if (!run.status().isFinal()) {
            new RunTransitions(tx, run).cancel(reason);
          } else if (run.status() != RunStatus.CANCELLED) {
            throw PipelineException.invalid(
                "Cannot cancel run %s: it has already ended, as %s."
                    .formatted(runId, run.status()));
          }
          return RunRecordReader.get(tx, runId);
        });
  }

  @Override
  public RunRecord retry(String runId, String reason) {
    NameRules.requireText("reason", reason);
    return database.change("retry", runId, tx -> RunRecordReader.get(tx, retry(tx, runId, reason)));
  }

  /** Returns the id of the retry. A run that was retried before gets no second one. */
  private static String retry(StoreTx tx, String runId, String reason) {
    RunRow latest = RunRepository.lockLatest(tx, RunRepository.get(tx, runId).key()).orElseThrow();
    RunRow run = RunRepository.lock(tx, runId);
    if (!run.isRetryable()) {
      String advice =
          run.status().isFinal() && !run.isActive()
              ? "To run it again, launch it with --reprocess."
              : "It has not ended, so launch it again.";
      throw PipelineException.invalid(
          "Cannot retry run %s: it is %s. %s".formatted(runId, run.status(), advice));
    }
    if (RunRepository.isIsolated(tx, run)) {
      throw PipelineException.invalid(
          "Cannot retry run %s by itself: its backfill is isolated. Use 'pipeline backfills resume %s --retry-failed'."
              .formatted(runId, run.backfillId().orElseThrow()));
    }
    if (!latest.runId().equals(runId)) {
      return RunListRepository.successor(tx, run);
    }
    PipelineSpec definition = RunRepository.definition(tx, run);
    NewRun retry =
        NewRun.like(tx, run, definition, run.standing().folder()).at(run.plan().layouts());
    if (!RetryHandover.suitsWorkers(tx, run)) {
      return retry.open(run.key(), Optional.of(run), Reason.RETRY, reason).runId();
    }
    String retryId =
        retry
            .due()
            .quiet(run.standing().quiet())
            .open(run.key(), Optional.of(run), Reason.RETRY, reason)
            .runId();
    RetryHandover.replaceInBackfills(tx, runId, retryId);
    return retryId;
  }
}
