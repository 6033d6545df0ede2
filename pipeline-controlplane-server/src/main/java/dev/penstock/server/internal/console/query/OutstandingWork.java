package dev.penstock.server.internal.console.query;

import static java.util.stream.Collectors.groupingBy;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.alert.AlertRepository;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.RunRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Finds the runs and backfills in the caller's scope that have failed, stalled or not finished. The
 * queries use partial indexes or a limit, so their cost does not grow with history.
 */
public final class OutstandingWork {
  /** How long a run may lie untouched before it counts as stuck. */
  public static final Duration STUCK_AFTER = Duration.ofMinutes(5);

  /** How long a due run may wait while no run at all is running. Workers look every second. */
  private static final Duration IDLE_AFTER = Duration.ofSeconds(30);

  /** This is the longest pause between two attempts, and then {@link #STUCK_AFTER}. */
  private static final Duration UNCLAIMED_AFTER = Duration.ofMinutes(11);

  private static final Duration UNSENT_AFTER = Duration.ofMinutes(10);

  /** The latest runs that failed or were blocked, and were not launched again. */
  private static final String TROUBLED =
      """
      SELECT * FROM pipeline_run
      WHERE NOT followed AND (status = 'FAILED' OR publication IN ('VOID', 'BLOCKED'))
        AND {scope pipeline_id}
      ORDER BY id DESC LIMIT 1000
      """;

  private static final String LATER_OF_KEY =
      """
      SELECT run_id FROM pipeline_run WHERE run_key = :key AND key_sequence > :sequence
      ORDER BY key_sequence DESC LIMIT 1
      """;

  /** With plain joins, SQLite would begin at every version that those slots ever had. */
  private static final String LATER_PUBLISHERS =
      """
      SELECT later.run_id FROM pipeline_slot s CROSS JOIN pipeline_version v CROSS JOIN pipeline_run later
      WHERE s.asset = :asset AND s.partition_name BETWEEN :first AND :last
        AND v.asset = s.asset AND v.partition_name = s.partition_name AND v.version = s.version
        AND later.run_id = v.run_id
        AND later.id > (SELECT id FROM pipeline_run WHERE run_id = :runId)
      """;

  /**
   * Each part of the union uses one partial index. A worker that is offered a run moves its due_at
   * on, even if it then cannot launch it, so the time of the run's last change counts as well.
   */
  private static final String STUCK =
      """
      SELECT run_id, min(since) AS since FROM (
        SELECT run_id, pipeline_id, lease_until AS since, :now AS deadline FROM pipeline_run
        WHERE ended_at IS NULL AND status = 'RUNNING'
        UNION ALL
        SELECT run_id, pipeline_id, due_at, CASE WHEN status = 'READY' AND NOT EXISTS (
            SELECT 1 FROM pipeline_run WHERE status = 'RUNNING' OR publication = 'PUBLISHING')
          THEN :lately ELSE :longAgo END
        FROM pipeline_run
        WHERE due_at IS NOT NULL AND status <> 'WAITING'
          AND status IN ('READY', 'SUCCEEDED') AND publication <> 'PUBLISHING'
        UNION ALL
        SELECT run_id, pipeline_id,
          (SELECT max(recorded_at) FROM pipeline_audit
           WHERE subject = r.run_id AND action NOT LIKE 'refused.%'), deadline
        FROM (
          SELECT run_id, pipeline_id, CASE WHEN due_at IS NULL OR (attempt = 0 AND EXISTS (
              SELECT 1 FROM pipeline_audit WHERE subject = ready.run_id AND action = 'launch.failed'))
            THEN :now ELSE :longerAgo END AS deadline
          FROM pipeline_run ready WHERE ended_at IS NULL AND status = 'READY'
          UNION ALL
          SELECT run_id, pipeline_id, :longAgo FROM pipeline_run
          WHERE (status = 'RUNNING' OR publication = 'PUBLISHING') AND status <> 'RUNNING') r
      ) idle
      WHERE since <= deadline AND {scope pipeline_id}
      GROUP BY run_id ORDER BY min(since), run_id LIMIT :limit
      """;

  private static final String WAITING =
      """
      SELECT * FROM pipeline_run WHERE ended_at IS NULL AND status = 'WAITING' AND {scope pipeline_id}
      ORDER BY opened_at, run_id LIMIT :limit
      """;

  private static final String UNDER_WAY =
      """
      SELECT * FROM pipeline_run WHERE ended_at IS NULL AND status <> 'WAITING' AND {scope pipeline_id}
      ORDER BY status DESC, opened_at, run_id LIMIT :limit
      """;

  private static final String BACKFILLS =
      """
      SELECT * FROM (
        SELECT * FROM pipeline_backfill WHERE {scope pipeline_id} ORDER BY id DESC LIMIT 1000) b
      WHERE state = 'OPEN' AND (
        EXISTS (SELECT 1 FROM pipeline_backfill_item i
                WHERE i.backfill_id = b.backfill_id AND i.run_id IS NULL AND NOT i.skipped)
        OR backfill_id IN (SELECT backfill_id FROM pipeline_run WHERE ended_at IS NULL))
      ORDER BY id DESC LIMIT :limit
      """;

