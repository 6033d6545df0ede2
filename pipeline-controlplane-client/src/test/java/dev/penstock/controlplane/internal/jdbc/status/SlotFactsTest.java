package dev.penstock.controlplane.internal.jdbc.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.jdbc.status.SlotFacts.CurrentVersion;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.model.asset.StoredNotice;
import dev.penstock.runtime.internal.model.asset.StoredStatus;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetState;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlotFactsTest {
  private static final AssetSlot SLOT = AssetSlot.whole("orders");
  private static final Instant NOON = Instant.parse("2026-01-05T12:00:00Z");
  private static final StoredNotice NOTICE = new StoredNotice("ops", NOON, "wrong");

  @Test
  void theMostUrgentStateWins() {
    List<AssetState> byUrgency =
        List.of(
            AssetState.FRESH,
            AssetState.DEGRADED,
            AssetState.PARTIAL,
            AssetState.STALE,
            AssetState.MATERIALIZING,
            AssetState.INVALID,
            AssetState.DEPRECATED);
    assertThat(IntStream.range(0, 7).mapToObj(troubles -> status(troubles).state()))
        .containsExactlyElementsOf(byUrgency);
  }

  @Test
  void eachStateGivesItsCause() {
    assertThat(IntStream.range(0, 7).mapToObj(troubles -> status(troubles).cause()))
        .containsExactly(
            "up to date with its inputs",
            "published despite unique",
            "made without rates",
            "its input raw was replaced",
            "run r2 is writing the whole asset",
            "invalidated by ops at 2026-01-05T12:00:00Z: wrong",
            "deprecated by ops at 2026-01-05T12:00:00Z: wrong");
    assertThat(status(6).staleBecause()).contains("its input raw was replaced");
  }

  @Test
  void aFiringHasUntilTheNextOneToPublish() {
    ScheduleSpec daily =
        new ScheduleSpec(
            ScheduleSpec.Type.CRON,
            Optional.of("0 6 * * *"),
            false,
            true,
            Map.of(),
            Optional.empty());
    PartitionTimeline days = new PartitionTimeline(Grain.DAY, ZoneOffset.UTC);
    CurrentVersion version =
        new CurrentVersion(
            Optional.empty(),
            GateVerdict.UNCHECKED,
            Optional.of(NOON),
            Optional.empty(),
            Optional.of(Instant.parse("2026-01-05T00:00:00Z")));
    assertThat(version.missedFiring(daily, days, Instant.parse("2026-01-07T05:59:59Z"))).isEmpty();
    assertThat(version.missedFiring(daily, days, Instant.parse("2026-01-07T06:00:00Z")))
        .contains(Instant.parse("2026-01-06T06:00:00Z"));
  }

  /** The status of a slot that has the given number of troubles, least urgent first. */
  private static StoredStatus status(int troubles) {
    GateVerdict degraded =
        new GateVerdict(
            QualityStatus.DEGRADED,
            List.of(failed("unique", Severity.WARNING), failed("note", Severity.INFO)),
            Optional.empty(),
            List.of(),
            Optional.empty());
    CurrentVersion version =
        new CurrentVersion(
            Optional.of("r1"),
            troubles >= 1 ? degraded : GateVerdict.UNCHECKED,
            Optional.of(NOON),
            Optional.of(NOTICE).filter(unused -> troubles >= 5),
            Optional.empty());
    return new SlotFacts(
            SLOT,
            Optional.of(NOTICE).filter(unused -> troubles >= 6),
            Optional.of(Map.entry(SLOT, "r2")).filter(unused -> troubles >= 4),
            Optional.of(version),
            Optional.of("its input raw was replaced").filter(unused -> troubles >= 3),
            Optional.empty(),
            troubles >= 2 ? List.of(AssetSlot.whole("rates")) : List.of())
        .status();
  }

  private static StoredCheckResult failed(String id, Severity severity) {
    return new StoredCheckResult(id, CheckOutcome.FAILED, severity, Optional.empty(), "");
  }
}
