package dev.penstock.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.boundary.StagedTable;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.Publication;
import dev.penstock.support.FaultyProxy;
import dev.penstock.support.PostgresServer;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The connection to the warehouse breaks at a commit, before or after the database has it. */
class LostCommitTest extends TableTestBase {
  private FaultyProxy proxy;

  LostCommitTest() {
    super(SqliteFixture::new);
  }

  @BeforeEach
  void connectThroughAProxy() {
    proxy = closing(new FaultyProxy(PostgresServer.port()));
    // Without prepared statements, each COMMIT is spelt out on the wire.
    String url = warehouse.url().replace(":" + PostgresServer.port(), ":" + proxy.port());
    variables.put("PIPELINE_CONNECTION_WAREHOUSE", url + "&preferQueryMode=simple");
    runtime = runtime(store).build();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void stagedRowsAreAddedOnce(boolean committed) {
    Job job =
        run -> {
          inserts("1,a").run(run);
          StagedTable table = StagedTable.of(run, ASSET, "id", "note");
          breakNextCommit(committed);
          table.insert(List.of(List.of(2, "b")));
        };

    assertExit(run(appending(), 1, job), ExitCode.OK);
    assertThat(proxy.isSpent()).isTrue();
    assertThat(rows()).containsExactly("1,a", "2,b");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anAppendIsAppliedOnce(boolean committed) {
    FaultyNetwork.CommandFate breakAfterDecide =
        (command, arguments, send) -> {
          if (command.equals("decide")) {
            breakNextCommit(committed);
          }
          return send.send();
        };

    RunResult result =
        runtime(FaultyNetwork.to(store, breakAfterDecide))
            .build()
            .execute(request(appending(), 1).build(), inserts("1,a"));

    assertThat(result.run().publication()).as("%s", result).isEqualTo(Publication.PUBLISHED);
    assertThat(proxy.isSpent()).isTrue();
    assertThat(rows()).containsExactly("1,a");
  }

  private Definition.Builder appending() {
    return pipeline("orders").output(warehouse.output(ASSET).append());
  }

  private void breakNextCommit(boolean afterDelivery) {
    if (afterDelivery) {
      proxy.dropReplyTo("COMMIT\0");
    } else {
      proxy.dropRequest("COMMIT\0");
    }
  }
}
