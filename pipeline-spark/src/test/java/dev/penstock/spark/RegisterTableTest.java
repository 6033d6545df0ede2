package dev.penstock.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.spark.internal.files.SessionCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RegisterTableTest extends OnSpark {
  private final String table = "t" + UUID.randomUUID().toString().replace("-", "");

  @Test
  void theCatalogShowsWhatIsPublishedAndNothingElse() {
    Definition.Builder writer =
        pipeline("writer")
            .output(
                new FilesFixture("file:" + folder.resolve("it's"))
                    .output("a")
                    .partitionKey("day")
                    .lastPartitions(2)
                    .registerTable(table));
    published(writer, DAY, writes("2026-07-02,1,old", "2026-07-03,2,old"));
    published(writer, DAY.plusDays(1), writes("2026-07-03,3,new", "2026-07-04,4,new"));
    RunResult blocked =
        run(
            writer,
            DAY,
            run -> {
              writes("2026-07-03,5,bad").run(run);
              run.output("a")
                  .emit(CheckResult.of("x", CheckOutcome.FAILED, Severity.ERROR, null, "No."));
            });

    assertThat(blocked.exitCode()).isEqualTo(ExitCode.BLOCKED);
    assertThat(shown())
        .containsExactlyInAnyOrder("2026-07-02,1,old", "2026-07-03,3,new", "2026-07-04,4,new");
  }

  @Test
  void aManagedTableIsRefusedAndTheNextLaunchCatchesUp() {
    spark.sql("CREATE TABLE " + table + " (day date, id int, note string) USING parquet");
    Definition.Builder writer =
        pipeline("writer")
            .output(Output.of("a").location(folder.resolve("lake")).registerTable(table));
    RunRequest request = RunRequest.builder(writer.build()).build();

    RunResult refused = runtime.execute(request, writes("2026-07-03,1,first"));
    assertThat(refused.exitCode()).isEqualTo(ExitCode.RETRYABLE);
    assertThat(refused.summary()).contains("not an external table");

    spark.sql("DROP TABLE " + table);
    assertThat(runtime.execute(request, run -> {}).exitCode()).isEqualTo(ExitCode.OK);
    assertThat(shown()).containsExactly("2026-07-03,1,first");
    published(writer, DAY, writes("2026-07-03,2,second"));
    assertThat(shown()).containsExactly("2026-07-03,2,second");
  }

  @Test
  void theVersionThatTheTableStillShowsOutlivesItsRetention() {
    Definition.Builder writer =
        pipeline("writer")
            .output(
                Output.of("a")
                    .location(folder.resolve("lake"))
                    .retain(1, Duration.ZERO)
                    .registerTable(table));
    Path first =
        Path.of(published(writer, DAY, writes("2026-07-03,1,first")).outputs().get(0).storageRef());
    // A view of the same name hides the table, so that it cannot be changed.
    spark.range(1).createOrReplaceTempView(table);
    assertThat(run(writer, DAY, writes("2026-07-03,2,second")).exitCode())
        .isEqualTo(ExitCode.RETRYABLE);
    spark.catalog().dropTempView(table);

    assertThat(shown()).containsExactly("2026-07-03,1,first");
    runtime.recover();
    assertThat(shown()).containsExactly("2026-07-03,2,second");
    assertThat(first).doesNotExist();
  }

  @Test
  void theNextLaunchRepairsAPartitionThatPointsAtAnOlderVersion() throws IOException {
    Definition.Builder writer =
        pipeline("writer")
            .output(
                new FilesFixture("file:" + folder.resolve("it's"))
                    .output("a")
                    .partitionKey("day")
                    .registerTable(table));
    String older =
        published(writer, DAY, writes("2026-07-03,1,older")).outputs().get(0).storageRef();
    String newer =
        published(writer, DAY, writes("2026-07-03,2,newer")).outputs().get(0).storageRef();
    AssetLayout layout = RuntimeStore.of(store).upkeep().layout("a").orElseThrow();
    AssetSlot slot = new AssetSlot("a", "day=2026-07-03");
    SessionCatalog catalog = new SessionCatalog();
    assertThat(catalog.astray(layout, Map.of(slot, newer))).isEmpty();
    catalog.register(layout, slot, older);

    published(writer, DAY.plusDays(1), writes("2026-07-04,3,next"));

    assertThat(shown()).containsExactlyInAnyOrder("2026-07-03,2,newer", "2026-07-04,3,next");
  }

  @Test
  void aColumnsNameIsNotTakenForAVariable() {
    RunResult result =
        run(
            pipeline("writer")
                .output(Output.of("a").location(folder.resolve("lake")).registerTable(table)),
            DAY,
            run -> SparkAssets.write(run, "a", spark.range(1).toDF("${env:HOME}")));

    assertThat(result.summary()).contains("which Spark's SQL takes for a variable");
    assertThat(spark.catalog().tableExists(table)).isFalse();
  }

  @Test
  void aNewColumnIsAddedAndAMissingOneIsNull() {
    Definition.Builder writer =
        pipeline("writer")
            .output(
                new FilesFixture("file:" + folder.resolve("lake"))
                    .output("a")
                    .partitionKey("day")
                    .registerTable(table));
    published(writer, DAY, selects("DATE '2026-07-03' AS day, 1 AS id, 'x' AS old"));
    published(writer, DAY.plusDays(1), selects("DATE '2026-07-04' AS day, 2 AS id, 'y' AS `a b`"));

    assertThat(wholeRows()).containsExactlyInAnyOrder("1,x,null,2026-07-03", "2,null,y,2026-07-04");
  }

  @Test
  void aChangedTypeFailsTheStepAndBothWaysOutWork() {
    Definition.Builder writer = unpartitioned();
    published(writer, DAY, selects("1 AS id"));

    RunResult changed = run(writer, DAY, selects("'two' AS id, 2 AS more"));
    assertThat(changed.exitCode()).isEqualTo(ExitCode.RETRYABLE);
    assertThat(changed.summary())
        .contains("column id int cannot read the published id string", "drop the table");
    assertThat(wholeRows()).containsExactly("1");

    published(writer, DAY, selects("3 AS id"));
    assertThat(wholeRows()).containsExactly("3");

    assertThat(run(writer, DAY, selects("'four' AS id")).exitCode()).isEqualTo(ExitCode.RETRYABLE);
    spark.sql("DROP TABLE " + table);
    runtime.recover();
    assertThat(wholeRows()).containsExactly("four");
  }

  @Test
  void jsonWithNoDeclaredTypesIsJudgedByItsValues() throws IOException {
    published(unpartitioned(), DAY, selects("1 AS id"));
    AssetLayout layout = RuntimeStore.of(store).upkeep().layout("a").orElseThrow();
    spark.sql("DROP TABLE " + table);
    spark.sql(
        "CREATE TABLE %s (id int, day date, at struct<x: int>) USING json LOCATION '%s'"
            .formatted(table, Files.createTempDirectory(folder, "empty")));

    register(layout, "{'id': 1, 'day': '2026-07-03', 'at': null, 'note': 'new'}");
    assertThatThrownBy(() -> register(layout, "{'id': 1.5}")).hasMessageContaining("column id");
    assertThatThrownBy(() -> register(layout, "{'ID': 1}")).hasMessageContaining("column id");
    assertThatThrownBy(() -> register(layout, "{'at': {'x': 1, 'y': 2}}"))
        .hasMessageContaining("column at");
    assertThat(wholeRows()).containsExactly("1,2026-07-03,null,new");
  }

  @Test
  void aTableOfAnotherFormatIsRefused() {
    published(unpartitioned(), DAY, selects("1 AS id"));
    AssetLayout layout = RuntimeStore.of(store).upkeep().layout("a").orElseThrow();

    assertThatThrownBy(() -> register(layout, "{'id': 2}"))
        .hasMessageContaining("it reads parquet, and the published files are json");
    assertThat(wholeRows()).containsExactly("1");
  }

  private void register(AssetLayout layout, String line) throws IOException {
    Path version = Files.createTempDirectory(folder, "version");
    Files.writeString(version.resolve("rows.jsonl"), line.replace('\'', '"'));
    new SessionCatalog().register(layout, AssetSlot.whole("a"), version.toString());
  }

  private Definition.Builder unpartitioned() {
    return pipeline("writer")
        .output(Output.of("a").location(folder.resolve("lake")).registerTable(table));
  }

  private Job selects(String columns) {
    return run -> SparkAssets.write(run, "a", spark.sql("SELECT " + columns));
  }

  private List<String> wholeRows() {
    return spark.table(table).collectAsList().stream().map(row -> row.mkString(",")).toList();
  }

  private static Job writes(String... rows) {
    return run -> SparkAssets.write(run, "a", FilesFixture.frame(List.of(rows)));
  }

  private List<String> shown() {
    return FilesFixture.lines(spark.table(table).select("day", "id", "note"));
  }
}
