package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Columns;
import dev.penstock.controlplane.internal.db.Micros;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.internal.json.Json;
import dev.penstock.runtime.internal.model.Context;
import dev.penstock.runtime.internal.model.Ids;
import dev.penstock.runtime.internal.model.Origin;
import dev.penstock.runtime.internal.model.References;
import dev.penstock.runtime.internal.model.StoredAttempt;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.internal.model.Touch;
import dev.penstock.runtime.internal.model.Worker;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Publication;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.statement.Query;

/** Reads whole runs, and keeps the definitions that they were opened with. */
final class RunRecords {
  private static final int MAX_CACHED = 64;

  /** A digest always stands for the same definition, so an entry is never stale. */
  private final Map<String, PipelineSpec> definitions = new ConcurrentHashMap<>();

  /** Stores a definition if it is new, and returns its digest. */
  String keep(Tx tx, PipelineSpec definition) {
    String body = Json.write(definition);
    String digest = Ids.digest(body);
    tx.update(
            """
            INSERT INTO pipeline_definition (digest, pipeline_id, body)
            VALUES (:digest, :pipelineId, :body) ON CONFLICT DO NOTHING
            """)
        .bind("digest", digest)
        .bind("pipelineId", definition.pipelineId())
        .bind("body", body)
        .execute();
    return digest;
  }

  PipelineSpec definition(Tx tx, RunRow run) {
    return definition(tx, run.definitionDigest());
  }

  PipelineSpec definition(Tx tx, String digest) {
    PipelineSpec definition = definitions.get(digest);
    if (definition == null) {
      String body =
          tx.query("SELECT body FROM pipeline_definition WHERE digest = :digest")
              .bind("digest", digest)
              .mapTo(String.class)
              .one();
      definition = Json.read(body, PipelineSpec.class);
      if (definitions.size() >= MAX_CACHED) {
        definitions.clear();
      }
      definitions.put(digest, definition);
    }
    return definition;
  }

  StoredRun get(Tx tx, String runId) {
    return find(tx, runId).orElseThrow(() -> RunRow.unknown(runId));
  }

  Optional<StoredRun> find(Tx tx, String runId) {
    Query query = tx.query("SELECT * FROM pipeline_run WHERE run_id = :runId");
    return list(tx, query.bind("runId", Plain.shorten(runId, 200))).stream().findFirst();
  }

  /** Completes the rows of a query on {@code pipeline_run}. */
  List<StoredRun> list(Tx tx, Query query) {
    return query.map((row, context) -> read(tx, row)).list();
  }

  StoredRun read(Tx tx, ResultSet row) throws SQLException {
    RunRow run = RunRow.read(row);
    PipelineSpec definition = definition(tx, run);
    List<StoredAttempt> attempts = attempts(tx, run.runId());
    Context context =
        new Context(
            run.runId(),
            definition.pipelineId(),
            definition.version(),
            run.attempt(),
            run.standing().reason(),
            run.interval(),
            definition.timeline().zone(),
            definition.inputs().isEmpty() ? List.of() : Pins.of(tx, run.runId()),
            run.plan().slots(),
            run.parameters(),
            definition.policy(),
            attempts.isEmpty() ? Origin.NONE : attempts.get(attempts.size() - 1).origin(),
            References.UNRESOLVED);
    return new StoredRun(
        context,
        run.status(),
        run.publication(),
        Columns.text(row, "parent_run_id"),
        StoredFault.read(row),
        Json.readList(row.getString("waiting_for"), String.class),
        Json.readMap(row.getString("progress"), Long.class),
        Json.readMap(row.getString("state"), String.class),
        Columns.text(row, "dead_letters"),
        List.copyOf(attempts),
        run.publication() == Publication.NONE ? List.of() : Versions.ofRun(tx, run.runId()),
        run.leaseUntil().map(Micros::toInstant),
        run.definitionDigest(),
        run.standing().policyVersion(),
        List.copyOf(run.standing().rulings()),
        run.standing().approvalId(),
        run.backfillId(),
        run.standing().requestedBy(),
        Micros.toInstant(row.getLong("opened_at")),
        Columns.time(row, "ended_at"));
  }

  private static List<StoredAttempt> attempts(Tx tx, String runId) {
    return tx.query("SELECT * FROM pipeline_attempt WHERE run_id = :runId ORDER BY attempt")
        .bind("runId", runId)
        .map(
            (row, context) ->
                new StoredAttempt(
                    row.getInt("attempt"),
                    row.getString("attempt_id"),
                    new Worker(
                        row.getString("worker"),
                        Columns.text(row, "git_sha"),
                        Columns.text(row, "git_url"),
                        Columns.text(row, "image_digest"),
                        row.getString("namespace")),
                    Json.read(row.getString("origin"), Origin.class),
                    Json.readList(row.getString("touched"), Touch.class),
                    Micros.toInstant(row.getLong("started_at")),
                    Columns.time(row, "ended_at"),
                    Columns.constant(row, "outcome", Attempt.Outcome.class),
                    StoredFault.read(row)))
        .list();
  }
}
