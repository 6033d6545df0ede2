package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.time.CronSchedule;
import java.time.Instant;
import java.util.Optional;

/**
 * Opens the runs that cron schedules ask for. A row lock ensures that each firing is taken once.
 */
public final class CronFirings {
  /** Keeps a transaction short after a long downtime. */
  private static final int MAX_AT_ONCE = 100;

  private CronFirings() {}

  /** Takes a pipeline's due firings, and returns how many it took. */
  public static int take(StoreTx tx, String pipelineId) {
    Instant now = EpochMicros.toInstant(tx.now());
    Optional<Instant> first = ScheduleRepository.lockDueFiring(tx, pipelineId);
    if (first.isEmpty()) {
      return 0;
    }
    StoredDeployment deployed = DeploymentRepository.find(tx, pipelineId).orElseThrow();
    PipelineSpec spec = deployed.spec();
    CronSchedule cron = spec.schedule().cron(spec.timeline()).orElseThrow();
    Instant fire = spec.schedule().catchUp() ? first.get() : cron.latest(now);
    if (fire.isAfter(first.get())) {
      String skipped = "the firings from " + first.get() + " until before " + fire;
      AuditTrail.change(tx, "schedule.skipped", pipelineId, skipped);
    }
    int taken = 0;
    for (; !fire.isAfter(now) && taken < MAX_AT_ONCE; fire = cron.next(fire), taken++) {
      open(tx, deployed, fire);
    }
    ScheduleRepository.setNextFiring(tx, pipelineId, fire);
    return taken;
  }

  /** Like a launch, a firing opens no run for an interval that is done or that someone stopped. */
  private static void open(StoreTx tx, StoredDeployment deployed, Instant fire) {
    PipelineSpec spec = deployed.spec();
    Optional<Interval> interval = Optional.of(spec.schedule().covered(spec.timeline(), fire));
    String key = ScheduleRules.key(spec, interval);
    Optional<RunRow> latest = RunRepository.lockLatest(tx, key);
    Optional<String> pruned = PrunedRun.find(tx, key).map(PrunedRun::runId);
    if (pruned.isEmpty() && latest.map(run -> run.isRetryable() && !run.isStopped()).orElse(true)) {
      RunDispatcher.scheduled(tx, deployed, interval)
          .open(key, latest, Reason.SCHEDULED, "fired at " + fire);
      return;
    }
    latest.ifPresent(run -> RunRepository.schedule(tx, run));
    String runId = pruned.orElseGet(() -> latest.orElseThrow().runId());
    String detail = "at " + fire + ", for which there is run " + runId;
    AuditTrail.change(tx, "schedule.fired", spec.pipelineId(), detail);
  }
}
