package dev.penstock.spark.internal.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.spark.FilesFixture;
import dev.penstock.spark.SparkAssets;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A merge never changes text that is not valid UTF-8, nor takes it for other text. */
class IcebergMergeTextTest extends OnIceberg {
  private static final String LATIN_1 = "string(X'41E9')";
  private static final String REPLACED = "string(X'41EFBFBD')";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          parquet | string                | $
          orc     | array<string>         | array(null, $)
          avro    | map<string, string>   | map('key', $)
          parquet | struct<inner: string> | named_struct('inner', $)
          """)
  void stagedTextIsRefusedUnlessItIsValid(String format, String type, String value) {
    create("id int, version int, note " + type, format);
    Definition.Builder merging = producing(orders().merge("id").versionColumn("version"));
    String query = "SELECT 1 id, 1 version, " + value + " note";

    assertRefused(
        run(merging, DAY, writesSql(query.replace("$", LATIN_1))), "note of a staged row");
    assertThat(select("id")).isEmpty();

    published(merging, DAY, writesSql(query.replace("$", REPLACED)));

    assertThat(select("hex(string(note))")).singleElement().asString().contains("41EFBFBD");
  }

  @Test
  void aKeyIsNotTakenForOneThatDecodesAlike() {
    create("id string, note string", "parquet");
    Definition.Builder merging = producing(orders().merge("id"));
    spark.sql("INSERT INTO %s VALUES (%s, 'old'), ('B', 'old')".formatted(table(), LATIN_1));

    assertRefused(
        run(merging, DAY, writesSql("SELECT string(X'41E8') id, 'new' note")),
        "id of a staged row");
    assertRefused(
        run(merging, DAY.plusDays(1), writesSql("SELECT " + REPLACED + " id, 'new' note")),
        "id of a row that the table has");

    assertThat(select("hex(id), note")).containsExactlyInAnyOrder("41E9,old", "42,old");
  }

  @Test
  void aColumnThatStaysIsNotRewrittenButCanBeMended() {
    create("id int, version int, note string", "parquet");
    spark.sql(
        "INSERT INTO %s SELECT int(id), 1, if(id = 2, %s, %s) FROM range(0, 3, 1, 1)"
            .formatted(table(), REPLACED, LATIN_1));
    Definition.Builder merging = producing(orders().merge("id").versionColumn("version"));

    assertRefused(
        run(merging, DAY, writesSql("SELECT 1 id, 2 version")), "note of a row that the table has");
    published(merging, DAY.plusDays(1), writesSql("SELECT 2 id, 2 version"));
    published(merging, DAY.plusDays(2), writesSql("SELECT 1 id, 1 version, " + REPLACED + " note"));

    assertThat(select("id, version, hex(note) text"))
        .containsExactlyInAnyOrder("0,1,41E9", "1,1,41EFBFBD", "2,2,41EFBFBD");
  }

  @Test
  void aDeletionIsNotTakenForAKeyThatDecodesAlike() {
    create("id string, note string", "parquet");
    Definition.Builder merging = producing(orders().merge("id"));
    spark.sql("INSERT INTO %s VALUES (%s, 'old'), ('B', 'old')".formatted(table(), REPLACED));

    assertRefused(run(merging, DAY, deletes(LATIN_1)), "id of a deletion");
    assertThat(select("hex(id)")).containsExactlyInAnyOrder("41EFBFBD", "42");

    published(merging, DAY, deletes(REPLACED));

    assertThat(select("hex(id)")).containsExactly("42");
  }

  @Test
  void theTablesVersionMustBeValidToo() {
    create("id int, version string", "parquet");
    spark.sql("INSERT INTO %s VALUES (1, string(X'41A3'))".formatted(table()));

    assertRefused(
        run(
            producing(orders().merge("id").versionColumn("version")),
            DAY,
            writesSql("SELECT 1 id, string(X'41C3A9') version")),
        "version of a row that the table has");
  }

  @Test
  void aRowThatIsStagedAsItIsStaysInItsFile() {
    create("id int, version int, note string, other string", "parquet");
    spark.sql("INSERT INTO %s VALUES (1, 1, %s, %s)".formatted(table(), REPLACED, LATIN_1));
    List<String> files = select("_file");

    published(
        producing(orders().merge("id").versionColumn("version")),
        DAY,
        writesSql("SELECT 1 id, 1 version, " + REPLACED + " note"));

    assertThat(select("_file")).isEqualTo(files);
  }

  private Job deletes(String key) {
    return run -> SparkAssets.delete(run, ASSET, spark.sql("SELECT " + key + " id"));
  }

  private void create(String columns, String format) {
    Lake.create(
        table(),
        SparkSchemaUtil.convert(StructType.fromDDL(columns)),
        PartitionSpec.unpartitioned(),
        Map.of("write.format.default", format));
  }

  private List<String> select(String columns) {
    spark.catalog().refreshTable(table());
    return FilesFixture.lines(spark.sql("SELECT " + columns + " FROM " + table()));
  }

  private static void assertRefused(RunResult result, String place) {
    assertThat(result.summary()).contains("BAD_DATA", "the column " + place, "not valid UTF-8");
  }
}
