package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the store remembers of the last run of a key that was done when it was pruned. */
public record PrunedRun(String runId, RunSummaryColumn summary) {

  /**
   * An interrupted prune may leave earlier runs of the key. They are marked as followed, and do not
   * count.
   */
  private static final String OF_KEY =
      """
      SELECT run_id, summary FROM pipeline_pruned_run
      WHERE run_key = :key
        AND NOT EXISTS (SELECT 1 FROM pipeline_run WHERE run_key = :key AND NOT followed)
      """;

  private static final String LAST_OF_THEIR_KEYS =
      "SELECT * FROM pipeline_run WHERE run_id IN (<ids>) AND NOT followed";

  private static final String FORGET = "DELETE FROM pipeline_pruned_run WHERE run_key = :key";

  private static final String REMEMBER =
      """
      INSERT INTO pipeline_pruned_run (run_key, run_id, summary) VALUES (:key, :runId, :summary)
      """;

  /** This is stored as JSON, so the names of its fields must not change. */
  public record RunSummaryColumn(
      Optional<Interval> interval,
      Map<String, String> parameters,
      String definitionDigest,
      Reason reason,
      Publication publication,
      int attempt,
      String requestedBy,
      Instant openedAt,
      Instant endedAt) {}

  /** Empty unless the key's last run was done and has been pruned. */
  public static Optional<PrunedRun> find(StoreTx tx, String key) {
    return tx.query(OF_KEY)
        .bind("key", key)
        .map(
            (row, context) ->
                new PrunedRun(
                    row.getString("run_id"),
                    JsonCodec.read(row.getString("summary"), RunSummaryColumn.class)))
        .findOne();
  }

  /**
   * Remembers the runs that are about to be deleted. A key whose last run failed is left to be run
   * again.
   */
  public static void remember(StoreTx tx, List<String> runIds) {
    List<Map.Entry<RunRow, RunSummaryColumn>> last =
        tx.query(LAST_OF_THEIR_KEYS)
            .bindList("ids", runIds)
            .map((row, context) -> Map.entry(RunRow.read(row), summarize(RunRow.read(row), row)))
            .list();
    tx.inBatch(writes -> last.forEach(each -> remember(writes, each.getKey(), each.getValue())));
  }

  private static void remember(StatementBatch writes, RunRow run, RunSummaryColumn summary) {
    writes.add(FORGET).bind("key", run.key());
    if (!run.isRetryable()) {
      writes
          .add(REMEMBER)
          .bind("key", run.key())
          .bind("runId", run.runId())
          .bind("summary", JsonCodec.write(summary));
    }
  }

  /** The run as a launch reports it, with no inputs, attempts or outputs. */
  public StoredRun toRun(StoreTx tx) {
    PipelineSpec definition = DefinitionRepository.get(tx, summary.definitionDigest());
    return new StoredRun(
        new DefaultRunContext(
            runId,
            definition.pipelineId(),
            definition.version(),
            summary.attempt(),
            summary.reason(),
            summary.interval(),
            definition.timeline().zone(),
            List.of(),
            List.of(),
            summary.parameters(),
            definition.policy(),
            LaunchOrigin.NONE,
            EnvReferences.UNRESOLVED),
        RunStatus.SUCCEEDED,
        summary.publication(),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        Map.of(),
        Map.of(),
        Optional.empty(),
        List.of(),
        List.of(),
        Optional.empty(),
        summary.definitionDigest(),
        0,
        List.of(),
        Optional.empty(),
        Optional.empty(),
        summary.requestedBy(),
        summary.openedAt(),
        Optional.of(summary.endedAt()));
  }

  private static RunSummaryColumn summarize(RunRow run, ResultSet row) throws SQLException {
    return new RunSummaryColumn(
        run.interval(),
        run.parameters(),
        run.definitionDigest(),
        run.standing().reason(),
        run.publication(),
        run.attempt(),
        run.standing().requestedBy(),
        EpochMicros.toInstant(row.getLong("opened_at")),
        EpochMicros.toInstant(row.getLong("ended_at")));
  }
}
