package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.controlplane.internal.calls.PruneSummary;
import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.asset.SnapshotRepository;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRow;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRule;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Pruning;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The old runs and backfills that nothing needs. One read finds those that are needed for their own
 * sake; whatever they lead to is then struck off too, in short reads of rows that no longer change.
 */
final class PrunePlan {
  /** Each finds runs that stay, however old. */
  private static final List<String> NEEDED =
      List.of(
          """
          SELECT run_id FROM pipeline_run
          WHERE due_at IS NOT NULL OR publication IN ('PUBLISHING', 'BLOCKED')
          """,
          "SELECT DISTINCT run_id FROM pipeline_outbox",
          // Only its pins can tell a queued trigger that a run has read that version already.
          """
          SELECT DISTINCT p.run_id FROM pipeline_trigger t
          JOIN pipeline_slot s USING (asset, partition_name)
          JOIN pipeline_pin p USING (asset, partition_name, version)
          JOIN pipeline_run r ON r.run_id = p.run_id AND r.pipeline_id = t.pipeline_id
          """,
          "SELECT run_id FROM pipeline_effect WHERE state IN ('RUNNING', 'UNKNOWN')",
          // Current versions; void ones above them, which the marker names and the next generation
          // follows; and any that a sink may still show.
          """
          SELECT v.run_id FROM pipeline_version v LEFT JOIN pipeline_slot s USING (asset, partition_name)
          WHERE v.run_id IS NOT NULL AND v.generation IS NOT NULL
            AND (v.generation >= coalesce(s.generation, 0) OR s.dirty)
          """,
          """
          SELECT run_id FROM pipeline_version
          WHERE run_id IS NOT NULL AND versioned AND files_state <> 'DELETED'
          """,
          // The latest of a key, if it bars a launch, or a retry would inherit something from it.
          """
          SELECT run_id FROM pipeline_run r
          WHERE (status = 'CANCELLED' OR publication = 'REJECTED'
              OR ((status = 'FAILED' OR publication = 'VOID')
                AND (approval_id IS NOT NULL
                  OR EXISTS (SELECT 1 FROM pipeline_effect e WHERE e.ledger_id = r.ledger_id))))
            AND NOT EXISTS (
              SELECT 1 FROM pipeline_run n WHERE n.run_key = r.run_key AND n.key_sequence > r.key_sequence)
          """,
          // Clean-up leaves an attempt that it does not know, and no launch has come after this
          // one.
          """
          SELECT r.run_id FROM pipeline_attempt a JOIN pipeline_run r USING (run_id)
          WHERE a.outcome IN ('LOST', 'CANCELLED') AND a.attempt = r.attempt
            AND EXISTS (SELECT 1 FROM pipeline_asset WHERE producer = r.pipeline_id)
            AND NOT EXISTS (
              SELECT 1 FROM pipeline_run n
              WHERE n.pipeline_id = r.pipeline_id AND n.id > r.id AND n.attempt > 0
                AND n.ended_at >= a.ended_at)
          """);

  private static final String RUNS =
      """
      SELECT run_id, definition_digest, parameters, status, publication, ended_at, dead_letters,
        EXISTS (
          SELECT 1 FROM pipeline_effect e
          WHERE e.ledger_id = r.ledger_id AND e.name = :delivery AND e.state = 'LANDED') AS delivered,
        EXISTS (
          SELECT 1 FROM pipeline_run n
          WHERE n.run_key = r.run_key AND n.key_sequence > r.key_sequence) AS followed
      FROM pipeline_run r ORDER BY id DESC
      """;

  /** Readers had these until lately; or a running attempt may have read a marker that names one. */
  private static final String LATELY_CURRENT =
      """
      SELECT v.run_id FROM pipeline_version v JOIN pipeline_asset a USING (asset)
      WHERE v.run_id IS NOT NULL AND (v.replaced_at >= :cutoff OR (v.fenced AND v.replaced_at > (
        SELECT min(t.started_at) FROM pipeline_run r JOIN pipeline_attempt t USING (run_id, attempt)
        WHERE r.pipeline_id = a.producer AND r.status = 'RUNNING')))
      """;

  private static final String SNAPSHOTS =
      """
      SELECT DISTINCT v.version, v.run_id FROM pipeline_version v
      JOIN pipeline_snapshot s ON s.asset = v.asset AND s.version = v.version
      WHERE v.asset = :asset AND v.run_id IS NOT NULL
      """;

