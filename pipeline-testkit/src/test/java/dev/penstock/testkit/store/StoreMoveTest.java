package dev.penstock.testkit.store;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.PostgresFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.table.TableTestBase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/** From SQLite to PostgreSQL and back, as the databases' own catalogs see it. */
class StoreMoveTest extends TableTestBase {
  StoreMoveTest() {
    super(SqliteFixture::new);
  }

  @Test
  void everyTableAndColumnArrivesAndNoIdIsGivenTwice() throws Exception {
    // Rows made from the catalog, so that a table or column of a later migration is filled too.
    Map<String, Map<String, String>> tables = tables(fixture);
    Jdbi.create(url(fixture))
        .useHandle(
            handle ->
                tables.forEach(
                    (table, columns) -> {
                      if (!table.equals("pipeline_store")) {
                        handle.execute(
                            "INSERT INTO %s (%s) VALUES (%s)"
                                .formatted(
                                    table,
                                    String.join(", ", columns.keySet()),
                                    columns.values().stream()
                                        .map(
                                            type ->
                                                type.equals("TEXT")
                                                    ? "'é'"
                                                    : type.equals("BOOLEAN")
                                                        ? "TRUE"
                                                        : type.equals("BIGINT")
                                                            ? "9007199254740993"
                                                            : "7")
                                        .collect(joining(", "))));
                      }
                      handle.execute("UPDATE sqlite_sequence SET seq = 5000");
                      handle.execute("UPDATE pipeline_store SET environment = 'prod'");
                    }));
    StoreFixture postgres = closing(new PostgresFixture());
    StoreFixture back = closing(newStore("back"));

    move(store, postgres);
    move(closing(postgres.connect()), back);

    assertThat(tables).hasSizeGreaterThan(20);
    for (StoreFixture moved : List.of(postgres, back)) {
      tables.forEach(
          (table, columns) -> {
            List<String> rows = rows(moved, table, columns);
            assertThat(table.equals("pipeline_audit") ? rows.subList(0, 2) : rows)
                .as(table)
                .isEqualTo(rows(fixture, table, columns));
          });
      assertThat(closing(moved.connect()).audit().list(1).get(0).id()).isGreaterThan(5000);
      long next =
          Jdbi.create(url(moved))
              .withHandle(
                  handle ->
                      handle
                          .createQuery(
                              "INSERT INTO pipeline_trigger (pipeline_id, asset, partition_name) VALUES ('p', 'a', '') RETURNING id")
                          .mapTo(Long.class)
                          .one());
      assertThat(next).isEqualTo(5001);
    }
  }

  @Test
  void jobsGoOnInTheSameFoldersAndTablesAndFinishWhatWasPending() throws Exception {
    Definition.Builder appending = pipeline("orders").output(warehouse.output(ASSET).append());
    Definition.Builder files = pipeline("files").output(daily("files"));
    run(appending, 1, inserts("1,a"));
    run(files, 1, writes("sqlite"));
    assertThatThrownBy(
            () -> dyingAfter("decide").execute(request(appending, 2).build(), inserts("2,b")))
        .hasMessage("died");

    int id = 2;
    for (StoreFixture next : List.of(closing(new PostgresFixture()), closing(newStore("back")))) {
      List<RunRecord> runs = store.runs().list(100);
      store = move(store, next);
      runtime = runtime(store).build();
      assertThat(store.runs().list(100)).isEqualTo(runs);
      id++;

      assertThat(run(appending, 1, inserts("1,again")).wasExecuted()).isFalse();
      assertExit(run(appending, id, inserts(id + ",c")), ExitCode.OK);
      assertExit(runtime.execute(another(files, 1), writes("move " + id)), ExitCode.OK);
      assertThat(visible("files", 1)).contains("move " + id);
    }
    assertThat(rows()).containsExactly("1,a", "2,b", "3,c", "4,c");
  }

  @Test
  void theStoresOwnFilesAndAnotherEnvironmentAreRefused() throws Exception {
    Path own = folder.resolve("store/store.db");
    for (Path file :
        List.of(
            own,
            own.resolveSibling("store.db-wal"),
            Files.createSymbolicLink(folder.resolve("link"), own))) {
      assertThatThrownBy(() -> store.maintenance().exportTo(file))
          .hasMessageContaining("that is the store's own file");
      assertThatThrownBy(() -> store.maintenance().importFrom(file))
          .hasMessageContaining("it is the store's own file");
    }
    ControlPlane prod = closing(JdbcControlPlane.builder(url(fixture)).environment("prod").open());
    ControlPlane dev =
        closing(
            JdbcControlPlane.builder(url(closing(new PostgresFixture())))
                .environment("dev")
                .open());
    prod.maintenance().exportTo(folder.resolve("prod.jsonl"));

    assertThatThrownBy(() -> dev.maintenance().importFrom(folder.resolve("prod.jsonl")))
        .hasMessageContaining("it is of the environment 'prod', and this store serves 'dev'");
  }

  private ControlPlane move(ControlPlane from, StoreFixture to) {
    Path file = folder.resolve("store.jsonl");
    from.maintenance().exportTo(file);
    ControlPlane moved = closing(to.connect());
    moved.maintenance().importFrom(file);
    return moved;
  }

  private static Map<String, Map<String, String>> tables(StoreFixture sqlite) {
    Map<String, Map<String, String>> tables = new TreeMap<>();
    Jdbi.create(url(sqlite))
        .useHandle(
            handle ->
                handle
                    .createQuery(
                        "SELECT t.name AS owner, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'")
                    .mapToMap()
                    .forEach(
                        row ->
                            tables
                                .computeIfAbsent(
                                    (String) row.get("owner"), table -> new LinkedHashMap<>())
                                .put((String) row.get("name"), (String) row.get("type"))));
    return tables;
  }

  private static List<String> rows(StoreFixture store, String table, Map<String, String> columns) {
    String values =
        columns.entrySet().stream()
            .map(
                column ->
                    column.getValue().equals("BOOLEAN")
                        ? "CAST(" + column.getKey() + " AS INTEGER)"
                        : column.getKey())
            .collect(joining(", "));
    return Jdbi.create(url(store))
        .withHandle(
            handle ->
                handle
                    .createQuery(
                        "SELECT concat_ws('|', %s) FROM %s ORDER BY %s"
                            .formatted(values, table, columns.keySet().iterator().next()))
                    .mapTo(String.class)
                    .list());
  }

  private static String url(StoreFixture store) {
    return store.variables().get("PIPELINE_STORE");
  }
}
