package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Keeps each cron schedule's next firing, and the queue of asset triggers. */
public final class ScheduleRepository {
  /**
   * A publication of a slot, queued for one pipeline that it triggers.
   *
   * @param events for a streamed asset, the time that its watermark has passed or that got a late
   *     row
   */
  record QueuedTrigger(String pipelineId, AssetSlot slot, Optional<Interval> events) {}

  private ScheduleRepository() {}

  /** Returns the pipelines whose cron schedule is due, unless they are paused. */
  public static List<String> duePipelines(StoreTx tx) {
    return tx.query(
            """
            SELECT pipeline_id FROM pipeline_deployed
            WHERE next_fire_at <= :now AND {scope pipeline_id} AND pipeline_id NOT IN (SELECT pipeline_id FROM pipeline_pause)
            ORDER BY next_fire_at
            """)
        .bind("now", tx.now())
        .mapTo(String.class)
        .list();
  }

  public static Optional<Instant> lockNextFiring(StoreTx tx, String pipelineId) {
    return tx.lockRows("SELECT next_fire_at FROM pipeline_deployed WHERE pipeline_id = :id")
        .bind("id", pipelineId)
        .mapTo(Instant.class)
        .findOne();
  }

  /** Returns empty if no firing is due, or if another scheduler is taking it. */
  static Optional<Instant> lockDueFiring(StoreTx tx, String pipelineId) {
    return tx.lockFreeRows(
            "SELECT next_fire_at FROM pipeline_deployed WHERE pipeline_id = :id AND next_fire_at <= :now")
        .bind("id", pipelineId)
        .bind("now", tx.now())
        .mapTo(Instant.class)
        .findOne();
  }

  static void setNextFiring(StoreTx tx, String pipelineId, Instant next) {
    tx.update("UPDATE pipeline_deployed SET next_fire_at = :next WHERE pipeline_id = :id")
        .bind("next", next)
        .bind("id", pipelineId)
        .execute();
  }

  static void queueTrigger(StatementBatch writes, String pipelineId, AssetSlot slot) {
    String sql =
        "INSERT INTO pipeline_trigger (pipeline_id, asset, partition_name) VALUES (:id, :asset, :partition)";
    SlotRepository.bind(writes.add(sql), slot).bind("id", pipelineId);
  }

  public static List<Long> queuedTriggers(StoreTx tx) {
    return tx.query("SELECT id FROM pipeline_trigger WHERE {scope pipeline_id} ORDER BY id")
        .mapTo(Long.class)
        .list();
  }

  /** Returns empty if the trigger is gone, or if another scheduler is taking it. */
  static Optional<QueuedTrigger> lockTrigger(StoreTx tx, long id) {
    return tx.lockFreeRows("SELECT * FROM pipeline_trigger WHERE id = :id")
        .bind("id", id)
        .map(
            (row, ctx) -> {
              Optional<Instant> until = ResultColumns.time(row, "events_until");
              return new QueuedTrigger(
                  row.getString("pipeline_id"),
                  SlotRepository.read(row),
                  ResultColumns.time(row, "events_from")
                      .map(from -> new Interval(from, until.orElseThrow())));
            })
        .findOne();
  }

  /** Leaves only the events from this time on in a stream's trigger. */
  static void shortenTrigger(StoreTx tx, long id, Instant from) {
    tx.update("UPDATE pipeline_trigger SET events_from = :from WHERE id = :id")
        .bind("id", id)
        .bind("from", from)
        .execute();
  }

  static void deleteTrigger(StoreTx tx, long id) {
    tx.update("DELETE FROM pipeline_trigger WHERE id = :id").bind("id", id).execute();
  }

  static List<String> pipelinesTriggeredBy(StoreTx tx, String asset) {
    return tx.query("SELECT pipeline_id FROM pipeline_reader WHERE asset = :asset AND triggered")
        .bind("asset", asset)
        .mapTo(String.class)
        .list();
  }

  /** Whether a run has pinned the slot's current version, or a stream's with no late row since. */
  static boolean hasPinnedCurrent(StoreTx tx, String runId, AssetSlot slot) {
    String sql =
        """
        SELECT count(*) > 0 FROM pipeline_pin p JOIN pipeline_slot s USING (asset, partition_name)
        WHERE p.run_id = :runId AND p.asset = :asset AND p.partition_name = :partition
          AND (p.version = s.version OR p.stream IS NOT NULL) AND p.late_at IS NULL
        """;
    return SlotRepository.bind(tx.query(sql), slot).bind("runId", runId).mapTo(Boolean.class).one();
  }
}
