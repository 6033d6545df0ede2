package dev.penstock.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.boundary.Boundary;
import dev.penstock.boundary.JdbcBoundary;
import dev.penstock.boundary.StagedTable;
import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.support.PostgresServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The deliveries again, with the store on PostgreSQL; and the names of its tables. */
class OnPostgresTest extends DeliveryTest {
  private static final AtomicInteger SCHEMAS = new AtomicInteger();

  private String schema;
  private String url;

  @Override
  ControlPlane newStore() {
    schema = "s" + SCHEMAS.incrementAndGet();
    PostgresServer.execute("postgres", "CREATE SCHEMA " + schema);
    url = PostgresServer.url("postgres") + "&currentSchema=" + schema;
    return JdbcControlPlane.builder(url).open();
  }

  @Test
  void aTableHasOneNameForItsWriterItsReaderAndABoundary() {
    PostgresServer.execute(
        "postgres", "CREATE TABLE " + schema + ".orders (id int CHECK (id < 9))");
    variables.put("PIPELINE_CONNECTION_DB", url + "&password=CANARY-password");
    Definition.Builder writer =
        Definition.builder("writer", "sales")
            .output(Output.of("gold.orders").table("db", "Orders"));
    String name = "postgres://127.0.0.1:" + PostgresServer.port() + " postgres." + schema;

    run(
        writer,
        run -> StagedTable.of(run, "gold.orders", "id").insert(List.of(List.of(1), List.of(2))));
    assertThat(names(last(), "outputs")).containsExactly(name + ".orders");
    assertThat(at(last(), "/eventType")).isEqualTo("COMPLETE");

    run(
        Definition.builder("reader", "sales").input(Input.of("gold.orders")),
        run -> {
          JdbcBoundary database = JdbcBoundary.of(Boundary.of("db").in(run), "db");
          database.table("orders").read(connection -> 1);
          database.table("audit").write(connection -> 1);
          database.read(connection -> 1);
        });
    assertThat(names(last(), "inputs"))
        .containsExactly(name + ".orders", name.replace("." + schema, ""));
    assertThat(at(last(), "/inputs/0/inputFacets/inputStatistics/rowCount")).isEqualTo("2");
    assertThat(names(last(), "outputs")).containsExactly(name + ".audit");
    assertThat(backend.accepted()).noneMatch(event -> event.contains("CANARY"));
  }

  @Test
  void rowsThatTheirTableRefusesEndInFail() {
    PostgresServer.execute(
        "postgres",
        "CREATE TABLE "
            + schema
            + ".orders (id int PRIMARY KEY); INSERT INTO "
            + schema
            + ".orders VALUES (1)");
    variables.put("PIPELINE_CONNECTION_DB", url);

    run(
        Definition.builder("writer", "sales")
            .output(Output.of("gold.orders").table("db", "orders").append()),
        run -> StagedTable.of(run, "gold.orders", "id").insert(List.of(List.of(1))));

    assertThat(at(last(), "/run/facets/penstock_run/outcome")).isEqualTo("VOID");
    assertThat(types(backend.accepted())).containsExactly("START", "FAIL");
    assertThat(last().at("/outputs/0/facets").has("version")).isFalse();
  }

  private static List<String> names(JsonNode event, String side) {
    List<String> names = new ArrayList<>();
    event
        .path(side)
        .forEach(dataset -> names.add(at(dataset, "/namespace") + " " + at(dataset, "/name")));
    return names;
  }
}
