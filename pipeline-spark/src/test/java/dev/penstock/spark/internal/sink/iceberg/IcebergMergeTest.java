package dev.penstock.spark.internal.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.spark.FilesFixture;
import dev.penstock.spark.SparkAssets;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** Which rows and columns a merge changes. */
class IcebergMergeTest extends OnIceberg {
  @Test
  void onlyTheFramesColumnsChangeAlsoInARowThatAnotherWriterAddsDuringTheCommit() {
    Definition.Builder merging = producing(orders().merge("id"));
    otherWriterAdds(row(1, 1, "old"), row(2, 2, "old"));
    WatchedCatalog.onNextCommit(
        commit -> {
          otherWriterAdds(row(4, 4, "theirs"));
          commit.run();
        });

    published(
        merging,
        DAY,
        writesSql("SELECT * FROM VALUES ('new', 1), ('new', 3), (NULL, 4) t(NOTE, id)"));

    assertThat(rows())
        .containsExactlyInAnyOrder(
            row(1, 1, "new"), row(2, 2, "old"), "null,3,new", row(4, 4, null));
  }

  @Test
  void anInsertThatMayHaveLeftAColumnOutIsBlockedUntilTheDefinitionNamesItsColumns() {
    Output merging = orders().merge("id");
    otherWriterAdds(row(1, 1, "old"));
    Job inserting =
        run -> {
          spark.sql("INSERT INTO " + run.output(ASSET).table() + " VALUES (NULL, 1, 'new')");
          stages(row(2, 2, "whole")).run(run);
        };

    RunResult blocked = run(producing(merging), DAY, inserting);

    assertThat(blocked.exitCode()).isEqualTo(ExitCode.BLOCKED);
    assertThat(blocked.summary()).contains("would wipe day in 1 existing row", "'columns'");
    published(producing(merging.columns("id", "note")), DAY, inserting);
    assertThat(rows()).containsExactlyInAnyOrder(row(1, 1, "new"), row(2, 2, "whole"));
  }

  @Test
  void deletionsArePublishedWithTheRowsOrAlone() {
    Definition.Builder merging = producing(orders().merge("id"));
    otherWriterAdds(row(1, 1, "old"), row(2, 2, "old"), row(3, 3, "old"));

    published(
        merging,
        DAY,
        run -> {
          deletes("SELECT * FROM VALUES (1L), (1L), (9L) t(id)").run(run);
          stages(row(4, 4, "new")).run(run);
        });
    published(merging, DAY, deletes("SELECT 2 id, 'ignored' other"));
    RunResult both =
        run(
            merging,
            DAY,
            run -> {
              stages(row(3, 3, "new")).run(run);
              deletes("SELECT 3 id").run(run);
            });
    expireSnapshots();

    assertThat(both.summary()).contains("BAD_DATA", "a key (id) is both staged and deleted");
    assertThat(lines()).containsExactlyInAnyOrder(row(3, 3, "old"), row(4, 4, "new"));
  }

  @Test
  void theHigherVersionStaysWhetherItIsARowOrADeletion() {
    Definition.Builder merging = producing(orders().merge("id").versionColumn("day"));
    published(
        merging,
        DAY.withDayOfMonth(5),
        stages(row(5, 1, "fifth"), row(5, 2, "fifth"), row(5, 3, "fifth")));
    published(
        merging,
        DAY.withDayOfMonth(6),
        deletes(
            "SELECT id, date(day) day FROM VALUES (2, '2026-07-06'), (3, '2026-07-04'), (4, '2026-07-06') t(id, day)"));
    var unused =
        SparkActions.get(spark)
            .rewriteDataFiles(Lake.table(table()))
            .option("rewrite-all", "true")
            .execute();
    expireSnapshots();

    published(
        merging,
        DAY.withDayOfMonth(2),
        stages(
            row(2, 1, "older"),
            row(6, 2, "buried"),
            row(5, 3, "tie"),
            row(7, 4, "back"),
            row(2, 5, "new")));

    assertThat(lines())
        .containsExactlyInAnyOrder(
            row(5, 1, "fifth"), row(5, 3, "tie"), row(7, 4, "back"), row(2, 5, "new"));
  }

  @Test
  void withoutVersionsAnOlderMergeMayOnlyAddRowsUnlessItIsApproved() {
    Definition.Builder merging = producing(orders().merge("id"));
    published(merging, DAY.withDayOfMonth(4), stages(row(4, 1, "replaced")));
    published(merging, DAY.withDayOfMonth(5), stages(row(5, 1, "fifth")));
    published(merging, DAY.withDayOfMonth(3), stages(row(5, 1, "fifth"), row(3, 2, "added")));

    RunResult blocked = run(merging, DAY.withDayOfMonth(2), stages(row(2, 1, "second")));

    assertThat(blocked.exitCode()).isEqualTo(ExitCode.BLOCKED);
    assertThat(blocked.summary()).contains("would change 1 existing row", "version_column");
    assertThat(rows()).containsExactlyInAnyOrder(row(5, 1, "fifth"), row(3, 2, "added"));
    approve(blocked);
    assertThat(rows()).containsExactlyInAnyOrder(row(2, 1, "second"), row(3, 2, "added"));
  }

