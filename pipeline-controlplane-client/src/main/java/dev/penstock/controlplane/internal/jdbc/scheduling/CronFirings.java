package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.time.CronSchedule;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Opens the runs that cron schedules ask for. Each firing is taken once, with its pipeline's
 * cursor.
 */
public final class CronFirings {
  /** Keeps a transaction short after a long downtime. */
  private static final int MAX_AT_ONCE = 100;

  private CronFirings() {}

  /** The pipelines that have a firing to take. */
  public static List<String> due(StoreTx tx) {
    return tx.query(
            "SELECT pipeline_id FROM pipeline_deployed WHERE next_fire_at <= :now AND {scope pipeline_id} ORDER BY next_fire_at")
        .bind("now", tx.now())
        .mapTo(String.class)
        .list();
  }

  /** Returns how many firings it took. */
  public static int take(StoreTx tx, String pipelineId) {
    Instant now = EpochMicros.toInstant(tx.now());
    Optional<Instant> first =
        tx.lockFreeRows(
                "SELECT next_fire_at FROM pipeline_deployed WHERE pipeline_id = :id AND next_fire_at <= :now")
            .bind("id", pipelineId)
            .bind("now", tx.now())
            .mapTo(Long.class)
            .findOne()
            .map(EpochMicros::toInstant);
    if (first.isEmpty()) {
      return 0;
    }
    StoredDeployment deployed = DeploymentRepository.find(tx, pipelineId).orElseThrow();
    PipelineSpec spec = deployed.spec();
    CronSchedule cron = spec.schedule().cron(spec.timeline()).orElseThrow();
    Instant fire = spec.schedule().catchUp() ? first.get() : cron.latest(now);
    if (fire.isAfter(first.get())) {
      AuditTrail.change(
          tx,
          "schedule.skipped",
          pipelineId,
          "the firings from " + first.get() + " until before " + fire);
    }
    int taken = 0;
    for (; !fire.isAfter(now) && taken < MAX_AT_ONCE; fire = cron.next(fire), taken++) {
      open(tx, deployed, fire);
    }
    tx.update("UPDATE pipeline_deployed SET next_fire_at = :next WHERE pipeline_id = :id")
        .bind("next", EpochMicros.of(fire))
        .bind("id", pipelineId)
        .execute();
    return taken;
  }

  /** As a launch would: a run that is done, or that someone stopped, is left alone. */
  private static void open(StoreTx tx, StoredDeployment deployed, Instant fire) {
    PipelineSpec spec = deployed.spec();
    Optional<Interval> interval = Optional.of(spec.schedule().covered(spec.timeline(), fire));
    String key =
        NewRun.key(spec.pipelineId(), interval, spec.schedule().parameters(), Optional.empty());
    Optional<RunRow> latest = RunRepository.lockLatest(tx, key);
    Optional<String> pruned = PrunedRun.find(tx, key).map(PrunedRun::runId);
    if (pruned.isEmpty() && latest.map(run -> run.isRetryable() && !run.isStopped()).orElse(true)) {
      new NewRun(
              tx,
              spec,
              deployed.definition().folder().toString(),
              interval,
              spec.schedule().parameters())
          .due()
          .open(key, latest, Reason.SCHEDULED, "fired at " + fire);
      return;
    }
    latest.ifPresent(run -> RunRepository.schedule(tx, run));
    AuditTrail.change(
        tx,
        "schedule.fired",
        spec.pipelineId(),
        "at "
            + fire
            + ", for which there is run "
            + pruned.orElseGet(() -> latest.orElseThrow().runId()));
  }

  /**
   * The time after which a new expression's firings count. That is now, unless the old one had yet
   * to fire for an interval that has ended, which would otherwise never be run.
   */
  public static Instant countFrom(StoreTx tx, Optional<StoredDeployment> before, PipelineSpec next) {
    Instant now = EpochMicros.toInstant(tx.now());
    Optional<PipelineSpec> old =
        before
            .map(StoredDeployment::spec)
            .filter(spec -> spec.timeline().equals(next.timeline()))
            .filter(spec -> !spec.schedule().tick() && !next.schedule().tick());
    if (old.isEmpty()) {
      return now;
    }
    return tx.lockRows("SELECT next_fire_at FROM pipeline_deployed WHERE pipeline_id = :id")
        .bind("id", next.pipelineId())
        .map((row, context) -> ResultColumns.time(row, "next_fire_at"))
        .one()
        .map(fire -> old.get().schedule().covered(next.timeline(), fire).end().minusNanos(1))
        .filter(now::isAfter)
        .orElse(now);
  }
}
