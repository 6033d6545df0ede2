package dev.penstock.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.internal.calls.RunCalls;
import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/** The cursor belongs to the table, and an increment that has none is added once. */
class CursorTest extends TableTestBase {
  CursorTest() {
    super(SqliteFixture::new);
  }

  @Test
  void aRenamedPipelineGoesOnFromItsTablesCursor() {
    run(appending("old"), 1, upTo(2));
    store.assets().transfer(ASSET, "new", "renamed");

    run(appending("new"), 2, upTo(3));

    assertThat(rows()).containsExactly("1,x", "2,x", "3,x");
  }

  @Test
  void aRestoredStoreGoesOnFromItsTablesCursor() {
    run(appending("orders"), 1, upTo(1));
    Runnable restore = fixture.backUp();
    run(appending("orders"), 2, upTo(2));
    restoreAndAdopt(restore);

    run(appending("orders"), 3, upTo(3));

    assertThat(rows()).containsExactly("1,x", "2,x", "3,x");
  }

  @Test
  void aRestoredTableGetsBackWhatItHasLost() {
    run(appending("orders"), 1, upTo(1));
    List<String> tables =
        warehouse.query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()");
    tables.forEach(
        table -> warehouse.execute("CREATE TABLE saved_%1$s AS TABLE %1$s".formatted(table)));
    run(appending("orders"), 2, upTo(2));
    tables.forEach(
        table ->
            warehouse.execute("TRUNCATE %1$s; INSERT INTO %1$s TABLE saved_%1$s".formatted(table)));
    assertThat(run(appending("orders"), 3, upTo(3)).summary()).contains("CONFLICT", "--reprocess");

    runtime.execute(request(appending("orders"), 3).reprocess("restored").build(), upTo(3));

    assertThat(rows()).containsExactly("1,x", "2,x", "3,x");
  }

  @Test
  void aTableThatWasMadeAnewIsLoadedFromTheStart() {
    run(appending("orders"), 1, upTo(2));
    warehouse.execute("DROP TABLE gold_orders");
    assertThat(run(appending("orders"), 2, upTo(3)).summary()).contains("CONFLICT", "--reprocess");

    runtime.execute(request(appending("orders"), 2).reprocess("made anew").build(), upTo(3));

    assertThat(rows()).containsExactly("1,x", "2,x", "3,x");
  }

  @Test
  void aWorkerThatReprocessesATableMadeAnewLoadsItFromTheStart() {
    deploy(appending("orders"));
    run(appending("orders"), 1, upTo(2));
    warehouse.execute("DROP TABLE gold_orders");
    DefaultRunRequest again =
        (DefaultRunRequest) request(appending("orders"), 1).reprocess("made anew").build();
    ((RunCalls) store.runs()).request("orders", UUID.randomUUID().toString(), again.ask());

    runtime.runDue(Map.of("orders", upTo(3)));

    assertThat(rows()).containsExactly("1,x", "2,x", "3,x");
  }

  @Test
  void aTableThatKeptItsRowsAndLostItsMarkerIsNotLoadedTwice() {
    run(appending("orders"), 1, upTo(2));
    warehouse.execute("DELETE FROM pipeline_marker");

    runtime.execute(request(appending("orders"), 2).reprocess("restored").build(), upTo(3));

    assertThat(rows()).containsExactly("1,x", "2,x", "3,x");
  }

  @Test
  void aRenamedPipelineFirstFinishesWhatItsOldNameHadDecided() {
    RunRequest first = request(appending("old"), 1).build();
    assertThatThrownBy(() -> dyingAfter("decide").execute(first, upTo(2))).hasMessage("died");
    store.assets().transfer(ASSET, "new", "renamed");

    assertExit(run(appending("new"), 2, upTo(3)), ExitCode.OK);

    assertThat(rows()).containsExactly("1,x", "2,x", "3,x");
  }

  @Test
  void aKeyIsKnownAgainWhetherOrNotTheStoreRecordedItsDigest() {
    runtime.execute(
        request(appending("orders"), 1).key("file").build(), fails(FailureClass.BAD_DATA));
    Jdbi.create(fixture.variables().get("PIPELINE_STORE"))
        .useHandle(handle -> handle.execute("UPDATE pipeline_run SET caller_key = NULL"));
    store.runs().retry(latestRun().runId(), "mended");
    runtime.execute(request(appending("orders"), 1).key("file").build(), inserts("1,a"));

    assertRefused(request(appending("orders"), 1).key("file").reprocess("again"));
  }

