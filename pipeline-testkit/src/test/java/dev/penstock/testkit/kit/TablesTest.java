package dev.penstock.testkit.kit;

import static dev.penstock.testkit.kit.Jobs.CRM;
import static dev.penstock.testkit.kit.Jobs.ORDERS;
import static dev.penstock.testkit.kit.Jobs.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.boundary.JdbcBoundary;
import dev.penstock.boundary.StagedTable;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.support.PostgresServer;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import dev.penstock.testkit.internal.rows.TableRowReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@PipelineTest
class TablesTest {
  private static final Definition APPEND =
      Definition.builder("orders", "sales")
          .output(Output.of(ORDERS).table("db", "gold.orders").append())
          .build();

  @BeforeEach
  void createTable(PipelineKit kit) {
    kit.usePostgres(PostgresServer.url("postgres"));
    kit.sql("db", "CREATE SCHEMA gold; CREATE TABLE gold.orders (id int)");
  }

  private static void appendAfterCursor(Run run) {
    int cursor = run.state().get("cursor").map(Integer::parseInt).orElse(0);
    StagedTable staged = StagedTable.of(run, ORDERS, "id");
    for (int id = cursor + 1; id <= 2; id++) {
      staged.insert(List.of(List.of(id)));
    }
    run.state().put("cursor", "2");
  }

  @Test
  void anIncrementStartsFromTheGivenState(PipelineKit kit) {
    TestJob job =
        kit.job(APPEND, TablesTest::appendAfterCursor)
            .givenState("cursor", "1")
            .givenState("a.b", "c");

    job.proveSafeToRerun();
    job.proveSurvivesCrashes();

    assertThat(job.run())
        .hasState("cursor", "2")
        .hasState("a.b", "c")
        .output(ORDERS)
        .hasRows("id", "2");
  }

  @Test
  void aProofComparesNoneOfTheSinksOwnTables(PipelineKit kit) {
    List<String> compared = new ArrayList<>();
    Job job =
        run -> {
          appendAfterCursor(run);
          compared.addAll(TableRowReader.ofEach(kit.connection("db")).keySet());
        };

    kit.job(APPEND, job).run();

    assertThat(compared).containsExactly("gold.orders");
  }

  @Test
  void anAppendWithNoCursorIsNotSafeToRerun(PipelineKit kit) {
    TestJob job =
        kit.job(APPEND, run -> StagedTable.of(run, ORDERS, "id").insert(List.of(List.of(7))));

    assertFails(job::proveSafeToRerun, "the output gold.orders changed:\n  extra   {id=7}");
    assertThat(kit.sql("db", "SELECT * FROM gold.orders")).isEmpty();
  }

  @Test
  void anyNamedConnectionIsAThrowawayDatabase() {
    String server = PostgresServer.url("postgres");
    String count = "SELECT count(*) FROM pg_database WHERE datname = '%s'";
    try (PipelineKit observer = PipelineKit.open().usePostgres(server)) {
      String database;
      try (PipelineKit kit = PipelineKit.open().usePostgres(server)) {
        Job job =
            run ->
                JdbcBoundary.of(CRM.in(run), "ambient")
                    .write(
                        it ->
                            it.createStatement()
                                .execute("CREATE TABLE t AS SELECT current_database() AS name"));
        assertThat(Jobs.doing(kit, job).run()).isPublished();
        database = kit.sql("ambient", "SELECT name FROM t").get(0).get("name");
        assertThat(observer.sql("db", count.formatted(database)))
            .containsExactly(Map.of("count", "1"));
      }
      assertThat(database).startsWith("penstock_test_");
      assertThat(observer.sql("db", count.formatted(database)))
          .containsExactly(Map.of("count", "0"));
    }
  }

  @Test
  void aDecidedAppendIsAppliedOnceWithoutCallingTheJobAgain(PipelineKit kit) {
    List<Integer> attempts = new ArrayList<>();
    Job job =
        run -> {
          StagedTable.of(run, ORDERS, "id").insert(List.of(List.of(7)));
          attempts.add(run.context().attempt());
        };

    kit.job(APPEND, job).proveSurvivesCrashes();

    // Killed before the decision, and taken over; after it; and after the table was changed.
    assertThat(attempts).endsWith(1, 2, 1, 1);
  }
}
