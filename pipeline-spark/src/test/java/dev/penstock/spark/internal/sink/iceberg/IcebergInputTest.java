package dev.penstock.spark.internal.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.spark.FilesFixture;
import dev.penstock.spark.SparkAssets;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Readers of an Iceberg asset, and the snapshots that are kept for them. */
class IcebergInputTest extends OnIceberg {
  @Test
  void aReaderKeepsItsSnapshotThroughRepublishingAndExpiryAndThenItIsReleased() {
    Definition.Builder daily = producing(orders().partitionKey("day").retain(1, Duration.ZERO));
    for (int day = 1; day <= 3; day++) {
      published(daily, DAY.withDayOfMonth(day), stages(row(day, 1, "pinned")));
    }
    assertThat(Lake.refs(table(), SinkRefs.PUBLISHED)).hasSize(1);
    List<String> seen = new ArrayList<>();

    published(
        pipeline("reader").input(Input.of(ASSET).lastPartitions(2)),
        DAY,
        run -> {
          published(daily, DAY, stages(row(3, 1, "newer")));
          published(daily, DAY, stages(row(3, 1, "newest")));
          assertThat(Lake.refs(table(), SinkRefs.PUBLISHED)).hasSize(2);
          expireSnapshots();
          seen.addAll(FilesFixture.lines(SparkAssets.read(run, spark, ASSET)));
        });
    runtime.recover();

    assertThat(store.runs().list("reader", 1).get(0).context().toJson())
        .contains("\"deleted\": true");
    var explained =
        store
            .assets()
            .explain(ASSET, Optional.of(new Partition("day", "2026-07-03")), Optional.empty());
    assertThat(explained.current().orElseThrow().deletedAt()).isEmpty();
    assertThat(explained.current().orElseThrow().superseded())
        .isNotEmpty()
        .allMatch(entry -> entry.deletedAt().isPresent());
    assertThat(seen).containsExactlyInAnyOrder(row(2, 1, "pinned"), row(3, 1, "pinned"));
    assertThat(Lake.refs(table(), SinkRefs.PUBLISHED)).hasSize(1);
    assertThat(read(Input.of(ASSET), ASSET, DAY)).containsExactly(row(3, 1, "newest"));
  }

  @Test
  void aReaderGetsTheRowsOfAnAdoptedPartition() {
    Definition.Builder daily = producing(orders().partitionKey("day"));
    published(daily, DAY.minusDays(1), stages(row(2, 1, "ours")));
    try (ControlPlane other =
        JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("other.db")).open()) {
      PipelineRuntime theirs = PipelineRuntime.builder(other).home(folder.resolve("other")).build();
      RunRequest request = RunRequest.builder(daily.build()).date(DAY).build();
      assertThat(theirs.execute(request, stages(row(3, 1, "early"))).summary())
          .contains("CONFLICT", "assets adopt");
      theirs.adopt(AdoptionRequest.of(ASSET, "taken over"));
      assertThat(theirs.execute(request, stages(row(3, 1, "theirs"))).exitCode())
          .isEqualTo(ExitCode.OK);
    }

    runtime.adopt(AdoptionRequest.of(ASSET, "handed over"));
    expireSnapshots();

    assertThat(read(Input.of(ASSET).snapshot(), ASSET, DAY))
        .containsExactlyInAnyOrder(row(2, 1, "ours"), row(3, 1, "theirs"));
  }

  @Test
  void aTableTakesOnePublicationAtATimeSoThatASnapshotIsWhatTheStoreSays() {
    Definition.Builder daily = producing(orders().partitionKey("day"));
    WatchedCatalog.onNextCommit(
        commit -> {
          published(daily, DAY.minusDays(1), stages(row(2, 1, "second")));
          commit.run();
        });

    published(daily, DAY, stages(row(3, 1, "first")));

    assertThat(read(Input.of(ASSET).snapshot(), ASSET, DAY))
        .containsExactlyInAnyOrder(row(2, 1, "second"), row(3, 1, "first"));
    assertThat(Lake.table(table()).currentSnapshot().summary())
        .containsEntry(
            "penstock.version",
            store
                .assets()
                .current(ASSET, new Partition("day", "2026-07-02"))
                .orElseThrow()
                .version());
    assertThat(Lake.refs(table(), SinkRefs.PUBLISHED)).as("what retention keeps").hasSize(2);
  }

  @Test
  void aPartitionThatARebuiltTableLacksIsNotReadAsEmpty() {
    Definition.Builder daily = producing(orders().partitionKey("day"));
    published(daily, DAY.minusDays(1), stages(row(2, 1, "lost")));
    RunRequest.Builder third = RunRequest.builder(daily.build()).date(DAY);
    runtime.execute(third.build(), stages(row(3, 1, "lost")));
    spark.sql("DROP TABLE " + table());
    assertThat(
            run(pipeline("reader").input(Input.of(ASSET)), DAY.minusDays(1), run -> {}).summary())
        .contains("CONFIG_OR_BUG", "Cannot read gold.orders: its catalog has no such");
    Lake.create(table(), Lake.ORDERS, Lake.BY_DAY, Map.of());
    runtime.execute(third.reprocess("made again").build(), stages(row(3, 1, "kept")));

    RunResult reader =
        run(
            pipeline("reader").input(Input.of(ASSET).lastPartitions(2)),
            DAY,
            run -> SparkAssets.read(run, spark, ASSET).count());

    assertThat(reader.summary())
        .contains("CONFLICT", "day=2026-07-02", "lacks what the store published there");
    assertThat(read(Input.of(ASSET), ASSET, DAY)).containsExactly(row(3, 1, "kept"));
  }

  @Test
  void lineageNamesTheTableByItsLocation() {
    published(producing(orders()), DAY, stages(row(3, 1, "any")));

    assertThat(RuntimeStore.of(store).upkeep().layout(ASSET).orElseThrow().dataset())
        .isEqualTo(new DatasetName("file", Lake.table(table()).location()));
  }
}
