package dev.penstock.controlplane.internal.jdbc;

import static java.util.stream.Collectors.joining;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.calls.RunCalls;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.launch.DeployedRunRequest;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** {@link RunCalls}. */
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
    Map<String, String> equal = new TreeMap<>();
    pipelineId.ifPresent(id -> equal.put("pipeline_id", SafeText.shorten(id, 300)));
    status.ifPresent(wanted -> equal.put("status", wanted.name()));
    publication.ifPresent(wanted -> equal.put("publication", wanted.name()));
    String sql =
        equal.keySet().stream()
            .map(column -> " AND " + column + " = :" + column)
            .collect(
                joining(
                    "",
                    "SELECT * FROM pipeline_run WHERE id < :cursor AND {scope pipeline_id}"
                        + shortcut(status, publication),
                    " ORDER BY id DESC LIMIT :limit"));
    return database.read(
        tx ->
            PagedQuery.newest(
                tx.query(sql).bindMap(equal), cursor, limit, (row, context) -> RunRecordReader.read(tx, row)));
  }

  @Override
  public RunRecord request(String pipelineId, String newRunId, RunOptions ask) {
    NameRules.require("run", newRunId);
    return database.change(
        "request",
        pipelineId,
        tx -> new DeployedRunRequest(tx, pipelineId, ask).request(newRunId));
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
    return database.change(
        "retry",
        runId,
        tx -> {
          String key = RunRepository.find(tx, runId).orElseThrow(() -> RunRepository.unknown(runId)).key();
          RunRow latest = RunRepository.lockLatest(tx, key).orElseThrow();
          RunRow run = RunRepository.lock(tx, runId);
          requireRetryable(run);
          if (RunRepository.isIsolated(tx, run)) {
            throw PipelineException.invalid(
                "Cannot retry run %s by itself: its backfill is isolated. Use 'pipeline backfills resume %s --retry-failed'."
                    .formatted(runId, run.backfillId().orElseThrow()));
          }
          return RunRecordReader.get(
              tx, latest.runId().equals(runId) ? reopen(tx, run, reason) : successor(tx, run));
        });
  }

  /**
   * Repeats the condition of a partial index, so that looking for what is rare reads no history.
   */
  private static String shortcut(Optional<RunStatus> status, Optional<Publication> publication) {
    if (status.filter(wanted -> !wanted.isFinal()).isPresent()) {
      return " AND ended_at IS NULL";
    }
    boolean unusual =
        status.filter(wanted -> wanted != RunStatus.SUCCEEDED).isPresent()
            || publication
                .filter(wanted -> wanted != Publication.NONE && wanted != Publication.PUBLISHED)
                .isPresent();
    return unusual
        ? " AND (status IN ('FAILED', 'CANCELLED') OR publication NOT IN ('NONE', 'PUBLISHED'))"
        : "";
  }

  private static void requireRetryable(RunRow run) {
    if (!run.isRetryable()) {
      throw PipelineException.invalid(
          "Cannot retry run %s: it is %s. %s"
              .formatted(
                  run.runId(),
                  run.status(),
                  run.status().isFinal() && !run.isActive()
                      ? "To run it again, launch it with --reprocess."
                      : "It has not ended, so launch it again."));
    }
  }

  private String reopen(StoreTx tx, RunRow parent, String reason) {
    PipelineSpec definition = RunRepository.definition(tx, parent);
    NewRun opening =
        NewRun.like(tx, parent, definition, parent.standing().folder())
            .at(parent.plan().layouts());
    boolean scheduled =
        parent.backfillId().isEmpty()
            && DeploymentRepository.find(tx, parent.pipelineId())
                .filter(
                    deployed ->
                        deployed.spec().schedule().type() != ScheduleSpec.Type.EXTERNAL
                            || parent.standing().dispatched())
                .isPresent();
    return (scheduled ? opening.due() : opening)
        .open(parent.key(), Optional.of(parent), Reason.RETRY, reason)
        .runId();
  }

  private static String successor(StoreTx tx, RunRow run) {
    return tx.query("SELECT run_id FROM pipeline_run WHERE run_key = :key AND key_sequence = :next")
        .bind("key", run.key())
        .bind("next", run.sequence() + 1)
        .mapTo(String.class)
        .one();
  }
}
