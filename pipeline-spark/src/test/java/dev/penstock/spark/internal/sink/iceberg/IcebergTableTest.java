package dev.penstock.spark.internal.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import dev.penstock.spark.SparkAssets;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.ZoneId;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;

/** Which tables and rows the sink takes, and how it refuses the rest. */
class IcebergTableTest extends OnIceberg {
  private static final Schema TIMED =
      new Schema(
          Types.NestedField.optional(1, "day", Types.TimestampType.withZone()),
          Types.NestedField.optional(2, "id", Types.IntegerType.get()),
          Types.NestedField.optional(3, "note", Types.StringType.get()));

  @Test
  void hoursOfATimestampServeDaysOfAnotherZone() {
    Lake.create(table(), TIMED, PartitionSpec.builderFor(TIMED).hour("day").build(), Map.of());
    Definition.Builder daily =
        producing(orders().partitionKey("day")).timezone(ZoneId.of("Asia/Singapore"));

    published(daily, DAY, at("2026-07-02T16:00:00Z", 1));
    published(daily, DAY.minusDays(1), at("2026-07-02T15:59:59Z", 2));
    published(daily, DAY, at("2026-07-03T15:59:59Z", 3));

    assertThat(rows()).map(row -> row.split(",", -1)[1]).containsExactlyInAnyOrder("2", "3");
    published(
        pipeline("reader").timezone(ZoneId.of("Asia/Singapore")).input(Input.of(ASSET)),
        DAY.minusDays(1),
        run ->
            assertThat(SparkAssets.read(run, spark, ASSET).select("id").collectAsList())
                .containsExactly(RowFactory.create(2)));
  }

  @Test
  void daysOfATimestampDoNotServeDaysOfAnotherZone() {
    Lake.create(table(), TIMED, PartitionSpec.builderFor(TIMED).day("day").build(), Map.of());
    Definition.Builder daily =
        producing(orders().partitionKey("day")).timezone(ZoneId.of("Asia/Singapore"));

    assertThat(run(daily, DAY, at("2026-07-03T01:00:00Z", 1)).summary())
        .contains("Partition it by day: by its hours");
  }

  @Test
  void aPartitionCostsTheTableOneShortProperty() {
    store.policies().apply("backfill: {max_days: 400}", "a long window");
    Definition.Builder daily = producing(orders().partitionKey("day").lastPartitions(400));

    published(daily, DAY, stages(row(3, 1, "first")));
    published(daily, DAY, stages(row(2, 1, "again")));

    assertThat(Lake.table(table()).properties().entrySet())
        .filteredOn(property -> property.getKey().startsWith("penstock"))
        .hasSize(402)
        .allMatch(property -> property.toString().length() < 120);
    assertThat(rows()).containsExactly(row(2, 1, "again"));
  }

  @Test
  void aMergeWorksOnFormatVersion3AndRefusesARepeatedKey() {
    Lake.create(table(), Lake.ORDERS, PartitionSpec.unpartitioned(), Map.of("format-version", "3"));
    Definition.Builder merging = producing(orders().merge("ID"));
    published(merging, DAY, stages(row(3, 1, "old"), row(3, 2, "old")));
    published(merging, DAY, run -> {});
    published(merging, DAY, stages(row(3, 2, "new")));

    RunResult repeated = run(merging, DAY, stages(row(3, 7, "a"), row(4, 7, "b")));

    assertThat(repeated.summary()).contains("BAD_DATA", "a staged key (id) is repeated");
    assertThat(rows()).containsExactlyInAnyOrder(row(3, 1, "old"), row(3, 2, "new"));
  }

