package dev.penstock.controlplane.internal.jdbc.openlineage;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.controlplane.internal.jdbc.asset.DatasetNameSpelling;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * Applies one event to its job. A run's datasets show at once, and those of earlier runs go only
 * when it ends; so a job that does the same each time changes nothing, however its events divide
 * the news.
 */
public final class ForeignJobUpdate {
  public static final int MAX_NAMES = 10_000;
  private static final int MAX_RUNS = 32;

  private static final String ADD_JOB =
      """
      INSERT INTO pipeline_foreign_job (job_id, job, reported_by, run_ranks, lowest_rank, heard_at)
      VALUES (:id, :job, :actor, :ranks, :lowest, :now)
      ON CONFLICT (job_id) DO UPDATE SET run_ranks = :ranks, lowest_rank = :lowest, heard_at = :now,
        reported_by = CASE WHEN :changed THEN :actor ELSE pipeline_foreign_job.reported_by END
      """;
  private static final String PUT_EDGE =
      """
      INSERT INTO pipeline_foreign_edge (job_id, written, name, dataset, run_rank)
      VALUES (:id, :written, :name, :dataset, :rank)
      ON CONFLICT (job_id, written, name) DO UPDATE SET dataset = :dataset, run_rank = :rank
      """;
  private static final String DROP_EDGE =
      "DELETE FROM pipeline_foreign_edge WHERE job_id = :id AND written = :written AND name = :name";

  private record Edge(String dataset, long rank) {}

  private record Runs(Map<String, Long> ranks, long lowest) {}

  private final StoreTx tx;
  private final ForeignEvent event;
  private final String id;
  private final String name;

  ForeignJobUpdate(StoreTx tx, ForeignEvent event) {
    this.tx = tx;
    this.event = event;
    name = DatasetNameSpelling.job(event.namespace(), event.job());
    // With the job's own name, so that no namespace can lead to a job outside a token's scope.
    id = UniqueIds.digest(JsonCodec.write(List.of(name, SecretRedactor.PATTERNS.apply(event.job()))));
  }

  /** Returns whether its edges have changed. */
  boolean take(ForeignEdges named) {
    tx.lock("foreign job", List.of(id));
    Optional<Runs> known = runs();
    if (known.isEmpty() && named.datasets().isEmpty()) {
      return false;
    }
    Runs runs = known.orElse(new Runs(Map.of(), Long.MIN_VALUE));
    long rank = event.runId().map(runs.ranks()::get).orElse(EpochMicros.of(event.time()));
    if (rank < runs.lowest()) {
      save(runs, false);
      return false;
    }
    Map<ForeignEdges.End, Edge> before = edges();
    Map<ForeignEdges.End, Edge> after = new HashMap<>(before);
    named
        .datasets()
        .forEach(
            (end, dataset) ->
                after.merge(
                    end, new Edge(dataset, rank), (old, next) -> old.rank() < rank ? next : old));
    Set<Boolean> replaced = replacedSides(after, rank);
    after
        .entrySet()
        .removeIf(
            each -> each.getValue().rank() < rank && replaced.contains(each.getKey().written()));
    keepWithinLimit(after, rank);
    boolean changed = !datasets(before).equals(datasets(after));
    save(new Runs(withRun(runs.ranks(), rank), replaced.isEmpty() ? runs.lowest() : rank), changed);
    write(before, after);
    if (changed) {
      AuditTrail.change(
          tx,
          "lineage.changed",
          name,
          "reads " + count(after, false) + ", and writes " + count(after, true));
    }
    return changed;
  }

  /** By whether they are written. A run that named nothing says nothing of the job. */
  private Set<Boolean> replacedSides(Map<ForeignEdges.End, Edge> edges, long rank) {
    Set<Boolean> named =
        edges.entrySet().stream()
            .filter(each -> each.getValue().rank() >= rank)
            .map(each -> each.getKey().written())
            .collect(toSet());
    return switch (event.stage()) {
      case UNDER_WAY -> Set.of();
      case CUT_SHORT -> named;
      case COMPLETE -> named.isEmpty() ? named : Set.of(false, true);
      case DECLARED -> Set.of(false, true);
    };
  }

  /** Runs that never end would otherwise pile up their datasets. */
  private void keepWithinLimit(Map<ForeignEdges.End, Edge> edges, long rank) {
    if (edges.size() > MAX_NAMES) {
      edges.values().removeIf(edge -> edge.rank() < rank);
    }
    if (edges.size() > MAX_NAMES) {
      throw PipelineException.invalid(
          "Cannot take that event: with its 'inputs' and 'outputs', the job %s would have more than %s of datasets. Report folders or tables, not their files."
              .formatted(SafeText.quote(name), SafeText.count(MAX_NAMES, "name")));
    }
  }

  private Map<String, Long> withRun(Map<String, Long> ranks, long rank) {
    Map<String, Long> all = new HashMap<>(ranks);
    event.runId().ifPresent(runId -> all.put(runId, rank));
    return all.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(MAX_RUNS)
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private Optional<Runs> runs() {
    return tx.lockRows("SELECT run_ranks, lowest_rank FROM pipeline_foreign_job WHERE job_id = :id")
        .bind("id", id)
        .map(
            (row, context) ->
                new Runs(
                    JsonCodec.readMap(row.getString("run_ranks"), Long.class),
                    row.getLong("lowest_rank")))
        .findOne();
  }

  private Map<ForeignEdges.End, Edge> edges() {
    return tx.query("SELECT * FROM pipeline_foreign_edge WHERE job_id = :id")
        .bind("id", id)
        .map(
            (row, context) ->
                Map.entry(
                    new ForeignEdges.End(row.getBoolean("written"), row.getString("name")),
                    new Edge(row.getString("dataset"), row.getLong("run_rank"))))
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private void save(Runs runs, boolean changed) {
    tx.update(ADD_JOB)
        .bind("id", id)
        .bind("job", name)
        .bind("actor", tx.actor())
        .bind("ranks", JsonCodec.write(runs.ranks()))
        .bind("lowest", runs.lowest())
        .bind("now", tx.now())
        .bind("changed", changed)
        .execute();
  }

  private void write(Map<ForeignEdges.End, Edge> before, Map<ForeignEdges.End, Edge> after) {
    PreparedBatch drops = tx.prepareBatch(DROP_EDGE);
    PreparedBatch puts = tx.prepareBatch(PUT_EDGE);
    before.keySet().stream()
        .filter(end -> !after.containsKey(end))
        .forEach(end -> bind(drops, end).add());
    after.forEach(
        (end, edge) -> {
          if (!edge.equals(before.get(end))) {
            bind(puts, end).bind("dataset", edge.dataset()).bind("rank", edge.rank()).add();
          }
        });
    drops.execute();
    puts.execute();
  }

  private PreparedBatch bind(PreparedBatch batch, ForeignEdges.End end) {
    return batch.bind("id", id).bind("written", end.written()).bind("name", end.name());
  }

  private static Map<ForeignEdges.End, String> datasets(Map<ForeignEdges.End, Edge> edges) {
    return edges.entrySet().stream()
        .collect(toMap(Map.Entry::getKey, each -> each.getValue().dataset()));
  }

  private static String count(Map<ForeignEdges.End, Edge> edges, boolean written) {
    return SafeText.count(
        edges.entrySet().stream()
            .filter(each -> each.getKey().written() == written)
            .map(each -> each.getValue().dataset())
            .distinct()
            .count(),
        "dataset");
  }
}
