package dev.penstock.spark.internal.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.spark.FilesFixture;
import dev.penstock.spark.SparkAssets;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.TableMigrationUtil;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files by which a merge removes the rows that it replaces. */
class IcebergMergeFilesTest extends OnIceberg {
  private static final String MERGE_ON_READ = "merge-on-read";

  @Test
  void byDefaultAMergeLeavesNoDeleteFileAndNoOtherPartitionSpec() throws IOException {
    Definition.Builder merging = producing(orders().merge("id"));
    otherWriterAdds(row(3, 1, "old"), row(3, 2, "old"), row(3, 3, "old"), row(4, 4, "old"));

    published(
        merging,
        DAY,
        run -> {
          stages(row(5, 1, "moved"), row(5, 4, "moved")).run(run);
          SparkAssets.delete(run, ASSET, spark.sql("SELECT 2 id"));
        });

    assertThat(rows())
        .containsExactlyInAnyOrder(row(5, 1, "moved"), row(3, 3, "old"), row(5, 4, "moved"));
    assertThat(main().deletes()).isEmpty();
    assertThat(main().data()).hasSize(2);
    assertThat(Lake.table(table()).specs()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"2,parquet,PARQUET", "2,orc,ORC", "3,parquet,PUFFIN"})
  void mergeOnReadKeepsOneDeleteFileForADataFileInThatFilesPartition(
      int version, String files, FileFormat deletes) throws IOException {
    Definition.Builder merging = merging(version, MERGE_ON_READ, files);
    otherWriterAdds(row(3, 1, "old"), row(3, 2, "old"), row(3, 3, "old"));
    var original = main().data().get(0);
    Lake.table(table()).updateSpec().removeField("day").addField("note").commit();

    published(merging, DAY, stages(row(4, 1, "new")));
    published(merging, DAY, stages(row(4, 3, "new")));

    assertThat(rows())
        .containsExactlyInAnyOrder(row(4, 1, "new"), row(3, 2, "old"), row(4, 3, "new"));
    assertThat(main().deletes())
        .singleElement()
        .returns(FileContent.POSITION_DELETES, DeleteFile::content)
        .returns(deletes, DeleteFile::format)
        .returns(2L, DeleteFile::recordCount)
        .returns(original.specId(), DeleteFile::specId)
        .returns(original.partition(), DeleteFile::partition);
  }

  @Test
  void aDeletionVectorTakesInThePositionDeletesOfFormatVersion2() throws IOException {
    Definition.Builder merging = merging(2, MERGE_ON_READ, "parquet");
    otherWriterAdds(row(3, 1, "old"), row(3, 2, "old"), row(3, 3, "old"));
    published(merging, DAY, stages(row(4, 1, "new")));
    Lake.table(table()).updateProperties().set("format-version", "3").commit();

    published(merging, DAY, stages(row(4, 2, "new")));

    assertThat(rows())
        .containsExactlyInAnyOrder(row(4, 1, "new"), row(4, 2, "new"), row(3, 3, "old"));
    assertThat(main().deletes()).map(DeleteFile::format).containsExactly(FileFormat.PUFFIN);
  }

  @ParameterizedTest
  @CsvSource({
    "copy-on-write,parquet",
    "copy-on-write,avro",
    "copy-on-write,orc",
    "merge-on-read,parquet"
  })
  void rowsKeepTheirIdsInFormatVersion3(String mode, String files) {
    Definition.Builder merging = merging(3, mode, files);
    otherWriterAdds(row(3, 0, "old"), row(3, 1, "old"), row(3, 2, "old"));

    published(merging, DAY, stages(row(4, 1, "new"), row(4, 3, "new")));

    spark.catalog().refreshTable(table());
    assertThat(
            FilesFixture.lines(
                spark.sql(
                    "SELECT id, least(_row_id, 3) r, _last_updated_sequence_number > 1 c FROM "
                        + table())))
        .containsExactlyInAnyOrder("0,0,false", "1,1,true", "2,2,false", "3,3,true");
  }

