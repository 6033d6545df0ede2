package dev.penstock.testkit.table;

import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Publication;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.PostgresFixture;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Appends and merges from a cursor, on both stores. */
class IncrementTest {
  @Nested
  class OnSqlite extends Increments {
    OnSqlite() {
      super(SqliteFixture::new);
    }
  }

  @Nested
  class OnPostgres extends Increments {
    OnPostgres() {
      super(folder -> new PostgresFixture());
    }
  }

  abstract static class Increments extends TableTestBase {
    Increments(Function<Path, StoreFixture> stores) {
      super(stores);
    }

    @Test
    void aBlockedIncrementLeavesTheCursorSoNoRowIsLostOrDoubled() {
      Definition.Builder gated =
          pipeline("orders").output(warehouse.output(ASSET).append().contract(contract()));
      run(gated, 1, upTo(2));
      Job doubled =
          run -> {
            inserts("3,twice").run(run);
            upTo(4).run(run);
          };

      assertExit(run(gated, 2, doubled), ExitCode.BLOCKED);
      RunResult next = run(gated, 3, upTo(5));

      assertThat(next.run().state()).isEqualTo(Map.of("cursor", "5"));
      assertThat(rows()).containsExactly("1,x", "2,x", "3,x", "4,x", "5,x");
    }

    @Test
    void aBlockedIncrementIsApprovedOnlyWhileNoLaterOneHasItsRows() {
      Definition.Builder gated =
          pipeline("orders").output(warehouse.output(ASSET).append().contract(contract()));
      IntFunction<Job> doubled =
          id ->
              run -> {
                inserts(id + ",twice").run(run);
                upTo(id).run(run);
              };
      as("bo").approve(run(gated, 1, doubled.apply(1)).run().runId(), "harmless");
      assertThat(rows()).containsExactly("1,twice", "1,x");

      String overtaken = run(gated, 2, doubled.apply(2)).run().runId();
      String rejected = run(gated, 3, doubled.apply(2)).run().runId();
      run(gated, 4, upTo(3));
      as("bo").approve(overtaken, "late");
      as("bo").reject(rejected, "no");

      assertThat(store.runs().find(overtaken).orElseThrow().publication())
          .isEqualTo(Publication.SUPERSEDED);
      assertThat(rows()).containsExactly("1,twice", "1,x", "2,x", "3,x");
      assertThat(warehouse.unpublished(ASSET, store)).isZero();
    }

    @Test
    void anApproverWithoutTheConnectionLeavesThePublicationToTheNextLaunch() {
      Definition.Builder gated =
          pipeline("orders").output(warehouse.output(ASSET).append().contract(contract()));
      String runId = run(gated, 1, inserts("1,a", "1,b")).run().runId();

      runtime(closing(fixture.connect("bo")))
          .variables(Map.of())
          .build()
          .approve(runId, "harmless");

      assertThat(latestRun().publication()).isEqualTo(Publication.PUBLISHING);
      assertThat(store.audit().action("run.approved").list(1).get(0).detail())
          .contains("not verified again");
      assertThat(run(gated, 1, upTo(9)).wasExecuted()).isFalse();
      assertThat(rows()).containsExactly("1,a", "1,b");
    }

    @Test
    void anIncrementIsNeverRefreshed() {
      String runId = run(appending(), 1, upTo(1)).run().runId();

      assertThatThrownBy(() -> runtime.refresh(runId, "stale", upTo(1)))
          .hasMessageContaining("would be added twice");
    }

    @Test
    void aPublicationThatTheTableRefusesIsVoidAndLeavesTheCursor() {
      run(appending(), 1, upTo(1));
      warehouse.execute("ALTER TABLE gold_orders ADD CONSTRAINT small CHECK (id < 3)");

      RunResult refused = run(appending(), 2, upTo(3));
      assertExit(refused, ExitCode.FAILED);
      assertThat(refused.run().publication()).isEqualTo(Publication.VOID);
      assertThat(refused.summary()).contains("refused by its table", "BAD_DATA", "small");
      assertThat(actions(refused.run().runId())).endsWith("run.publishing", "run.void");
      assertThat(rows()).containsExactly("1,x");

      warehouse.execute("ALTER TABLE gold_orders DROP CONSTRAINT small");
      assertThat(run(appending(), 2, upTo(3)).run().parentRunId()).contains(refused.run().runId());
      assertThat(rows()).containsExactly("1,x", "2,x", "3,x");
      assertThat(warehouse.unpublished(ASSET, store)).isZero();
    }

