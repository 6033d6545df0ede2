package dev.penstock.controlplane.internal.jdbc.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.jdbc.status.RunInputs.PinnedVersion;
import dev.penstock.controlplane.internal.jdbc.status.RunInputs.RunOutputs;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class StalenessCheckTest {
  private static final AssetSlot RAW = AssetSlot.whole("raw");
  private static final AssetSlot SILVER = AssetSlot.whole("silver");
  private static final RunOutputs NOTHING = new RunOutputs(new TreeMap<>(), Optional.empty());

  @Test
  void aReplacedInputIsNamedBeforeAnInvalidOne() {
    PinnedVersion invalid =
        new PinnedVersion(RAW, "v1", Optional.empty(), true, false, false, Optional.empty());
    assertThat(inputs(NOTHING, invalid).change()).contains("raw was invalidated");
    assertThat(inputs(NOTHING, invalid, replaced(day(2)), replaced(day(1))).change())
        .contains("orders day=2026-01-01 (and 1 more) was replaced");
  }

  @Test
  void aRunIsNotOutdatedByItsOwnOutputOrByLaterPartitionsOfIt() {
    RunOutputs secondDay =
        new RunOutputs(new TreeMap<>(Map.of(day(2), Optional.of("v1"))), Optional.empty());
    assertThat(inputs(secondDay, replaced(day(2)), replaced(day(3))).change()).isEmpty();
    assertThat(inputs(secondDay, replaced(day(1))).change())
        .contains("orders day=2026-01-01 was replaced");
  }

  @Test
  void anUnpartitionedInputOfALaterIntervalIsNoCorrection() {
    PinnedVersion pin =
        new PinnedVersion(RAW, "v1", Optional.empty(), false, true, false, Optional.of(100L));
    assertThat(inputs(new RunOutputs(new TreeMap<>(), Optional.of(99L)), pin).change()).isEmpty();
    assertThat(inputs(new RunOutputs(new TreeMap<>(), Optional.of(100L)), pin).change())
        .contains("raw was replaced");
  }

  @Test
  void aSkippedInputMakesARunStaleOnceItArrives() {
    RunInputs inputs =
        RunInputs.of(
            NOTHING,
            List.of(),
            List.of(day(1), RAW),
            gap -> gap.equals(RAW) ? Map.of(RAW, Optional.empty()) : Map.of());
    assertThat(inputs.skipped()).containsExactly(day(1), RAW);
    assertThat(inputs.slotsToRead()).containsExactly(RAW);
    assertThat(inputs.change()).contains("raw arrived after it was skipped");
  }

  @Test
  void stalenessPassesDownAChainOfAnyLength() {
    StalenessCheck check =
        new StalenessCheck(
            run ->
                inputs(
                    NOTHING,
                    run.equals("0")
                        ? replaced(RAW)
                        : madeBy(String.valueOf(Integer.parseInt(run) - 1))));
    assertThat(check.of("20000")).contains("its input silver is stale, since raw was replaced");
    assertThat(check.of("0")).contains("its input raw was replaced");
  }

  @Test
  void aCycleOfUnchangedRunsIsFresh() {
    assertThat(
            new StalenessCheck(run -> inputs(NOTHING, madeBy(run.equals("a") ? "b" : "a"))).of("a"))
        .isEmpty();
  }

  private static RunInputs inputs(RunOutputs outputs, PinnedVersion... pins) {
    return RunInputs.of(outputs, List.of(pins), List.of(), gap -> Map.of());
  }

  private static PinnedVersion replaced(AssetSlot slot) {
    return new PinnedVersion(slot, "v1", Optional.empty(), false, true, false, Optional.empty());
  }

  private static PinnedVersion madeBy(String runId) {
    return new PinnedVersion(
        SILVER, "v1", Optional.of(runId), false, false, false, Optional.empty());
  }

  private static AssetSlot day(int day) {
    return new AssetSlot("orders", "day=2026-01-0" + day);
  }
}