  @ParameterizedTest
  @CsvSource({"2,copy-on-write", "2,merge-on-read", "3,merge-on-read"})
  void whatLandsBetweenThePlanAndTheCommitBringsNoRowBack(int version, String mode) {
    Definition.Builder merging = merging(version, mode, "parquet");
    otherWriterAdds(row(3, 1, "old"), row(3, 2, "old"), row(3, 3, "old"), row(3, 4, "old"));

    beforeCommit(() -> Lake.deleteByEquality(table(), 4));
    published(merging, DAY, stages(row(4, 1, "first")));
    beforeCommit(this::rewriteAll);
    published(merging, DAY, stages(row(4, 2, "second")));
    beforeCommit(() -> otherWriterAdds(row(5, 5, "theirs")));
    published(merging, DAY, stages(row(4, 5, "third")));

    assertThat(rows())
        .containsExactlyInAnyOrder(
            row(4, 1, "first"), row(4, 2, "second"), row(3, 3, "old"), row(4, 5, "third"));
  }

  @Test
  void aCopiedRowKeepsEveryValueAfterTheTableHasEvolved() {
    Lake.configure();
    String values =
        """
        SELECT int(id) id, timestamp'1500-01-01T01:02:03.000004Z' at, 1.50 price, X'00ff' bytes,
          timestamp_ntz'2026-03-29 02:30:00' local, date'0001-01-01' day, float('NaN') ratio, 7 n,
          12345678901234567890.123456789 wide, map('a', array(1, NULL)) tags,
          named_struct('x', -0d, 'y', string(NULL)) place, 'gone' dropped FROM range(0, 2, 1, 1)
        """;
    spark.sql(
        "CREATE TABLE %s (%s) USING iceberg PARTITIONED BY (at, price, bytes, local, n)"
            .formatted(table(), spark.sql(values).schema().asNullable().toDDL()));
    spark.sql("INSERT INTO " + table() + " " + values);
    Table table = Lake.table(table());
    table.updateSpec().removeField("price").commit();
    table
        .updateSchema()
        .updateColumn("n", Types.LongType.get())
        .renameColumn("wide", "renamed")
        .deleteColumn("dropped")
        .addColumn("added", Types.StringType.get())
        .commit();
    table.updateProperties().set("format-version", "3").commit();

    assertThatDeletingOneRowKeepsTheOther();
  }

  @Test
  void aCopiedRowKeepsEveryValueOfAFileThatWasImported() {
    Path files = folder.resolve("files");
    spark
        .sql(
            "SELECT int(id) id, timestamp'2026-07-03T01:02:03.000004Z' at, array('a') tags, 'eu' region FROM range(0, 2, 1, 1)")
        .write()
        .partitionBy("region")
        .parquet(files.toString());
    Lake.configure();
    spark.sql(
        "CREATE TABLE %s (tags array<string>, at timestamp, id int, region string) USING iceberg PARTITIONED BY (region)"
            .formatted(table()));
    Table table = Lake.table(table());
    NameMapping names = MappingUtil.create(table.schema());
    table
        .updateProperties()
        .set("schema.name-mapping.default", NameMappingParser.toJson(names))
        .commit();
    AppendFiles append = table.newAppend();
    TableMigrationUtil.listPartition(
            Map.of("region", "eu"),
            files.resolve("region=eu").toString(),
            "parquet",
            table.spec(),
            new Configuration(),
            MetricsConfig.forTable(table),
            names)
        .forEach(append::appendFile);
    append.commit();

    assertThatDeletingOneRowKeepsTheOther();
  }

  @Test
  void aCopiedRowKeepsTextThatIsNotUtf8() {
    Lake.create(table(), Lake.ORDERS, Lake.BY_DAY, Map.of());
    spark.sql(
        "INSERT INTO %s SELECT date'2026-07-03', int(id), string(X'41e942') FROM range(0, 2, 1, 1)"
            .formatted(table()));

    assertThatDeletingOneRowKeepsTheOther();

    assertThat(spark.sql("SELECT hex(note) FROM " + table()).first().getString(0))
        .isEqualTo("41E942");
  }

