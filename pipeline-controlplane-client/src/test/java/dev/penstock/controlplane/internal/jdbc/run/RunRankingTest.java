package dev.penstock.controlplane.internal.jdbc.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRank;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RunRankingTest {
  private static final AssetSlot THIRD = new AssetSlot("gold", "day=2026-07-03");

  /** Each run rewrites its own day and the one before. */
  private static final PipelineSpec LATE_DATA =
      ((LoadedDefinition)
              Definition.builder("daily", "team")
                  .output(Output.of("gold").partitionKey("day").lastPartitions(2))
                  .build())
          .spec();

  @Test
  void aLaterDayWinsWhicheverWasLaunchedFirst() {
    assertThat(runOf(3, 9).isOutrankedBy(heldFrom(4, 1, false))).isTrue();
    assertThat(runOf(4, 1).isOutrankedBy(heldFrom(3, 9, false))).isFalse();
  }

  @Test
  void betweenRunsOfOneDayTheLaterClaimWins() {
    assertThat(runOf(3, 1).isOutrankedBy(heldFrom(3, 2, false))).isTrue();
    assertThat(runOf(3, 2).isOutrankedBy(heldFrom(3, 1, false))).isFalse();
  }

  @Test
  void anInvalidVersionHoldsNothingBack() {
    assertThat(runOf(3, 1).isOutrankedBy(heldFrom(4, 2, true))).isFalse();
  }

  @Test
  void aPartitionReachesNoFurtherThanTheLastRunThatMayRewriteIt() {
    assertThat(runOf(4, 2).isOutrankedBy(heldFrom(20, 1, false))).isFalse();
  }

  @Test
  void aRunForAFutureDayReachesOnlyToItsStart() {
    long began = EpochMicros.of(midnight(3)) + 1;

    assertThat(RunRanking.of(LATE_DATA, day(4), began, 7).after(THIRD, Optional.empty()))
        .isEqualTo(new VersionRank(Optional.of(began), 7));
  }

  private static RunRanking runOf(int day, long order) {
    return RunRanking.of(LATE_DATA, day(day), EpochMicros.of(midnight(30)), order);
  }

  private static SlotRepository.SlotRow heldFrom(int day, long order, boolean invalid) {
    VersionRank rank = new VersionRank(Optional.of(EpochMicros.of(midnight(day + 1))), order);
    return new SlotRepository.SlotRow(THIRD, 1, "v1", rank, true, false, invalid);
  }

  private static Optional<Interval> day(int day) {
    return Optional.of(new Interval(midnight(day), midnight(day + 1)));
  }

  private static Instant midnight(int day) {
    return LocalDate.of(2026, 7, day).atStartOfDay(ZoneOffset.UTC).toInstant();
  }
}
