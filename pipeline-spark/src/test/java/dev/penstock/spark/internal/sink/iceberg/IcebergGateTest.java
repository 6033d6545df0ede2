package dev.penstock.spark.internal.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.spark.FilesFixture;
import dev.penstock.spark.SparkAssets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The gate sees what an attempt staged, and nothing of main. */
class IcebergGateTest extends OnIceberg {
  private static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: orders
      version: 1.0.0
      status: active
      schema:
        - name: orders
          quality: [{id: two_rows, metric: rowCount, mustBe: 2}]
          properties: [{name: id, primaryKey: true}]
      """;

  @Test
  void aMergeIsCheckedWithoutTheRowsThatItJoins() {
    Definition.Builder merging = producing(orders().merge("id").contractText(CONTRACT));
    otherWriterAdds(row(3, 1, "theirs"), row(3, 9, "theirs"), row(3, 9, "theirs"));

    published(merging, DAY, writes(row(3, 1, "ours"), row(4, 2, "ours")));

    assertThat(rows())
        .containsExactlyInAnyOrder(
            row(3, 1, "ours"), row(4, 2, "ours"), row(3, 9, "theirs"), row(3, 9, "theirs"));
  }

  @Test
  void eachPartitionIsCheckedByItselfAndBlockedRowsCanBeReadAfterExpiry() {
    Definition.Builder daily =
        producing(orders().partitionKey("day").lastPartitions(2).contractText(CONTRACT));

    RunResult blocked = run(daily, DAY, writes(row(2, 1, "a"), row(2, 2, "b"), row(3, 1, "c")));
    expireSnapshots();

    assertThat(blocked.exitCode()).isEqualTo(ExitCode.BLOCKED);
    assertThat(blocked.run().outputs())
        .map(version -> version.recordCount().orElseThrow())
        .containsExactly(2L, 1L);
    assertThat(spark.table(blocked.run().outputs().get(0).storageRef()).count()).isEqualTo(3);
    assertThat(rows()).isEmpty();
  }

  @Test
  void expiryByATablesOwnAgeLimitSparesStagedBlockedAndPublishedRows() {
    Lake.create(table(), Lake.ORDERS, Lake.BY_DAY, Map.of("history.expire.max-ref-age-ms", "1"));
    Definition.Builder checked = producing(orders().contractText(CONTRACT));
    published(checked, DAY, writes(row(3, 1, "a"), row(3, 2, "b")));

    RunResult blocked =
        run(
            checked,
            DAY,
            run -> {
              writes(row(3, 1, "alone")).run(run);
              expireSnapshots();
            });
    expireSnapshots();

    assertThat(Lake.refs(table(), "penstock_published_")).hasSize(1);
    approve(blocked);
    assertThat(rows()).containsExactly(row(3, 1, "alone"));
  }

  private static Job writes(String... rows) {
    return run -> SparkAssets.write(run, ASSET, FilesFixture.frame(List.of(rows)));
  }
}