  private static final String RECENT_ITEMS =
      """
      SELECT count(*) > 0 FROM pipeline_backfill_item i JOIN pipeline_run r USING (run_id)
      WHERE i.backfill_id = :id
        AND (r.ended_at IS NULL OR r.ended_at >= :cutoff OR r.due_at IS NOT NULL)
      """;

  /** Each finds what must stay with the runs and backfills whose ids stand for {@code %s}. */
  private static final List<String> BEHIND =
      List.of(
          """
          SELECT DISTINCT v.run_id FROM pipeline_pin p
          JOIN pipeline_version v USING (asset, partition_name, version)
          WHERE p.run_id IN (<ids>) AND v.run_id IS NOT NULL
          """,
          // A launch follows the latest run of its key, which an earlier one must not become.
          """
          SELECT (
            SELECT n.run_id FROM pipeline_run n WHERE n.run_key = r.run_key
            ORDER BY n.key_sequence DESC LIMIT 1)
          FROM pipeline_run r WHERE r.run_id IN (<ids>)
          """,
          // Retrying a run that has been retried answers with that retry.
          """
          SELECT n.run_id FROM pipeline_run r
          JOIN pipeline_run n ON n.run_key = r.run_key AND n.key_sequence = r.key_sequence + 1
          WHERE r.run_id IN (<ids>) AND n.ledger_id = r.ledger_id
          """,
          """
          SELECT DISTINCT e.run_id FROM pipeline_run r JOIN pipeline_effect e USING (ledger_id)
          WHERE r.run_id IN (<ids>)
          """,
          "SELECT DISTINCT backfill_id FROM pipeline_run WHERE run_id IN (<ids>) AND backfill_id IS NOT NULL",
          "SELECT run_id FROM pipeline_run WHERE backfill_id IN (<ids>)",
          "SELECT run_id FROM pipeline_backfill_item WHERE backfill_id IN (<ids>) AND run_id IS NOT NULL");

  private static final List<String> DECISIONS =
      List.of(
          "SELECT DISTINCT decisions FROM pipeline_run WHERE run_id IN (<ids>)",
          "SELECT DISTINCT decisions FROM pipeline_backfill WHERE backfill_id IN (<ids>)");

  /**
   * What these allow ends with its run or backfill; any other grant is for whoever meets it next.
   */
  private static final Set<String> PASSING_RULES =
      Set.of(PolicyRule.BACKFILL.key(), PolicyRule.CLOSED_PERIOD.key());

  private static final int AT_ONCE = 500;

  private final Set<String> runs = new LinkedHashSet<>();
  private final Set<String> backfills = new LinkedHashSet<>();
  private final Deque<String> toFollow = new ArrayDeque<>();
  private final long cutoff;
  private final long lastRun;
  private long oldRuns;

  private PrunePlan(StoreTx tx, Duration olderThan) {
    cutoff = tx.now() - Math.min(EpochMicros.of(olderThan), tx.now());
    lastRun = tx.query("SELECT coalesce(max(id), 0) FROM pipeline_run").mapTo(Long.class).one();
  }

  static PrunePlan make(StoreDatabase database, Duration olderThan) {
    PrunePlan plan = database.read(tx -> new PrunePlan(tx, olderThan).survey(tx));
    plan.follow(database);
    return plan;
  }

  /** Newest first, so that at any moment what is left still has its inputs. */
  Set<String> runs() {
    return runs;
  }

  Set<String> backfills() {
    return backfills;
  }

  /** The id of the latest row of {@code pipeline_run} that the plan has seen. */
  long lastRun() {
    return lastRun;
  }

  Instant endedBefore() {
    return EpochMicros.toInstant(cutoff);
  }

  Pruning result(long deletedRuns, long deletedBackfills) {
    return new PruneSummary(endedBefore(), deletedRuns, deletedBackfills, oldRuns - deletedRuns);
  }

  /** Strikes off what has turned out to be in use, with all that is behind it. */
  void spare(StoreDatabase database, Collection<String> ids) {
    ids.forEach(this::keep);
    follow(database);
  }

  boolean hasLongEnded(StoreTx tx, BackfillRow backfill) {
    return backfill.openedAt() < cutoff
        && (backfill.isStopped()
            || backfill.complete(tx).status() == Backfill.Status.COMPLETE)
        && !tx.query(RECENT_ITEMS)
            .bind("id", backfill.id())
            .bind("cutoff", cutoff)
            .mapTo(Boolean.class)
            .one();
  }

