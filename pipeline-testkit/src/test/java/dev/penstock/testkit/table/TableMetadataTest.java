package dev.penstock.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.boundary.internal.sink.jdbc.TableSink;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.internal.worker.WorkerSinkEnvironment;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.WriteMode;
import dev.penstock.testkit.fixture.TableFixture;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the table sink keeps beside the rows, in this format and in format 1. */
@Timeout(180)
class TableMetadataTest {
  private static final AssetSlot SLOT = AssetSlot.whole("orders");
  private static final AssetLayout LAYOUT =
      new AssetLayout(
          "orders",
          "jdbc",
          "orders",
          Optional.of(
              new OutputSpec.TableSpec(
                  "warehouse",
                  WriteMode.MERGE,
                  List.of("id"),
                  Optional.empty(),
                  Optional.empty(),
                  Optional.empty())),
          Optional.empty(),
          new PartitionTimeline(Grain.DAY, ZoneOffset.UTC),
          new DatasetName(DatasetName.OURS, "orders"),
          Optional.empty(),
          Optional.empty(),
          Optional.empty());
  private static final Sink.Marker OLD = new Sink.Marker("store", 1, "v1", Optional.empty());

  /** The name that format 1 gives the sealed table of the attempt v2. */
  private static final String OLD_SEALED = "pipeline_sealed_811138087765d49d3ee85f40";

  private final TableFixture warehouse = new TableFixture();
  private final TableSink sink = sink(warehouse.url());

  @BeforeEach
  void createTable() {
    warehouse.execute(
        "CREATE TABLE orders (id int, note text, seen timestamptz, took interval, raw bytea)");
  }

  @AfterEach
  void dropSchema() {
    warehouse.close();
  }

  @Test
  void reachAndCheckpointAreCommittedWithTheRows() throws IOException {
    assertThat(sink.checkpoint(LAYOUT)).contains("");
    seal("v1");
    sink.apply(pending(1, "v1", "cursor 1"));
    seal("v2");
    warehouse.execute("ALTER TABLE orders ADD CHECK (false) NOT VALID");

    assertThatThrownBy(() -> sink.apply(pending(2, "v2", "cursor 2")))
        .hasMessageContaining("23514");
    assertThat(sink.markers(LAYOUT, List.of(SLOT))).containsEntry(SLOT, marker(1, "v1"));
    sink.abandon(pending(2, "v2", "cursor 2"));
    Sink.Marker adopted = new Sink.Marker("other", 3, "v2", Optional.of(7L));
    sink.swapMarkers(
        LAYOUT, List.of(new MarkerTakeover.MarkerUpdate(SLOT, marker(2, "v2"), adopted, true)));

    assertThat(sink.markers(LAYOUT, List.of(SLOT))).containsEntry(SLOT, adopted);
    assertThat(sink.checkpoint(LAYOUT)).contains("cursor 1");
  }