  @Test
  void rowsAreChangedAndCopiedInAPartitionOfFixedBytes() {
    Schema columns =
        TypeUtil.join(
            Lake.ORDERS,
            new Schema(Types.NestedField.optional(4, "site", Types.FixedType.ofLength(2))));
    Lake.create(
        table(), columns, PartitionSpec.builderFor(columns).identity("site").build(), Map.of());
    spark.sql(
        "INSERT INTO %s SELECT date'2026-07-03', int(id), 'old', X'00ff' FROM range(0, 2, 1, 1)"
            .formatted(table()));

    published(producing(orders().merge("id")), DAY, writesSql("SELECT 1 id, 'new' note"));

    spark.catalog().refreshTable(table());
    assertThat(FilesFixture.lines(spark.sql("SELECT id, note, hex(site) s FROM " + table())))
        .containsExactlyInAnyOrder("0,old,00FF", "1,new,00FF");
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", MERGE_ON_READ})
  void deletesAmongFilesPartitionedByADroppedColumnAreRefusedUntilARewrite(String mode) {
    Definition.Builder merging = merging(2, MERGE_ON_READ, "parquet");
    otherWriterAdds(row(3, 1, "old"), row(3, 2, "old"), row(4, 3, "old"), row(4, 4, "old"));
    if (!mode.equals(MERGE_ON_READ)) {
      published(merging, DAY, stages(row(4, 4, "old")));
    }
    Table table = Lake.table(table());
    table.updateSpec().removeField("day").commit();
    table.updateSchema().deleteColumn("day").commit();
    table.updateProperties().set("write.merge.mode", mode).commit();
    Job changing = writesSql("SELECT 1 id, 'new' note");

    RunResult refused = run(merging, DAY.plusDays(1), changing);

    assertThat(lines()).containsExactlyInAnyOrder("1,old", "2,old", "3,old", "4,old");
    assertThat(refused.summary()).contains("partitioned by a dropped column", "rewrite-all");

    rewriteAll();
    published(merging, DAY.plusDays(1), changing);

    assertThat(lines()).containsExactlyInAnyOrder("1,new", "2,old", "3,old", "4,old");
  }

  @Test
  void rowsKeepTheIdsThatACommitGaveThemAfterThePlan() {
    Definition.Builder merging = merging(2, "copy-on-write", "parquet");
    otherWriterAdds(row(3, 1, "old"), row(3, 2, "old"));
    Lake.table(table()).updateProperties().set("format-version", "3").commit();
    List<String> given = new ArrayList<>();
    beforeCommit(
        () -> {
          otherWriterAdds(row(5, 9, "theirs"));
          given.addAll(rowIds());
        });

    published(merging, DAY, stages(row(4, 1, "new")));

    assertThat(rowIds()).hasSize(3).containsExactlyInAnyOrderElementsOf(given);
  }

  @Test
  void aCommitOfOtherKeysDoesNotHaveTheFilesWrittenAgain() throws IOException {
    Definition.Builder merging = producing(orders().merge("id"));
    otherWriterAdds(row(3, 1, "old"), row(3, 2, "old"));
    beforeCommit(() -> otherWriterAdds(row(5, 9, "theirs")));

    published(merging, DAY, stages(row(4, 1, "new")));

    assertThat(rows())
        .containsExactlyInAnyOrder(row(4, 1, "new"), row(3, 2, "old"), row(5, 9, "theirs"));
    try (Stream<Path> files = Files.walk(Path.of(Lake.table(table()).location()))) {
      assertThat(files.filter(file -> file.toString().endsWith(".parquet")))
          .as("the original, its copy, the staged file and the other writer's")
          .hasSize(4);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", MERGE_ON_READ})
  void rowsThatAnEarlierPenstockDeletedByEqualityStayGone(String mode) {
    Definition.Builder merging = merging(2, mode, "parquet");
    otherWriterAdds(row(3, 1, "old"), row(3, 2, "old"), row(3, 3, "old"), row(3, 4, "old"));
    Lake.deleteByEquality(table(), 1);
    Lake.deleteByEquality(table(), 3);
    otherWriterAdds(row(4, 1, "moved"), row(4, 3, "moved"));

    published(merging, DAY, stages(row(5, 3, "new"), row(5, 4, "new")));

    assertThat(rows())
        .containsExactlyInAnyOrder(
            row(4, 1, "moved"), row(3, 2, "old"), row(5, 3, "new"), row(5, 4, "new"));
  }

  @Test
  void equalityDeletesApplyThroughoutAFileOfSeveralBatches() {
    Definition.Builder merging = producing(orders().merge("id"));
    otherWriterAdds(
        IntStream.range(0, 100_010).mapToObj(id -> row(3, id, "old")).toArray(String[]::new));
    Lake.deleteByEquality(table(), 5, 100_005);

    published(merging, DAY, stages(row(3, 100_007, "new")));

    assertThat(rows())
        .hasSize(100_008)
        .doesNotContain(row(3, 5, "old"), row(3, 100_005, "old"), row(3, 100_007, "old"));
  }

  @Test
  void aMergeThatAnEarlierPenstockSealedIsPublishedWithoutItsDeleteFile() throws IOException {
    Definition.Builder merging = producing(orders().merge("id"));
    otherWriterAdds(row(3, 1, "old"), row(3, 2, "old"));
    WatchedCatalog.onNextCommit(
        commit -> {
          sealAsFormat1();
          commit.run();
        });

    published(merging, DAY, stages(row(4, 1, "new")));

    assertThat(rows()).containsExactlyInAnyOrder(row(4, 1, "new"), row(3, 2, "old"));
    assertThat(main().deletes()).isEmpty();
  }

  @Test
  void anUnknownMergeModeIsRefusedBeforeTheJob() {
    Definition.Builder merging = merging(2, "sometimes", "parquet");

    assertThatThrownBy(() -> run(merging, DAY, run -> {}))
        .hasMessageContaining("its write.merge.mode is unknown. Set it to copy-on-write or");
  }

  private void assertThatDeletingOneRowKeepsTheOther() {
    List<String> before = json();

    published(
        producing(orders().merge("id")),
        DAY,
        run -> SparkAssets.delete(run, ASSET, spark.sql("SELECT 1 id")));

    assertThat(before).hasSize(2);
    assertThat(json()).containsExactly(before.get(0));
  }

  private void rewriteAll() {
    var unused =
        SparkActions.get(spark)
            .rewriteDataFiles(Lake.table(table()))
            .option("rewrite-all", "true")
            .execute();
  }

  private List<String> rowIds() {
    spark.catalog().refreshTable(table());
    return FilesFixture.lines(spark.sql("SELECT id, _row_id FROM " + table()));
  }

  private List<String> json() {
    spark.catalog().refreshTable(table());
    return spark.table(table()).toJSON().collectAsList();
  }

  /** Format 1 sealed the rows with an equality delete file of their keys, and with no summary. */
  private void sealAsFormat1() {
    String tag = Lake.refs(table(), SinkRefs.SEALED).get(0);
    DeleteFile keys = Lake.equalityDeletes(table(), 1);
    Table table = Lake.table(table());
    table.manageSnapshots().createBranch("earlier", table.snapshot(tag).snapshotId()).commit();
    table.newRowDelta().addDeletes(keys).toBranch("earlier").commit();
    long sealed = table.snapshot("earlier").snapshotId();
    table.manageSnapshots().replaceTag(tag, sealed).removeBranch("earlier").commit();
    table
        .updateProperties()
        .set("penstock.sealed." + SinkRefs.version(SinkRefs.SEALED, tag), Long.toString(sealed))
        .commit();
  }

  private Definition.Builder merging(int version, String mode, String files) {
    Lake.create(
        table(),
        Lake.ORDERS,
        Lake.BY_DAY,
        Map.of(
            "format-version",
            Integer.toString(version),
            "write.merge.mode",
            mode,
            "write.format.default",
            files));
    return producing(orders().merge("id"));
  }

  private static void beforeCommit(Runnable other) {
    WatchedCatalog.onNextCommit(
        commit -> {
          other.run();
          commit.run();
        });
  }

  private SnapshotFiles main() throws IOException {
    Table table = Lake.table(table());
    return SnapshotFiles.of(table, table.currentSnapshot().snapshotId());
  }
}
