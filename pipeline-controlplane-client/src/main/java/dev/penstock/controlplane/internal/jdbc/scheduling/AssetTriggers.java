package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Materialization;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Starts the pipelines that a publication triggers, by way of a queue. A triggered run has the key
 * of any other for its interval, so seven days that arrive together make one weekly run.
 */
public final class AssetTriggers {
  private AssetTriggers() {}

  /** Queues the triggers for slots of one asset that have just been published. */
  public static void fire(StatementBatch writes, List<AssetSlot> slots) {
    for (String id : ScheduleRepository.pipelinesTriggeredBy(writes.tx(), slots.get(0).asset())) {
      slots.forEach(slot -> ScheduleRepository.queueTrigger(writes, id, slot));
    }
  }

  /** Returns whether the trigger left the queue. It stays while a run reads an older version. */
  public static boolean take(StoreTx tx, long id) {
    Optional<ScheduleRepository.QueuedTrigger> trigger = ScheduleRepository.lockTrigger(tx, id);
    if (trigger.isEmpty()) {
      return false;
    }
    String pipelineId = trigger.get().pipelineId();
    AssetSlot slot = trigger.get().slot();
    Optional<StoredDeployment> deployed = DeploymentRepository.find(tx, pipelineId);
    boolean served = true;
    if (deployed.isPresent()
        && ScheduleRepository.pipelinesTriggeredBy(tx, slot.asset()).contains(pipelineId)) {
      if (trigger.get().events().isPresent()) {
        return takeEvents(tx, id, deployed.get(), slot, trigger.get().events().get());
      }
      for (Optional<Interval> interval : intervals(tx, deployed.get().spec(), slot)) {
        served &= serve(tx, deployed.get(), slot, interval, false);
      }
    }
    if (served) {
      ScheduleRepository.deleteTrigger(tx, id);
      AuditTrail.change(tx, "schedule.triggered", pipelineId, "by " + slot);
    }
    return served;
  }

  /**
   * Serves the next portion of a stream's trigger, and returns whether that shortened the queue.
   */
  private static boolean takeEvents(
      StoreTx tx, long id, StoredDeployment deployed, AssetSlot slot, Interval events) {
    CompletedIntervals next =
        CompletedIntervals.next(tx, slot.asset(), deployed.spec().timeline(), events);
    boolean served = !next.intervals().isEmpty();
    for (Interval interval : next.intervals()) {
      served &= serve(tx, deployed, slot, Optional.of(interval), true);
    }
    if (!served) {
      return false;
    }
    if (next.until().isBefore(events.end())) {
      ScheduleRepository.shortenTrigger(tx, id, next.until());
    } else {
      ScheduleRepository.deleteTrigger(tx, id);
    }
    AuditTrail.change(
        tx,
        "schedule.triggered",
        deployed.spec().pipelineId(),
        "by %s, from %s to %s%s"
            .formatted(
                slot,
                events.start(),
                next.until(),
                next.passedOver() ? ", leaving out intervals that have no rows" : ""));
    return true;
  }

  /** Returns whether the interval now has a run that has read, or will read, the new version. */
  private static boolean serve(
      StoreTx tx,
      StoredDeployment deployed,
      AssetSlot slot,
      Optional<Interval> interval,
      boolean streamed) {
    String key = ScheduleRules.key(deployed.spec(), interval);
    Optional<RunRow> latest = RunRepository.lockLatest(tx, key);
    if (latest.isPresent()) {
      RunRow run = latest.get();
      boolean underWay = !run.status().isFinal() || run.isActive();
      boolean reads =
          run.attempt() == 0
              ? underWay
              : ScheduleRepository.hasPinnedCurrent(tx, run.runId(), slot);
      if (reads || underWay) {
        RunRepository.schedule(tx, run);
        return reads;
      }
    }
    String event =
        !streamed
            ? " was published"
            : latest.isPresent()
                ? " has more rows for this interval"
                : " has completed this interval";
    RunDispatcher.scheduled(tx, deployed, interval)
        .open(key, latest, Reason.ASSET_TRIGGERED, slot + event);
    return true;
  }

  /** Returns the pipeline's intervals that overlap what the publication covers, oldest first. */
  private static List<Optional<Interval>> intervals(StoreTx tx, PipelineSpec spec, AssetSlot slot) {
    PartitionTimeline source = AssetRepository.get(tx, slot.asset()).layout().timeline();
    Optional<Interval> covered =
        slot.partition().flatMap(source::interval).or(() -> endOfProducingRun(tx, slot));
    PartitionTimeline own = spec.timeline();
    if (covered.isPresent()) {
      return own.partitions("time", covered.get(), 0).stream().map(own::interval).toList();
    }
    boolean needsTime =
        spec.outputs().stream().anyMatch(output -> output.partitionKey().isPresent())
            || spec.inputs().stream()
                .filter(input -> !input.snapshot())
                .flatMap(input -> AssetRepository.find(tx, input.asset()).stream())
                .anyMatch(
                    asset ->
                        asset.layout().partitionKey().isPresent() || asset.layout().isStreamed());
    Instant now = EpochMicros.toInstant(tx.now());
    return List.of(needsTime ? Optional.of(spec.schedule().covered(own, now)) : Optional.empty());
  }

  /** A slot with no time of its own stands for the last moment of the run that wrote it. */
  private static Optional<Interval> endOfProducingRun(StoreTx tx, AssetSlot slot) {
    return VersionRepository.current(tx, slot)
        .flatMap(Materialization::runId)
        .flatMap(id -> RunRepository.find(tx, id))
        .flatMap(RunRow::interval)
        .map(interval -> new Interval(interval.end().minusNanos(1), interval.end()));
  }
}