  @Test
  void anAdoptionKeepsABlockedDayWhoseRowsNobodyHasRead() {
    String first = run(appending("orders"), 1, blocked(inserts("1,a"))).run().runId();
    Runnable restore = fixture.backUp();
    run(appending("orders"), 2, inserts("2,b"));
    restoreAndAdopt(restore);

    as("bo").approve(first, "odd, and right");

    assertThat(rows()).containsExactly("1,a", "2,b");
  }

  @Test
  void aVoidMarkerThatIsAdoptedKeepsTheReachOfTheRowsBeforeIt() {
    Definition.Builder replacing = pipeline("orders").output(warehouse.output(ASSET));
    warehouse.execute("ALTER TABLE gold_orders ADD CHECK (id <> 9)");
    run(replacing, 1, inserts("1,x"));
    Runnable restore = fixture.backUp();
    run(replacing, 7, inserts("7,x"));
    assertThat(run(replacing, 9, inserts("9,x")).run().publication()).isEqualTo(Publication.VOID);
    reconnectAfter(restore);
    runtime.adopt(AdoptionRequest.of(ASSET, "restored"));

    run(replacing, 3, inserts("3,x"));
    assertThat(rows()).containsExactly("7,x");
    run(replacing, 8, inserts("8,x"));
    assertThat(rows()).containsExactly("8,x");
  }

  @Test
  void aReportWaitsWhileAnEarlierIncrementWasMadeFromInvalidData() {
    for (int day : List.of(1, 2)) {
      run(pipeline("source").output(daily("source")), day, writes("x"));
      run(appending("orders").input(Input.of("source")), day, inserts(day + ",x"));
    }

    store.assets().invalidate("source", day(1), "wrong");

    assertExit(run(pipeline("report").input(Input.of(ASSET)), 2, run -> {}), ExitCode.WAITING);
    assertThat(store.assets().find(ASSET).orElseThrow().status().cause())
        .contains("made from source");
  }

  @Test
  void aRetryIsNotResumedOnceTheBlockedRunBeforeItIsApproved() {
    String first = run(appending("orders"), 1, blocked(inserts("1,a"))).run().runId();
    run(appending("orders"), 1, fails(FailureClass.TRANSIENT));

    as("bo").approve(first, "odd, and right");

    assertRefused(request(appending("orders"), 1));
  }

  @Test
  void tablesWithDifferentCursorsAreNotLoadedTogether() {
    run(appending("orders"), 1, upTo(2));
    run(
        pipeline("stock").output(warehouse.output("stock").append()),
        1,
        run -> run.state().put("cursor", "9"));
    store.assets().transfer("stock", "orders", "joined");

    assertThatThrownBy(
            () -> run(appending("orders").output(warehouse.output("stock").append()), 2, upTo(3)))
        .hasMessageContaining("different cursors");
  }

  @Test
  void aDayThatWasAppendedWithNoCursorIsNeverAppendedAgain() {
    run(appending("orders"), 1, inserts("1,a"));
    Runnable restore = fixture.backUp();
    run(appending("orders"), 2, inserts("2,b"));
    assertRefused(request(appending("orders"), 1).reprocess("again"));
    assertThat(store.runs().list(9)).hasSize(2);

    restoreAndAdopt(restore);
    assertRefused(request(appending("orders"), 2));

    store.assets().transfer(ASSET, "renamed", "renamed");
    assertRefused(request(appending("renamed"), 1));
    assertRefused(
        RunRequest.builder(appending("renamed").build())
            .interval(new Interval(NOON.minus(Duration.ofDays(8)), NOON)));
    assertThat(rows()).containsExactly("1,a", "2,b");
  }

  @Test
  void otherParametersOrAnotherKeyMeanOtherRows() {
    run(appending("orders"), 1, inserts("1,a"));

    runtime.execute(
        request(appending("orders"), 1).parameter("region", "eu").build(), inserts("2,b"));
    runtime.execute(request(appending("orders"), 1).key("late").build(), inserts("3,c"));

    assertThat(rows()).containsExactly("1,a", "2,b", "3,c");
    store.assets().transfer(ASSET, "renamed", "renamed");
    assertRefused(request(appending("renamed"), 1).key("late"));
  }

  @Test
  void aBlockedDayWithNoCursorIsPublishedWhenItIsApprovedLate() {
    String first = run(merging(), 1, blocked(inserts("1,a"))).run().runId();
    run(merging(), 2, inserts("2,b"));

    as("bo").approve(first, "odd, and right");

    assertThat(rows()).containsExactly("1,a", "2,b");
  }