  @Test
  void theOwnerIsKeptAndAskingForItMakesNothing() throws IOException {
    assertThat(sink.owner(LAYOUT)).isEmpty();
    assertThat(
            warehouse.query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"))
        .containsExactly("orders");

    sink.setOwner(LAYOUT, "first");
    sink.setOwner(LAYOUT, "second");

    assertThat(sink.owner(LAYOUT)).contains("second");
  }

  @Test
  void format1IsReadAsItIsAndItsSealedRowsArePublished() throws IOException {
    Sink.Sealed sealed = makeFormat1();

    assertThat(sink.markers(LAYOUT, List.of(SLOT))).containsEntry(SLOT, OLD);
    assertThat(sink.owner(LAYOUT)).isEmpty();
    assertThat(sink.checkpoint(LAYOUT)).isEmpty();
    assertThat(sink.findDamage(LAYOUT, sealed)).isEmpty();
    assertThat(((DataLocation.JdbcTable) sink.locate(LAYOUT, sealed)).filter()).isEqualTo("TRUE");
    assertThat(sink.findConflicts(LAYOUT, sealed, List.of(), false))
        .extracting(CheckResult::id)
        .containsExactly("_merge_columns");
    assertThat(warehouse.query("SELECT count(to_regclass('pipeline_owner'))")).containsExactly("0");

    assertThat(sink.apply(pending(2, "v2", "cursor"))).isEqualTo(InPlaceSink.Outcome.APPLIED);

    assertThat(warehouse.query("SELECT note FROM orders")).containsExactly("new");
    assertThat(sink.checkpoint(LAYOUT)).contains("cursor");
    warehouse.execute("DELETE FROM " + OLD_SEALED);
    assertThat(sink.findDamage(LAYOUT, sealed))
        .containsExactly("its sealed table has 0 rows, and had 1");
  }

  @Test
  void anUpgradeHidesTheRowsThatFormat1Sealed() throws IOException {
    makeFormat1();
    warehouse.execute("GRANT SELECT ON " + OLD_SEALED + " TO PUBLIC");

    sink.setOwner(LAYOUT, "me");

    assertThat(
            warehouse.query("SELECT has_table_privilege('public', '" + OLD_SEALED + "', 'SELECT')"))
        .containsExactly("f");
  }

  @Test
  void upgradesWaitForABackupAndMakeNoReaderWait() throws Exception {
    makeFormat1();
    warehouse.execute("GRANT SELECT ON pipeline_marker TO PUBLIC");
    List<FutureTask<Boolean>> upgrades =
        Stream.generate(
                () ->
                    new FutureTask<>(
                        () -> {
                          sink.setOwner(LAYOUT, "me");
                          return true;
                        }))
            .limit(3)
            .toList();
    try (Connection backup = DriverManager.getConnection(warehouse.url());
        Statement statement = backup.createStatement()) {
      backup.setAutoCommit(false);
      statement.execute("TABLE pipeline_marker");
      upgrades.forEach(upgrade -> new Thread(upgrade).start());
      for (int i = 0; i < 10; i++) {
        assertThat(sink.markers(LAYOUT, List.of(SLOT))).containsEntry(SLOT, OLD);
        assertThat(
                warehouse.query(
                    "SELECT count(*) FROM pg_locks WHERE relation = to_regclass('pipeline_marker') AND NOT granted"))
            .containsExactly("0");
      }
      assertThat(upgrades).noneMatch(FutureTask::isDone);
    }

    for (FutureTask<Boolean> upgrade : upgrades) {
      assertThat(upgrade.get()).isTrue();
    }
    assertThat(sink.markers(LAYOUT, List.of(SLOT))).containsEntry(SLOT, OLD);
    assertThat(sink.owner(LAYOUT)).contains("me");
    assertThat(warehouse.query("SELECT has_table_privilege('public', 'pipeline_owner', 'SELECT')"))
        .containsExactly("t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      UPDATE $rows SET note = 'other' | rows of its sealed table have changed
      ALTER TABLE $rows RENAME note TO other | rows of its sealed table have changed
      INSERT INTO $rows VALUES (2) | its sealed table has 2 rows, and had 1
      DROP TABLE $rows | its sealed table has been dropped
      UPDATE $deletions SET id = 8 | its sealed deletions have changed
      DROP TABLE $deletions | its sealed deletions have changed
      """)
  void aChangeToWhatIsSealedIsNoticed(String change, String damage) throws IOException {
    Sink.Sealed sealed = seal("v1");
    String deletions =
        warehouse
            .query(
                "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename ~ '^pipeline_deletions_'")
            .get(0);

    warehouse.execute(
        change.replace("$rows", sealed.storageRef()).replace("$deletions", deletions));

    assertThat(sink.findDamage(LAYOUT, sealed)).containsExactly(damage);
  }

  @Test
  void aSessionsSettingsAndARewriteOfTheTableAreNoDamage() throws IOException {
    Sink.Sealed sealed = seal("v1");
    warehouse.execute("UPDATE " + sealed.storageRef() + " SET note = note");

    TableSink elsewhere =
        sink(
            warehouse.url()
                + "&options=-c%20IntervalStyle=iso_8601%20-c%20bytea_output=escape%20-c%20quote_all_identifiers=on");

    assertThat(elsewhere.findDamage(LAYOUT, sealed)).isEmpty();
  }

  @Test
  void aStagingTableThatWasDroppedAndMadeAgainIsNotSealed() throws IOException {
    String tidied = sink.stage(LAYOUT, "v1");
    sink.discard(LAYOUT, "v1");
    String dropped = sink.stage(LAYOUT, "v2");
    warehouse.execute(
        "DROP TABLE %1$s; CREATE TABLE %1$s (LIKE orders); CREATE TABLE %2$s (LIKE orders)"
            .formatted(dropped, tidied));

    for (String version : List.of("v1", "v2")) {
      assertThatThrownBy(() -> sink.seal(LAYOUT, version, List.of(SLOT), false))
          .hasMessageContaining("its staging table was dropped while the job ran");
    }
  }

  private Sink.Sealed seal(String version) throws IOException {
    warehouse.execute(
        "INSERT INTO " + sink.stage(LAYOUT, version) + " VALUES (1, 'a', now(), '1 day', 'x')");
    warehouse.execute(
        "INSERT INTO " + sink.deletionsTable(LAYOUT, version).orElseThrow() + " VALUES (9)");
    return sink.seal(LAYOUT, version, List.of(SLOT), false).get(0);
  }

  private Sink.Sealed makeFormat1() {
    warehouse.execute(
        """
        CREATE TABLE pipeline_marker (
          table_name TEXT NOT NULL, partition_name TEXT NOT NULL, asset TEXT NOT NULL,
          store_id TEXT NOT NULL, generation BIGINT NOT NULL, version TEXT NOT NULL,
          void BOOLEAN NOT NULL, PRIMARY KEY (table_name, partition_name));
        CREATE TABLE pipeline_staged (
          table_name TEXT NOT NULL, version TEXT NOT NULL, PRIMARY KEY (table_name, version));
        INSERT INTO pipeline_marker VALUES ('orders', '', 'orders', 'store', 1, 'v1', false);
        INSERT INTO pipeline_staged VALUES ('orders', 'v2');
        INSERT INTO orders VALUES (1, 'old', now());
        CREATE TABLE %1$s (LIKE orders);
        INSERT INTO %1$s VALUES (1, 'new')
        """
            .formatted(OLD_SEALED));
    String name =
        "\"%s\".\"%s\"".formatted(warehouse.query("SELECT current_schema()").get(0), OLD_SEALED);
    return new Sink.Sealed(SLOT, name, new TreeMap<>(), Optional.of(1L), "TRUE");
  }

  private static Sink.Marker marker(long generation, String version) {
    return new Sink.Marker("store", generation, version, Optional.of(generation * 100));
  }

  private static List<PendingChange> pending(long generation, String version, String checkpoint) {
    return List.of(
        new UnappliedPublication.AssetChange(
            LAYOUT,
            new TreeMap<>(Map.of(SLOT, marker(generation, version))),
            Optional.of(checkpoint)));
  }

  private static TableSink sink(String url) {
    return new TableSink(
        new WorkerSinkEnvironment(
            new NamedConnections(Map.of(), Map.of("PIPELINE_CONNECTION_WAREHOUSE", url))));
  }
}
