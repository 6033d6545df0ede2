package dev.penstock.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.testkit.fixture.PostgresFixture;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An increment leaves the wrong rows in its table, so it does not make the table valid again. */
class InvalidTableTest extends TableTestBase {
  InvalidTableTest() {
    super(folder -> new PostgresFixture());
  }

  @Test
  void readersWaitThroughLaterIncrementsUntilTheInvalidationIsUndone() {
    append(appending(), 1);
    store.assets().invalidateAll(ASSET, "prices in cents");

    assertExit(append(appending(), 2), ExitCode.OK);

    assertThat(rows()).containsExactly("1,x", "2,x");
    assertExit(report(2), ExitCode.WAITING);
    assertThat(cause()).contains("prices in cents");
    store.assets().revalidateAll(ASSET, "mended");
    assertExit(append(appending(), 3), ExitCode.OK);
    assertExit(report(2), ExitCode.OK);
  }

  @Test
  void whatWasMadeFromTheWrongRowsStaysUnusableAfterTheyAreMended() {
    append(appending(), 1);
    run(pipeline("gold").input(Input.of(ASSET)).output(daily("sums")), 1, writes("wrong"));
    store.assets().invalidateAll(ASSET, "prices in cents");
    append(appending(), 2);

    store.assets().revalidateAll(ASSET, "mended");

    assertExit(run(pipeline("board").input(Input.of("sums")), 1, run -> {}), ExitCode.WAITING);
  }

  @Test
  void anIncrementFromValidInputDoesNotHideOneFromInvalidInput() {
    Definition.Builder orders = appending().input(Input.of("source"));
    List.of(1, 2).forEach(day -> run(pipeline("source").output(daily("source")), day, writes("x")));
    append(orders, 1);
    store.assets().invalidate("source", day(1), "wrong");

    append(orders, 2);

    assertExit(report(2), ExitCode.WAITING);
    assertThat(cause()).contains("made from source");
    store.assets().revalidateAll(ASSET, "mended");
    assertExit(report(2), ExitCode.OK);
  }

  @Test
  void whatReadTheTableBetweenTheWrongIncrementAndTheLatestIsUnusable() {
    Definition.Builder orders = appending().input(Input.of("source"));
    for (int day : List.of(1, 2, 3)) {
      run(pipeline("source").output(daily("source")), day, writes("x"));
      append(orders, day);
      run(pipeline("gold").input(Input.of(ASSET)).output(daily("sums")), day, writes("x"));
    }

    store.assets().invalidate("source", day(1), "wrong");

    assertExit(run(pipeline("board").input(Input.of("sums")), 2, run -> {}), ExitCode.WAITING);
    assertThat(store.assets().status("sums", day(2)).state()).isEqualTo(AssetState.STALE);
  }

  @Test
  void aWorkerMakesTheDeliveriesThatWaitedOnceTheInvalidationIsUndone() {
    Map<String, Job> jobs = Map.of("orders", run -> inserts("1,x").run(run));
    fixture.setTime(Instant.parse("2026-07-01T12:00:00Z"));
    deploy(delivering().cron("0 2 * * *"));
    fixture.setTime(Instant.parse("2026-07-02T12:00:00Z"));
    runtime.runDue(jobs);
    store.assets().invalidateAll(ASSET, "prices in cents");
    fixture.setTime(Instant.parse("2026-07-04T12:00:00Z"));
    runtime.runDue(jobs);
    assertThat(folder.resolve("delivered")).hasContent("2026-07-01");

    store.assets().revalidateAll(ASSET, "mended");
    runtime.runDue(jobs);

    assertThat(folder.resolve("delivered")).hasContent("2026-07-01\n2026-07-02\n2026-07-03");
  }

  @Test
  void deliveriesThatWaitedAreMadeOnceTheInvalidationIsUndone() {
    Definition.Builder orders = delivering();
    append(orders, 1);
    store.assets().invalidateAll(ASSET, "prices in cents");
    List.of(2, 3).forEach(day -> assertExit(append(orders, day), ExitCode.WAITING));

    store.assets().revalidateAll(ASSET, "mended");

    List.of(2, 3).forEach(day -> assertExit(append(orders, day), ExitCode.OK));
    assertThat(folder.resolve("delivered")).hasContent("2026-07-01\n2026-07-02\n2026-07-03");
    assertThat(rows()).containsExactly("1,x", "2,x", "3,x");
  }

  @Test
  void aRestoredStoreKeepsTheInvalidationWhenItAdoptsLaterIncrements() {
    append(appending(), 1);
    store.assets().invalidateAll(ASSET, "prices in cents");
    Runnable restore = fixture.backUp();
    append(appending(), 2);
    reconnectAfter(restore);

    runtime.adopt(AdoptionRequest.of(ASSET, "restored"));

    assertExit(report(2), ExitCode.WAITING);
  }

  private Definition.Builder appending() {
    return pipeline("orders").output(warehouse.output(ASSET).append());
  }

  private Definition.Builder delivering() {
    return appending()
        .afterPublish(
            List.of("sh", "-c", "echo $PIPELINE_DATE >>\"$0/delivered\"", folder.toString()),
            false);
  }

  private RunResult append(Definition.Builder definition, int day) {
    return run(definition, day, inserts(day + ",x"));
  }

  private RunResult report(int day) {
    return run(pipeline("report").input(Input.of(ASSET)), day, run -> {});
  }

  private String cause() {
    return store.assets().find(ASSET).orElseThrow().status().cause();
  }
}