    @Test
    void oneIncrementRunsAtATimeAndADeadOneIsEndedByTheNext() {
      fixture.setTime(NOON);
      PausedLaunch first =
          closing(new PausedLaunch(withoutHeartbeats(), request(appending(), 1).build(), upTo(2)));
      RunResult early = run(appending(), 2, upTo(3));
      assertExit(early, ExitCode.BUSY);
      assertThat(early.summary()).contains("one at a time", first.runId());

      fixture.setTime(NOON.plus(LEASE));
      assertExit(run(appending(), 2, upTo(3)), ExitCode.OK);
      assertExit(first.finish(), ExitCode.RETRYABLE);
      assertThat(run(appending(), 1, upTo(4)).run().publication()).isEqualTo(Publication.PUBLISHED);

      assertThat(rows()).containsExactly("1,x", "2,x", "3,x", "4,x");
    }

    @Test
    void racingIncrementsAddEachRowOnce() throws Exception {
      Definition definition = appending().build();

      List<RunResult> results =
          together(
              12,
              i -> runtime.execute(RunRequest.builder(definition).key("k" + i).build(), upTo(3)));

      assertThat(results)
          .extracting(RunResult::exitCode)
          .contains(ExitCode.OK)
          .isSubsetOf(ExitCode.OK, ExitCode.BUSY);
      assertThat(rows()).containsExactly("1,x", "2,x", "3,x");
    }

    @Test
    void theNextIncrementFirstFinishesOneThatWasLeftPublishing() {
      ControlPlane dying =
          FaultyNetwork.to(
              store,
              (command, arguments, send) -> {
                if (command.equals("confirm")) {
                  throw new IllegalStateException("died");
                }
                return send.send();
              });
      assertThatThrownBy(
              () -> runtime(dying).build().execute(request(appending(), 1).build(), upTo(2)))
          .hasMessage("died");
      assertThat(latestRun().publication()).isEqualTo(Publication.PUBLISHING);

      assertExit(run(appending(), 2, upTo(3)), ExitCode.OK);

      assertThat(rows()).containsExactly("1,x", "2,x", "3,x");
    }

    @Test
    void losingTheFirstReplyToEveryCommandAppendsOnce() {
      Set<String> lost = ConcurrentHashMap.newKeySet();

      assertExit(
          runtime(FaultyNetwork.losingFirstReplies(store, lost))
              .build()
              .execute(request(appending(), 1).build(), upTo(2)),
          ExitCode.OK);

      assertThat(lost).contains("decide", "confirm");
      assertThat(rows()).containsExactly("1,x", "2,x");
    }

    @Test
    void aTableInputThatChangesOrIsAboutToFailsItsReader() {
      run(appending(), 1, upTo(1));
      Definition.Builder report = pipeline("report").input(Input.of(ASSET));
      PausedLaunch reading = pause(request(report, 1).build(), run -> {});
      assertThat(reading.run().input(ASSET).get(0).storageRef()).isEqualTo("gold_orders");
      assertThatThrownBy(
              () -> dyingAfter("decide").execute(request(appending(), 2).build(), upTo(2)))
          .hasMessage("died");

      assertExit(reading.finish(), ExitCode.RETRYABLE);
      RunResult atClaim = run(report, 1, run -> {});
      assertExit(atClaim, ExitCode.RETRYABLE);
      assertThat(atClaim.wasExecuted()).isFalse();

      runtime.recover();
      assertExit(run(report, 1, run -> {}), ExitCode.OK);
    }

    @Test
    void aWarehouseRestoredToBeforeTheCursorStopsThePipeline() {
      run(appending(), 1, upTo(1));
      warehouse.execute("CREATE TABLE backup AS TABLE pipeline_marker");
      run(appending(), 2, upTo(2));
      warehouse.execute(
          "DELETE FROM gold_orders WHERE id = 2; DELETE FROM pipeline_marker; INSERT INTO pipeline_marker TABLE backup");

      RunResult stopped = run(appending(), 3, upTo(3));

      assertExit(stopped, ExitCode.FAILED);
      assertThat(stopped.summary()).contains("lacks what the store published there");
    }

    private Definition.Builder appending() {
      return pipeline("orders").output(warehouse.output(ASSET).append());
    }

    /** Reads a source that has the ids from 1 to {@code last}. */
    private static Job upTo(int last) {
      return run -> {
        int cursor = run.state().get("cursor").map(Integer::parseInt).orElse(0);
        inserts(
                IntStream.rangeClosed(cursor + 1, last)
                    .mapToObj(id -> id + ",x")
                    .toArray(String[]::new))
            .run(run);
        run.state().put("cursor", Integer.toString(last));
      };
    }
  }
}