  @Test
  void aTableThatCannotServeTheOutputIsRefusedBeforeARunOpens() {
    Lake.create(table(), Lake.ORDERS, PartitionSpec.unpartitioned(), Map.of("format-version", "1"));
    spark.conf().set("spark.sql.catalog.renaming", SparkCatalog.class.getName());
    spark.conf().set("spark.sql.catalog.renaming.type", "hadoop");
    spark.conf().set("spark.sql.catalog.renaming.warehouse", folder.resolve("renaming").toString());
    spark.sql("CREATE TABLE renaming.db.t (id int) USING iceberg");

    assertRefused(orders().merge("id"), "format-version 1 lacks. Set it to 2");
    assertRefused(orders().partitionKey("day"), "Partition it by day.");
    assertRefused(orders().partitionKey("id"), "Make it a date, a timestamp or a string");
    assertRefused(orders().partitionKey("month"), "it has no column month");
    assertRefused(
        Output.of(ASSET).icebergTable(table() + "_absent"),
        "no such Iceberg table. Create it first");
    assertRefused(
        Output.of(ASSET).icebergTable("other.db.t"), "spark.sql.catalog.other is not set");
    assertRefused(Output.of(ASSET).icebergTable("renaming.db.t"), "not atomic on this file system");
    assertRefused(Output.of(ASSET).icebergTable("db.t"), "catalog.database.name");
    assertThatThrownBy(() -> producing(orders()).output(Output.of("other")).build())
        .hasMessageContaining("cannot be published atomically with another output");
    assertThat(store.runs().list(1)).isEmpty();
  }

  @Test
  void withoutIcebergTheSinkLoadsAndSaysWhatToAdd() throws Exception {
    published(producing(orders()), DAY, stages(row(3, 1, "any")));
    AssetLayout layout = RuntimeStore.of(store).upkeep().layout(ASSET).orElseThrow();
    URL ours = IcebergSink.class.getProtectionDomain().getCodeSource().getLocation();
    ClassLoader others =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("org.apache.iceberg") || name.startsWith("dev.penstock.spark")) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    try (URLClassLoader loader = new URLClassLoader(new URL[] {ours}, others)) {
      SnapshotSink sink =
          (SnapshotSink)
              loader.loadClass(IcebergSink.class.getName()).getConstructor().newInstance();

      assertThat(sink.isReachable(layout)).isFalse();
      assertThatThrownBy(() -> sink.inspect(layout))
          .hasMessageContaining("Add the iceberg-spark-runtime jar");
    }
  }

  @Test
  void anInsertThatAWapIdKeptOffTheBranchDoesNotEmptyTheTable() {
    Lake.create(table(), Lake.ORDERS, Lake.BY_DAY, Map.of("write.wap.enabled", "true"));
    published(producing(orders()), DAY, stages(row(3, 1, "kept")));

    RunResult result =
        run(
            producing(orders()),
            DAY,
            run -> {
              spark.conf().set("spark.wap.id", "audit");
              try {
                spark.sql(
                    "INSERT INTO "
                        + run.output(ASSET).table()
                        + " VALUES (DATE'2026-07-03', 2, 'new')");
              } finally {
                spark.conf().unset("spark.wap.id");
              }
            });

    assertThat(rows()).containsExactly(row(3, 1, "kept"));
    assertThat(result.summary()).contains("spark.wap.id kept rows off its branch");
  }

  @Test
  void aCatalogThatLacksAJarSaysSoAndIsNotTriedAgain() {
    Lake.configure();
    spark.conf().set("spark.sql.catalog.driverless", SparkCatalog.class.getName());
    spark.conf().set("spark.sql.catalog.driverless.type", "jdbc");
    spark.conf().set("spark.sql.catalog.driverless.uri", "jdbc:absent:CANARY");
    spark.conf().set("spark.sql.catalog.driverless.warehouse", folder.toString());
    spark.conf().set("spark.sql.catalog.classless", SparkCatalog.class.getName());
    spark.conf().set("spark.sql.catalog.classless.catalog-impl", "com.acme.Absent");

    assertRefused(
        Output.of(ASSET).icebergTable("driverless.db.t"), "no JDBC driver takes its catalog's uri");
    assertRefused(
        Output.of(ASSET).icebergTable("classless.db.t"), "needs the class com.acme.Absent");
  }

  private void assertRefused(Output output, String why) {
    assertThatThrownBy(() -> run(producing(output), DAY, run -> {}))
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining(why);
  }

  private Job at(String time, int id) {
    return run ->
        SparkAssets.write(
            run,
            ASSET,
            spark.sql("SELECT 'any' note, %s id, timestamp'%s' day".formatted(id, time)));
  }
}