  @Test
  void anOlderMergeIsBlockedWhereTheExistingRowHasNoVersionYet() {
    published(producing(orders().merge("id")), DAY, writesSql("SELECT 1 id, 'newer' note"));

    RunResult blocked =
        run(
            producing(orders().merge("id").versionColumn("day")),
            DAY.minusDays(1),
            stages(row(2, 1, "older")));

    assertThat(blocked.summary()).contains("would change 1 existing row");
    assertThat(rows()).containsExactly("null,1,newer");
  }

  @Test
  void aKeyThatOneRunDeletesAndStagesAgainIsANewRow() {
    Definition.Builder merging = producing(orders().merge("id").versionColumn("day"));
    otherWriterAdds(row(4, 1, "deleted"), row(6, 2, "newer than its deletion"));

    published(
        merging,
        DAY,
        run -> {
          deletes("SELECT id, date'2026-07-05' day FROM range(1, 3)").run(run);
          writesSql("SELECT id, date'2026-07-07' day FROM range(1, 3)").run(run);
        });

    assertThat(rows())
        .containsExactlyInAnyOrder(row(7, 1, null), row(7, 2, "newer than its deletion"));
  }

  @Test
  void columnsOfEveryKindStayAndARowThatAnotherWriterDeletedLendsNone() {
    Lake.configure();
    spark.sql(
        "CREATE TABLE %s (k1 string, k2 timestamp, k3 binary, k4 decimal(9,2), n bigint, tags map<string,array<int>>, place struct<x:double,at:timestamp_ntz>) USING iceberg PARTITIONED BY (bucket(2, k1)) TBLPROPERTIES ('format-version'='3', 'write.delete.mode'='merge-on-read')"
            .formatted(table()));
    String keys =
        "SELECT string(id) k1, timestamp'2026-07-03T01:02:03.000004Z' k2, X'00ff' k3, 1.5 k4, %s FROM range(%s)";
    spark.sql(
        "INSERT INTO "
            + table()
            + " "
            + keys.formatted(
                "0, map('a', array(1)), named_struct('x', 2d, 'at', timestamp_ntz'2026-01-01 00:00:00')",
                "0, 300, 1, 1"));
    spark.sql("DELETE FROM " + table() + " WHERE k1 = '1'");

    published(
        producing(orders().merge("k1", "k2", "k3", "k4")),
        DAY,
        run -> {
          writesSql(keys.formatted("7 n", "1, 299")).run(run);
          deletes(keys.formatted("0", "0, 1")).run(run);
        });

    spark.catalog().refreshTable(table());
    assertThat(
            FilesFixture.lines(
                spark.sql(
                    "SELECT n, tags.a[0] t, string(place) p, count(*) c FROM "
                        + table()
                        + " GROUP BY 1, 2, 3")))
        .containsExactlyInAnyOrder(
            "7,1,{2.0, 2026-01-01 00:00:00},297",
            "7,NULL,NULL,1",
            "0,1,{2.0, 2026-01-01 00:00:00},1");
  }

  @Test
  void whatCannotBeHonouredIsRefusedWithItsCause() {
    Schema strict =
        new Schema(
            Types.NestedField.required(1, "day", Types.DateType.get()),
            Types.NestedField.optional(2, "id", Types.IntegerType.get()),
            Types.NestedField.optional(3, "note", Types.BooleanType.get()));
    Lake.create(table(), strict, PartitionSpec.unpartitioned(), Map.of());
    Output merging = orders().merge("id");

    assertThatThrownBy(() -> run(producing(merging.versionColumn("note")), DAY, run -> {}))
        .hasMessageContaining("its version_column note has no order");
    assertThatThrownBy(() -> run(producing(merging.columns("id", "absent")), DAY, run -> {}))
        .hasMessageContaining("it has no column absent");
    assertThat(run(producing(merging), DAY, writesSql("SELECT 1 id")).summary())
        .contains("the rows lack the column day, without which");
    assertThat(run(producing(merging.versionColumn("day")), DAY, deletes("SELECT 1 id")).summary())
        .contains("the deletions have no column day");
    assertThat(run(producing(merging), DAY, deletes("SELECT int(NULL) id")).summary())
        .contains("BAD_DATA", "of a deletion is null");
    assertThat(run(producing(orders().append()), DAY, deletes("SELECT 1 id")).summary())
        .contains("it is no Iceberg table in merge mode");
  }

  private Job deletes(String query) {
    return run -> SparkAssets.delete(run, ASSET, spark.sql(query));
  }
}