  private PrunePlan survey(StoreTx tx) {
    tx.query(RUNS)
        .bind("delivery", EffectLedger.AFTER_PUBLISH)
        .setFetchSize(AT_ONCE)
        .map((row, context) -> Map.entry(row.getString("run_id"), mayGo(tx, row)))
        .forEach(run -> (run.getValue() ? runs : toFollow).add(run.getKey()));
    for (BackfillRow backfill : BackfillRow.list(tx.query("SELECT * FROM pipeline_backfill"))) {
      (hasLongEnded(tx, backfill) ? backfills : toFollow).add(backfill.id());
    }
    NEEDED.forEach(
        sql -> tx.query(sql).setFetchSize(AT_ONCE).mapTo(String.class).forEach(this::keep));
    tx.query(LATELY_CURRENT).bind("cutoff", cutoff).mapTo(String.class).forEach(this::keep);
    for (String asset :
        tx.query("SELECT DISTINCT asset FROM pipeline_snapshot").mapTo(String.class).list()) {
      Set<String> unneeded = SnapshotRepository.unneeded(tx, asset);
      tx.query(SNAPSHOTS)
          .bind("asset", asset)
          .map((row, context) -> Map.entry(row.getString("version"), row.getString("run_id")))
          .filter(version -> !unneeded.contains(version.getKey()))
          .forEach(version -> keep(version.getValue()));
    }
    ApprovalRepository.list(
            tx.query(
                "SELECT * FROM pipeline_approval WHERE approval_id IN (SELECT approval_id FROM pipeline_grant)"))
        .stream()
        .filter(
            approval ->
                !approval.rulings().stream().map(StoredPolicyDecision::rule).allMatch(PASSING_RULES::contains))
        .forEach(approval -> keep(approval.subject()));
    return this;
  }

  private boolean mayGo(StoreTx tx, ResultSet row) throws SQLException {
    if (ResultColumns.number(row, "ended_at").filter(ended -> ended < cutoff).isEmpty()) {
      return false;
    }
    oldRuns++;
    PipelineSpec definition = DefinitionRepository.get(tx, row.getString("definition_digest"));
    return switch (ResultColumns.constant(row, "publication", Publication.class)) {
      // An increment's rows are still in its table, and only its key keeps them from being added
      // again.
      case PUBLISHED ->
          !definition.isIncremental()
              && (definition.afterPublish().isEmpty()
                  || row.getBoolean("delivered")
                  || row.getBoolean("followed"));
      // A job with no outputs: its dead letters can be replayed, and just once.
      case NONE ->
          !row.getString("status").equals(RunStatus.SUCCEEDED.name())
              || (ResultColumns.text(row, "dead_letters").isEmpty()
                  && !JsonCodec.readMap(row.getString("parameters"), String.class)
                      .containsKey(RunOptions.REPLAY));
      case BLOCKED, PUBLISHING -> false;
      case SUPERSEDED, REJECTED, VOID -> true;
    };
  }

  private void keep(String id) {
    if (runs.remove(id) || backfills.remove(id)) {
      toFollow.add(id);
    }
  }

  private void follow(StoreDatabase database) {
    while (!toFollow.isEmpty() && !(runs.isEmpty() && backfills.isEmpty())) {
      List<String> ids =
          Stream.generate(toFollow::remove).limit(Math.min(AT_ONCE, toFollow.size())).toList();
      database.read(tx -> behind(tx, ids)).forEach(this::keep);
    }
  }

  private static Set<String> behind(StoreTx tx, List<String> ids) {
    Set<String> found = new HashSet<>();
    BEHIND.forEach(sql -> tx.query(sql).bindList("ids", ids).mapTo(String.class).forEach(found::add));
    DECISIONS.stream()
        .flatMap(sql -> tx.query(sql).bindList("ids", ids).mapTo(String.class).list().stream())
        .flatMap(decisions -> JsonCodec.readList(decisions, StoredPolicyDecision.class).stream())
        .flatMap(ruling -> ruling.approvalId().stream())
        .distinct()
        .forEach(
            id -> ApprovalRepository.find(tx, id).ifPresent(approval -> found.add(approval.subject())));
    return found;
  }
}
