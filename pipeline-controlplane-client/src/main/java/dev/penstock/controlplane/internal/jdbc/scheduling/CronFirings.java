package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.pause.PauseRepository;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.protocol.PauseStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.time.CronSchedule;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Opens the runs that cron schedules ask for. A row lock ensures that each firing is taken once.
 */
public final class CronFirings {
  /** Keeps a transaction short after a long downtime. */
  private static final int MAX_AT_ONCE = 100;

  private static final int MAX_COUNTED = 10_000;

  private CronFirings() {}

  /** Takes a pipeline's due firings, and returns how many it took. */
  public static int take(StoreTx tx, String pipelineId) {
    Instant now = EpochMicros.toInstant(tx.now());
    Optional<Instant> first = ScheduleRepository.lockDueFiring(tx, pipelineId);
    if (first.isEmpty() || PauseRepository.find(tx, pipelineId).isPresent()) {
      return 0;
    }
    StoredDeployment deployed = DeploymentRepository.find(tx, pipelineId).orElseThrow();
    PipelineSpec spec = deployed.spec();
    CronSchedule cron = spec.schedule().cron(spec.timeline()).orElseThrow();
    Instant fire = spec.schedule().catchUp() ? first.get() : cron.latest(now);
    if (fire.isAfter(first.get())) {
      auditSkip(tx, pipelineId, first.get(), fire);
    }
    int taken = 0;
    for (; !fire.isAfter(now) && taken < MAX_AT_ONCE; fire = cron.next(fire), taken++) {
      open(tx, deployed, fire);
    }
    ScheduleRepository.setNextFiring(tx, pipelineId, fire);
    return taken;
  }

  /** Counts the firings that a pause has kept waiting, and drops them if {@code skip} says so. */
  public static PauseStore.ResumeReply afterPause(StoreTx tx, String pipelineId, boolean skip) {
    Optional<Instant> first = ScheduleRepository.lockNextFiring(tx, pipelineId);
    Instant now = EpochMicros.toInstant(tx.now());
    if (first.isEmpty() || first.get().isAfter(now)) {
      return new PauseStore.ResumeReply(true, 0, 0);
    }
    PipelineSpec spec = DeploymentRepository.find(tx, pipelineId).orElseThrow().spec();
    CronSchedule cron = spec.schedule().cron(spec.timeline()).orElseThrow();
    int missed =
        (int)
            Stream.iterate(first.get(), fire -> !fire.isAfter(now), cron::next)
                .limit(MAX_COUNTED)
                .count();
    if (skip) {
      auditSkip(tx, pipelineId, first.get(), cron.next(now));
      ScheduleRepository.setNextFiring(tx, pipelineId, cron.next(now));
    }
    return new PauseStore.ResumeReply(
        true, missed, skip ? 0 : spec.schedule().catchUp() ? missed : 1);
  }

  private static void auditSkip(StoreTx tx, String pipelineId, Instant from, Instant until) {
    AuditTrail.change(
        tx, "schedule.skipped", pipelineId, "the firings from " + from + " until before " + until);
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
