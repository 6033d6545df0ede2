package dev.penstock.controlplane.internal.jdbc.invalidation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidSourceSearch.InputVersion;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidSourceSearch.InvalidInput;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class InvalidSourceSearchTest {
  private static final AssetSlot RAW = AssetSlot.whole("raw");
  private static final AssetSlot SILVER = AssetSlot.whole("silver");
  private static final AssetSlot GOLD = AssetSlot.whole("gold");

  /** Every suspect run made silver from an invalid version of raw. */
  private final InvalidSourceSearch search =
      new InvalidSourceSearch(run -> List.of(invalid(RAW)), run -> List.of(SILVER));

  @Test
  void namesTheInvalidSourceBehindAnInput() {
    assertThat(search.among(List.of(invalid(RAW), suspect(SILVER)), List.of(GOLD)))
        .extracting(InvalidInput::awaited)
        .containsExactly("raw (invalidated)", "silver (made from raw, which was invalidated)");
  }

  @Test
  void namesOnlyTheFirstInputThatLeadsThroughARun() {
    assertThat(search.among(List.of(suspect(day(1)), suspect(day(2))), List.of(GOLD)))
        .containsExactly(new InvalidInput(day(1), Optional.of(RAW)));
  }

  @Test
  void aRunDoesNotWaitForWhatItRewritesOrForLaterPartitions() {
    assertThat(search.among(List.of(suspect(SILVER)), List.of(RAW))).isEmpty();
    assertThat(
            search.among(
                List.of(invalid(day(1)), invalid(day(2)), invalid(day(3))), List.of(day(2))))
        .containsExactly(new InvalidInput(day(1), Optional.empty()));
  }

  @Test
  void aRunThatHasCorrectedItsInvalidInputIsClean() {
    InvalidSourceSearch corrected =
        new InvalidSourceSearch(run -> List.of(invalid(SILVER)), run -> List.of(SILVER));
    assertThat(corrected.among(List.of(suspect(SILVER)), List.of(GOLD))).isEmpty();
  }

  private static InputVersion invalid(AssetSlot slot) {
    return new InputVersion(slot, true, Optional.empty());
  }

  private static InputVersion suspect(AssetSlot slot) {
    return new InputVersion(slot, false, Optional.of("r1"));
  }

  private static AssetSlot day(int day) {
    return new AssetSlot("orders", "day=2026-01-0" + day);
  }
}