  @Test
  void aLateApprovalDoesNotOverwriteNewerRows() {
    String first = run(merging(), 1, blocked(inserts("1,old"))).run().runId();
    run(merging(), 2, inserts("1,new"));

    assertThatThrownBy(() -> as("bo").approve(first, "odd, and right"))
        .hasMessageContainingAll("_merge_order", "version_column");

    assertThat(rows()).containsExactly("1,new");
    assertThat(store.runs().find(first).orElseThrow().publication()).isEqualTo(Publication.BLOCKED);
  }

  @Test
  void anApprovalFromAfarIsVoidIfItWouldOverwriteNewerRows() {
    String first = run(merging(), 1, blocked(inserts("1,old"))).run().runId();
    run(merging(), 2, inserts("1,new"));
    runtime(closing(fixture.connect("bo")))
        .variables(Map.of())
        .build()
        .approve(first, "odd, and right");

    assertThat(runtime.recover())
        .extracting(RunRecord::publication)
        .containsExactly(Publication.VOID);

    assertThat(rows()).containsExactly("1,new");
  }

  @Test
  void aBlockedDayThatWasLaunchedAgainIsNotAddedTwice() {
    String first = run(appending("orders"), 1, blocked(inserts("1,a"))).run().runId();
    run(appending("orders"), 1, inserts("1,a"));

    as("bo").approve(first, "odd, and right");

    assertThat(store.runs().find(first).orElseThrow().publication())
        .isEqualTo(Publication.SUPERSEDED);
    assertThat(rows()).containsExactly("1,a");
  }

  @Test
  void aBlockedNightOfAJobWithNoDateOrCursorKeepsItsRows() {
    RunRequest nightly = RunRequest.builder(appending("orders").build()).build();
    String first = runtime.execute(nightly, blocked(inserts("1,a"))).run().runId();
    runtime.execute(nightly, inserts("2,b"));
    assertThat(store.approvals().pending(5)).extracting(Approval::subject).containsExactly(first);

    as("bo").approve(first, "odd, and right");

    assertThat(rows()).containsExactly("1,a", "2,b");
  }

  @Test
  void aReplayDoesNotOverwriteALaterChangeOfItsKey() {
    Definition definition =
        yaml(
            """
    pipeline: orders
    outputs: [{asset: gold.orders, table: gold_orders, connection: warehouse, mode: merge, keys: [id]}]
    policies: {gate: report}
    dead_letters: {max_rejected: 1}
    """);
    Output unused = warehouse.output(ASSET);
    String source =
        run(definition, 1, run -> run.records().reject("line 1", "odd", "1,old")).run().runId();
    run(definition, 2, inserts("1,new"));

    RunResult replay =
        runtime.execute(
            RunRequest.builder(definition).replay(source).build(),
            run -> inserts(run.records().replayed().iterator().next().content()).run(run));

    assertExit(replay, ExitCode.BLOCKED);
    assertThat(rows()).containsExactly("1,new");
  }

  @Test
  void aLateApprovalDoesNotSetTheCursorBack() {
    String byHand = run(appending("orders"), 1, blocked(inserts("9,z"))).run().runId();
    run(appending("orders"), 2, upTo(1));
    as("bo").approve(byHand, "odd, and right");

    run(appending("orders"), 3, upTo(2));

    assertThat(rows()).containsExactly("1,x", "2,x", "9,z");
  }

  @Test
  void anOlderDayAddsItsRowsButLeavesASummaryBesideThemAlone() {
    Definition.Builder both = appending("orders").output(warehouse.output("summary"));
    for (int day : List.of(5, 2)) {
      run(
          both,
          day,
          run -> {
            inserts(day + ",x").run(run);
            warehouse.stage(run, "summary", List.of("2026-07-01," + day + ",latest"));
          });
    }

    assertThat(rows()).containsExactly("2,x", "5,x");
    assertThat(warehouse.read("summary")).containsExactly("2026-07-01,5,latest");
  }

  private void restoreAndAdopt(Runnable restore) {
    reconnectAfter(restore);
    assertThat(runtime.adopt(AdoptionRequest.of(ASSET, "restored")).warnings()).isEmpty();
  }

  private void assertRefused(RunRequest.Builder request) {
    assertThatThrownBy(() -> runtime.execute(request.build(), inserts("0,twice")))
        .isInstanceOfSatisfying(
            PipelineException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.INVALID))
        .hasMessageContaining("replace_partition");
  }

  private Definition.Builder appending(String name) {
    return pipeline(name).output(warehouse.output(ASSET).append());
  }

  private Definition.Builder merging() {
    return pipeline("orders").output(warehouse.output(ASSET).merge("id"));
  }

  private static Job blocked(Job job) {
    return run -> {
      job.run(run);
      run.output(ASSET)
          .emit(CheckResult.of("odd", CheckOutcome.FAILED, Severity.ERROR, null, "It looks odd."));
    };
  }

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
