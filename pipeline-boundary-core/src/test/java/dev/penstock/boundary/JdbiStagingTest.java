package dev.penstock.boundary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.support.FaultyProxy;
import dev.penstock.support.PostgresServer;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleConsumer;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbiStagingTest {
  private static final String INSERT = "INSERT INTO <table> (<columns>) VALUES (:id, :note)";

  @TempDir Path home;
  @AutoClose Launcher launcher;
  @AutoClose final Logs logs = new Logs();
  @AutoClose final FaultyProxy proxy = new FaultyProxy(PostgresServer.port());
  private final String table = "orders_" + UUID.randomUUID().toString().replace("-", "");
  @AutoClose final Handle database = Jdbi.open(PostgresServer.url("postgres"));

  @BeforeEach
  void makeTable() {
    launcher = new Launcher(home);
    // Without prepared statements, each COMMIT is spelt out on the wire.
    launcher.environment.put(
        "PIPELINE_CONNECTION_DB",
        PostgresServer.url("postgres").replace(":" + PostgresServer.port(), ":" + proxy.port())
            + "&preferQueryMode=simple");
    database.execute(
        "CREATE TABLE " + table + " (id int NOT NULL, note text, day date, at timestamp)");
  }

  @Test
  void aBatchIsPublishedWithTextAndInstantsBoundAsStagedTableBindsThem() {
    launcher.definition.output(orders());

    launcher.succeed(
        run ->
            JdbiStaging.of(StagedTable.of(run, "orders", "id", "day", "at"))
                .useHandle(
                    handle ->
                        handle.useTransaction(
                            same ->
                                same.prepareBatch(
                                        "INSERT INTO <table> (<columns>) VALUES (?, ?, ?)")
                                    .add(1, "2026-07-03", Instant.parse("2026-07-03T23:30:00Z"))
                                    .add(2, null, null)
                                    .execute())));

    assertThat(rows()).containsExactly("1,2026-07-03,2026-07-03 23:30:00", "2");
  }

  @Test
  void aMergeChangesOnlyTheNamedColumns() {
    database.execute("INSERT INTO " + table + " VALUES (1, 'old', '2026-07-01')");
    launcher.definition.output(orders().merge("id"));

    launcher.succeed(run -> staging(run).useHandle(insert(1, "new")));

    assertThat(rows()).containsExactly("1,new,2026-07-01");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void rowsAreAddedOnceWhenTheirCommitIsCutOff(boolean committed) {
    launcher.definition.output(orders());

    launcher.succeed(
        run -> {
          JdbiStaging staging = staging(run);
          if (committed) {
            proxy.dropReplyTo("COMMIT\0");
          } else {
            proxy.dropRequest("COMMIT\0");
          }
          staging.useHandle(insert(1, "a"));
        });

    assertThat(proxy.isSpent()).isTrue();
    assertThat(rows()).containsExactly("1,a");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void workThatEndsItsTransactionFailsTheRun(boolean commits) {
    launcher.definition.output(orders());

    RunResult result =
        launcher.launch(
            run ->
                staging(run)
                    .useHandle(
                        handle -> {
                          insert(1, "a").useHandle(handle);
                          if (commits) {
                            handle.commit();
                          } else {
                            handle.rollback();
                          }
                          insert(2, "b").useHandle(handle);
                        }));

    assertThat(Launcher.failure(result).message()).contains("Do not commit or roll back");
    assertThat(rows()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"(NULL, :note)", "(:note, 'a')", "(:missing, :note)"})
  void aFailureQuotesNoBoundValue(String values) {
    launcher.definition.output(orders());

    RunResult result =
        launcher.launch(
            run ->
                staging(run)
                    .useHandle(
                        handle ->
                            handle
                                .createUpdate("INSERT INTO <table> (<columns>) VALUES " + values)
                                .bind("note", "CANARY")
                                .execute()));

    assertThat(result.exitCode()).isEqualTo(ExitCode.FAILED);
    assertThat(List.of(Launcher.failure(result).message(), result.summary(), logs.text()))
        .noneMatch(text -> text.contains("CANARY"));
    assertThat(result.cause().orElseThrow())
        .satisfies(
            thrown ->
                assertThat(CauseChain.of(thrown))
                    .noneMatch(cause -> cause.toString().contains("CANARY")));
  }

  @Test
  void jdbiAppendsNoArgumentsToTheMessageOfAFailedStatement() {
    launcher.definition.output(orders());

    List<String> messages = new ArrayList<>();

    launcher.launch(
        run ->
            staging(run)
                .useHandle(
                    handle -> {
                      try {
                        handle.createUpdate("SELECT 1 / 0, :note").bind("note", "CANARY").execute();
                      } catch (JdbiException e) {
                        messages.add(e.getMessage());
                      }
                    }));

    assertThat(messages)
        .singleElement()
        .asString()
        .contains("division by zero")
        .doesNotContain("CANARY");
  }

  @Test
  void noOtherPublicClassNeedsJdbi() throws Exception {
    URL ours = StagedTable.class.getProtectionDomain().getCodeSource().getLocation();
    ClassLoader withoutJdbi =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("org.jdbi.") || name.startsWith("dev.penstock.boundary.")) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    try (URLClassLoader loader = new URLClassLoader(new URL[] {ours}, withoutJdbi)) {
      for (Class<?> type : List.of(StagedTable.class, JdbcBoundary.class, Boundary.class)) {
        assertThat(Class.forName(type.getName(), true, loader).getDeclaredMethods()).isNotEmpty();
      }
    }
  }

  private Output orders() {
    return Output.of("orders").table("db", table);
  }

  private static JdbiStaging staging(Run run) {
    return JdbiStaging.of(StagedTable.of(run, "orders", "id", "note"));
  }

  private static HandleConsumer<RuntimeException> insert(int id, String note) {
    return handle -> handle.createUpdate(INSERT).bind("id", id).bind("note", note).execute();
  }

  private List<String> rows() {
    return database
        .createQuery("SELECT concat_ws(',', id, note, day, at) FROM " + table + " ORDER BY id")
        .mapTo(String.class)
        .list();
  }
}
