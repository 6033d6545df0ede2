package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.JsonColumnCache;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.dataset.DatasetAccess;
import dev.penstock.runtime.internal.model.run.StoredAttempt;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.statement.Query;

/** Reads whole runs, with their attempts, inputs and outputs, as the API returns them. */
public final class RunRecordReader {
  private static final JsonColumnCache<LaunchOrigin> ORIGINS =
      new JsonColumnCache<>(LaunchOrigin.class);

  /**
   * Of a stream's many versions, these are the last confirmed and the blocked one of each asset.
   */
  private static final String VERSIONS =
"""
SELECT * FROM pipeline_version WHERE run_id = :runId AND (steps IS NULL OR id IN (
  SELECT max(id) FROM pipeline_version WHERE run_id = :runId AND publication <> 'VOID'
  GROUP BY asset, publication))
ORDER BY id
""";

  private RunRecordReader() {}

  public static StoredRun get(StoreTx tx, String runId) {
    return find(tx, runId).orElseThrow(() -> RunRepository.unknown(runId));
  }

  public static Optional<StoredRun> find(StoreTx tx, String runId) {
    return list(tx, tx.query(RunRepository.BY_ID).bind("runId", SafeText.shorten(runId, 200)))
        .stream()
        .findFirst();
  }

  /**
   * Executes the batch, and reads a run in the same round trip. Its row is read last, so the caller
   * must have locked it, or the row could be newer than its attempts and versions.
   */
  public static StoredRun getLocked(StatementBatch reads, String id) {
    List<StoredAttempt> attempts = new ArrayList<>();
    List<Materialization> versions = new ArrayList<>();
    List<StoredRun> found = new ArrayList<>();
    addParts(reads, id, attempts, versions);
    reads
        .add(RunRepository.BY_ID)
        .bind("runId", id)
        .collectInto(found, (row, context) -> assemble(reads.tx(), row, attempts, versions));
    reads.execute();
    return found.get(0);
  }

  /** Completes the rows of a query on {@code pipeline_run}. */
  public static List<StoredRun> list(StoreTx tx, Query query) {
    return query.map((row, context) -> read(tx, row)).list();
  }

  public static StoredRun read(StoreTx tx, ResultSet row) throws SQLException {
    String id = row.getString("run_id");
    List<StoredAttempt> attempts = new ArrayList<>();
    List<Materialization> versions = new ArrayList<>();
    tx.inBatch(reads -> addParts(reads, id, attempts, versions));
    return assemble(tx, row, attempts, versions);
  }

  private static void addParts(
      StatementBatch reads,
      String runId,
      List<StoredAttempt> attempts,
      List<Materialization> versions) {
    reads
        .add("SELECT * FROM pipeline_attempt WHERE run_id = :runId ORDER BY attempt")
        .bind("runId", runId)
        .collectInto(attempts, (row, context) -> attempt(row));
    reads
        .add(VERSIONS)
        .bind("runId", runId)
        .collectInto(versions, (row, context) -> VersionRepository.read(row));
  }

  private static StoredRun assemble(
      StoreTx tx, ResultSet row, List<StoredAttempt> attempts, List<Materialization> versions)
      throws SQLException {
    RunRow run = RunRow.read(row);
    PipelineSpec definition = RunRepository.definition(tx, run);
    return new StoredRun(
        context(
            run,
            definition,
            definition.inputs().isEmpty() ? List.of() : PinRepository.ofRun(tx, run.runId()),
            attempts.isEmpty() ? LaunchOrigin.NONE : attempts.get(attempts.size() - 1).origin()),
        run.status(),
        run.publication(),
        ResultColumns.text(row, "parent_run_id"),
        FailureColumn.read(row),
        JsonCodec.readList(row.getString("waiting_for"), String.class),
        JsonCodec.readMap(row.getString("progress"), Long.class),
        JsonCodec.readMap(row.getString("state"), String.class),
        ResultColumns.text(row, "dead_letters"),
        List.copyOf(attempts),
        run.publication() == Publication.NONE ? List.of() : List.copyOf(versions),
        run.leaseUntil().map(EpochMicros::toInstant),
        run.definitionDigest(),
        run.standing().policyVersion(),
        List.copyOf(run.standing().rulings()),
        run.standing().approvalId(),
        run.backfillId(),
        run.standing().requestedBy(),
        EpochMicros.toInstant(row.getLong("opened_at")),
        ResultColumns.time(row, "ended_at"));
  }

  /** What {@link #get} would give for a run that this transaction has opened as claimed. */
  public static StoredRun begun(
      StoreTx tx,
      RunRow run,
      Optional<String> parentRunId,
      LaunchCommand launch,
      List<PinnedInput> pins) {
    Instant now = EpochMicros.toInstant(tx.now());
    return new StoredRun(
        context(run, launch.definition(), pins, launch.origin()),
        run.status(),
        run.publication(),
        parentRunId,
        Optional.empty(),
        List.of(),
        Map.of(),
        Map.of(),
        Optional.empty(),
        List.of(
            new StoredAttempt(
                run.attempt(),
                launch.attemptId(),
                launch.worker(),
                launch.origin(),
                List.of(),
                now,
                Optional.empty(),
                Attempt.Outcome.RUNNING,
                Optional.empty())),
        List.of(),
        run.leaseUntil().map(EpochMicros::toInstant),
        run.definitionDigest(),
        run.standing().policyVersion(),
        List.copyOf(run.standing().rulings()),
        run.standing().approvalId(),
        run.backfillId(),
        run.standing().requestedBy(),
        now,
        Optional.empty());
  }

  /** Reads the worker's columns of {@code pipeline_attempt}. */
  public static WorkerIdentity worker(ResultSet row) throws SQLException {
    return new WorkerIdentity(
        row.getString("worker"),
        ResultColumns.text(row, "git_sha"),
        ResultColumns.text(row, "git_url"),
        ResultColumns.text(row, "image_digest"),
        row.getString("namespace"));
  }

  private static DefaultRunContext context(
      RunRow run, PipelineSpec definition, List<PinnedInput> pins, LaunchOrigin origin) {
    return new DefaultRunContext(
        run.runId(),
        definition.pipelineId(),
        definition.version(),
        run.attempt(),
        run.standing().reason(),
        run.interval(),
        definition.timeline().zone(),
        pins,
        run.plan().slots(),
        run.parameters(),
        definition.policy(),
        origin,
        EnvReferences.UNRESOLVED);
  }

  private static StoredAttempt attempt(ResultSet row) throws SQLException {
    return new StoredAttempt(
        row.getInt("attempt"),
        row.getString("attempt_id"),
        worker(row),
        ORIGINS.read(row.getString("origin")),
        JsonCodec.readList(row.getString("touched"), DatasetAccess.class),
        EpochMicros.toInstant(row.getLong("started_at")),
        ResultColumns.time(row, "ended_at"),
        ResultColumns.constant(row, "outcome", Attempt.Outcome.class),
        FailureColumn.read(row));
  }
}
