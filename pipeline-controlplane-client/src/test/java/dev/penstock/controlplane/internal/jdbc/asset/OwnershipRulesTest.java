package dev.penstock.controlplane.internal.jdbc.asset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OwnershipRulesTest {
  private static final AssetLayout GOLD = layout("gold", "/lake/gold", "day");

  @Test
  void onlyTheProducerMayPublish() {
    assertThat(OwnershipRules.objection(row(false), "daily", GOLD)).isEmpty();
    assertThat(OwnershipRules.objection(row(false), "other", GOLD).orElseThrow())
        .startsWith("Cannot publish gold from other: it is produced by daily.");
  }

  @Test
  void theFirstPublicationFixesTheLocationAndThePartitions() {
    AssetLayout moved = layout("gold", "/lake/new", "day");
    AssetLayout repartitioned = layout("gold", "/lake/gold", "date");

    assertThat(OwnershipRules.objection(row(false), "daily", moved)).isEmpty();
    assertThat(OwnershipRules.objection(row(false), "daily", repartitioned)).isEmpty();
    assertThat(OwnershipRules.objection(row(true), "daily", moved).orElseThrow())
        .contains("it was first published in /lake/gold, and is now in /lake/new");
    assertThat(OwnershipRules.objection(row(true), "daily", repartitioned).orElseThrow())
        .contains("it was first published partitioned by day");
  }

  @Test
  void aLocationOverlapsItsParentsAndChildrenButNotANameThatStartsAlike() {
    assertThat(Stream.of("/lake", "/lake/gold", "/lake/gold/eu", "/lake/golden", "/lake/silver"))
        .filteredOn(
            place ->
                OwnershipRules.overlap(GOLD, List.of(GOLD, layout("other", place, "day")))
                    .isPresent())
        .containsExactly("/lake", "/lake/gold", "/lake/gold/eu");
  }

  private static AssetRow row(boolean published) {
    return new AssetRow(
        Optional.of("daily"),
        GOLD,
        published,
        published,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        1,
        0);
  }

  private static AssetLayout layout(String asset, String location, String partitionKey) {
    return new AssetLayout(
        asset,
        "directory",
        location,
        Optional.empty(),
        Optional.of(partitionKey),
        new PartitionTimeline(Grain.DAY, ZoneOffset.UTC),
        DatasetName.ofLocation(location),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }
}
