package dev.penstock.controlplane.internal.jdbc.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.internal.jdbc.input.InputChoice.ChosenInput;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidSourceSearch.InputVersion;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InputChoiceTest {
  private static final PartitionTimeline DAYS = new PartitionTimeline(Grain.DAY, ZoneOffset.UTC);
  private static final AssetLayout DAILY = AssetLayout.unplaced("orders", Optional.of("day"), DAYS);
  private static final AssetLayout WHOLE = AssetLayout.unplaced("orders", Optional.empty(), DAYS);
  private static final Optional<Interval> FIFTH =
      Optional.of(DAYS.covering(LocalDate.of(2026, 1, 5)));

  @Test
  void aWindowTakesWhatIsPublishedAndListsTheRest() {
    InputChoice choice = choose(input(false, 3), DAILY, FIFTH);
    assertThat(choice.chosen())
        .extracting(each -> each.pin().slot())
        .containsExactly(day(3), day(5));
    assertThat(choice.absent()).containsExactly(day(4));
  }

  @Test
  void aSnapshotTakesEveryPartition() {
    InputChoice choice = choose(input(true, 0), DAILY, Optional.empty());
    assertThat(choice.chosen())
        .extracting(each -> each.pin().slot())
        .containsExactly(day(1), day(3), day(5), day(7));
    assertThat(choice.absent()).isEmpty();
  }

  @Test
  void aWindowNeedsAnIntervalAndPartitions() {
    assertThatThrownBy(() -> choose(input(false, 0), DAILY, Optional.empty()))
        .hasMessageContaining("the run has no interval");
    assertThatThrownBy(() -> choose(input(false, 2), WHOLE, FIFTH))
        .hasMessage("Cannot read the last partitions of orders: it has none. Remove 'last'.");
  }

  @Test
  void theBoundsOfASkippedInputEndWithTheRun() {
    assertThat(InputChoice.bounds(input(false, 3), DAILY, FIFTH))
        .containsExactly("day=2026-01-03", "day=2026-01-05");
    assertThat(InputChoice.bounds(input(true, 0), DAILY, FIFTH))
        .containsExactly("", "day=2026-01-05");
    assertThat(InputChoice.bounds(input(true, 0), DAILY, Optional.empty()))
        .containsExactly("", "~");
  }

  /** The odd days of the first week are published. */
  private static InputChoice choose(
      InputSpec input, AssetLayout layout, Optional<Interval> interval) {
    return InputChoice.of(
        input,
        Optional.of(layout),
        interval,
        (first, last) ->
            Stream.of(day(1), day(3), day(5), day(7))
                .filter(slot -> slot.partitionName().compareTo(first) >= 0)
                .filter(slot -> slot.partitionName().compareTo(last) <= 0)
                .map(InputChoiceTest::published)
                .toList());
  }

  private static ChosenInput published(AssetSlot slot) {
    return new ChosenInput(
        new PinnedInput(slot, Optional.of("v1"), "/data"),
        true,
        new InputVersion(slot, false, Optional.empty()));
  }

  private static InputSpec input(boolean snapshot, int last) {
    return new InputSpec(
        "orders",
        snapshot,
        last,
        OnMissing.WAIT,
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  private static AssetSlot day(int day) {
    return new AssetSlot("orders", "day=2026-01-0" + day);
  }
}
