package dev.penstock.controlplane.internal.jdbc.status;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.asset.StoredNotice;
import dev.penstock.runtime.internal.model.asset.StoredStatus;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.time.CronSchedule;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides the state of one slot. The first that applies wins: DEPRECATED, INVALID, MATERIALIZING,
 * UNKNOWN, STALE, PARTIAL, DEGRADED, FRESH.
 *
 * @param writer the slot that a run is writing, and that run's id
 * @param staleInput why the current version no longer matches its inputs
 * @param missedCycle which firing of the producer's schedule has not published
 * @param skipped the inputs that the current version was made without
 */
record SlotFacts(
    AssetSlot slot,
    Optional<StoredNotice> deprecation,
    Optional<Map.Entry<AssetSlot, String>> writer,
    Optional<CurrentVersion> current,
    Optional<String> staleInput,
    Optional<String> missedCycle,
    List<AssetSlot> skipped) {

  record CurrentVersion(
      Optional<String> runId,
      GateVerdict verdict,
      Optional<Instant> publishedAt,
      Optional<StoredNotice> invalidation,
      Optional<Instant> intervalEnd) {

    /**
     * The last firing but one, if this version is older than that. A firing has until the next one
     * to publish, so a run that takes its time is not late.
     */
    Optional<Instant> missedFiring(ScheduleSpec schedule, PartitionTimeline timeline, Instant now) {
      CronSchedule cron = schedule.cron(timeline).orElseThrow();
      Instant fired = cron.latest(cron.latest(now).minusNanos(1));
      boolean behind =
          intervalEnd
              .map(end -> end.isBefore(schedule.covered(timeline, fired).end()))
              .orElseGet(() -> publishedAt.filter(fired::isAfter).isPresent());
      return behind ? Optional.of(fired) : Optional.empty();
    }
  }

  StoredStatus status() {
    Optional<StoredNotice> invalidation = current.flatMap(CurrentVersion::invalidation);
    if (deprecation.isPresent()) {
      return status(AssetState.DEPRECATED, "deprecated " + deprecation.get().text());
    }
    if (invalidation.isPresent()) {
      return status(AssetState.INVALID, "invalidated " + invalidation.get().text());
    }
    if (writer.isPresent()) {
      String what = AssetSlot.range(List.of(writer.get().getKey()));
      return status(
          AssetState.MATERIALIZING, "run " + writer.get().getValue() + " is writing " + what);
    }
    return current.map(this::published).orElse(status(AssetState.UNKNOWN, "nothing is published"));
  }

  private StoredStatus published(CurrentVersion version) {
    Optional<String> behind = staleInput.or(() -> missedCycle);
    if (behind.isPresent()) {
      return status(AssetState.STALE, behind.get());
    }
    if (!skipped.isEmpty()) {
      return status(AssetState.PARTIAL, "made without " + RunInputs.firstAndCount(skipped));
    }
    return switch (version.verdict().status()) {
      case DEGRADED, FAILED ->
          status(AssetState.DEGRADED, "published despite " + failedChecks(version.verdict()));
      case UNCHECKED, PASSED ->
          status(
              AssetState.FRESH,
              version.runId().isPresent() ? "up to date with its inputs" : "recorded from outside");
    };
  }

  private StoredStatus status(AssetState state, String cause) {
    return new StoredStatus(slot, state, cause, staleInput);
  }

  private static String failedChecks(GateVerdict verdict) {
    List<String> ids =
        verdict.checks().stream()
            .filter(check -> check.outcome() != CheckOutcome.PASSED)
            .filter(check -> check.severity() != Severity.INFO)
            .map(StoredCheckResult::id)
            .toList();
    return SafeText.line(SafeText.shorten(String.join(", ", ids), 200));
  }
}