  /** A run that nobody has worked on since that time, although somebody should have. */
  public record StuckRun(RunRecord run, Instant since) {}

  private final StoreDatabase database;

  public OutstandingWork(JdbcStore store) {
    database = store.database();
  }

  /** The time by the store's clock. */
  public Instant now() {
    return EpochMicros.toInstant(database.read(StoreTx::now));
  }

  /**
   * Of the latest 1,000 runs that are failed, blocked or void and were not launched again, those
   * with no {@link #successor}, newest first.
   */
  public List<RunRecord> unresolved(int limit) {
    return database.read(
        tx ->
            tx.query(TROUBLED).map((row, context) -> RunRow.read(row)).list().stream()
                .filter(run -> laterPublisher(tx, run).isEmpty())
                .limit(limit)
                .<RunRecord>map(run -> RunRecordReader.get(tx, run.runId()))
                .toList());
  }

  /** A later run of the same request, or else a later run that has published in its place. */
  public Optional<String> successor(String runId) {
    return database.read(
        tx ->
            RunRepository.find(tx, runId)
                .filter(run -> tx.caller().scope().covers(run.pipelineId()))
                .flatMap(
                    run ->
                        tx.query(LATER_OF_KEY)
                            .bind("key", run.key())
                            .bind("sequence", run.sequence())
                            .mapTo(String.class)
                            .findOne()
                            .or(() -> laterPublisher(tx, run))));
  }

  /** Who will start the run, which the caller must be allowed to see. */
  public RunPickup pickup(RunRecord run) {
    return database.read(tx -> RunPickup.of(tx, RunRepository.get(tx, run.runId())));
  }

  /** Who would start a retry of the run. */
  public RunPickup pickupOfRetry(RunRecord run) {
    return database.read(tx -> RunPickup.ofRetry(tx, RunRepository.get(tx, run.runId())));
  }

  /** The runs that are stuck, longest first. */
  public List<StuckRun> stuck(int limit) {
    return database.read(
        tx ->
            tx.query(STUCK)
                .bind("now", tx.now())
                .bind("lately", tx.now() - EpochMicros.of(IDLE_AFTER))
                .bind("longerAgo", tx.now() - EpochMicros.of(UNCLAIMED_AFTER))
                .bind("longAgo", tx.now() - EpochMicros.of(STUCK_AFTER))
                .bind("limit", limit)
                .map(
                    (row, context) ->
                        new StuckRun(
                            RunRecordReader.get(tx, row.getString("run_id")),
                            EpochMicros.toInstant(row.getLong("since"))))
                .list());
  }

  /** The runs that are waiting, oldest first. */
  public List<RunRecord> waiting(int limit) {
    return database.read(
        tx ->
            List.<RunRecord>copyOf(
                RunRecordReader.list(tx, tx.query(WAITING).bind("limit", limit))));
  }

  /** The runs that are running, and then those that are ready, each oldest first. */
  public List<RunRecord> underWay(int limit) {
    return database.read(
        tx ->
            List.<RunRecord>copyOf(
                RunRecordReader.list(tx, tx.query(UNDER_WAY).bind("limit", limit))));
  }

  /** The channels whose oldest unsent alert is overdue. A few tries within minutes are normal. */
  public List<AlertRepository.ChannelBacklog> stuckChannels() {
    return database.read(
        tx ->
            AlertRepository.backlogs(tx).stream()
                .filter(
                    backlog ->
                        !backlog
                            .since()
                            .plus(UNSENT_AFTER)
                            .isAfter(EpochMicros.toInstant(tx.now())))
                .toList());
  }

  /** Of the latest 1,000 backfills, those that are allowed and unfinished, newest first. */
  public List<Backfill> backfills(int limit) {
    return database.read(
        tx ->
            BackfillRepository.list(tx.query(BACKFILLS).bind("limit", limit)).stream()
                .<Backfill>map(backfill -> BackfillRepository.describe(tx, backfill))
                .toList());
  }

  /** One of the later runs, if between them they hold every slot that this run was to write. */
  private static Optional<String> laterPublisher(StoreTx tx, RunRow run) {
    Optional<String> publisher = Optional.empty();
    for (List<AssetSlot> slots :
        run.plan().slots().stream().sorted().collect(groupingBy(AssetSlot::asset)).values()) {
      List<String> publishers =
          tx.query(LATER_PUBLISHERS)
              .bind("asset", slots.get(0).asset())
              .bind("first", slots.get(0).partitionName())
              .bind("last", slots.get(slots.size() - 1).partitionName())
              .bind("runId", run.runId())
              .mapTo(String.class)
              .list();
      if (publishers.size() < slots.size()) {
        return Optional.empty();
      }
      publisher = Optional.of(publishers.get(0));
    }
    return publisher;
  }
}
