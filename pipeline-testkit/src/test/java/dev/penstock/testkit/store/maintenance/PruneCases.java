package dev.penstock.testkit.store.maintenance;

import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.boundary.Boundary;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.spi.EventSubscriber;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.Explanation;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Pruning;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Cases that show that pruning deletes old records, but none that explain or protect current data.
 */
public abstract class PruneCases extends StoreTestBase {
  private static final Duration MONTH = Duration.ofDays(30);
  private static final Instant LATER = NOON.plus(Duration.ofDays(90));
  private static final Job NOTHING = run -> {};

  @BeforeEach
  void stopTheClock() {
    fixture.setTime(NOON);
  }

  @Test
  void ofManyOldRunsThoseBehindAPublicationAndALeasedOneStay() {
    Definition.Builder raw = pipeline("raw").output(latestOnly("raw"));
    Definition.Builder silver =
        pipeline("silver").input(Input.of("raw")).output(latestOnly("silver"));
    Definition.Builder gold = pipeline("gold").input(Input.of("silver")).output(latestOnly("gold"));
    List<RunRecord> evidence = new ArrayList<>();
    for (int day = 1; day <= 3; day++) {
      evidence.clear();
      for (Definition.Builder step : List.of(raw, silver, gold)) {
        evidence.add(run(step, day, writes("day " + day)).run());
      }
    }
    Definition ping = pipeline("ping").build();
    // The plan fetches fewer runs than this at once, so it has to page.
    for (int i = 0; i < 510; i++) {
      runtime.execute(RunRequest.builder(ping).key("ping " + i).build(), NOTHING);
    }
    PausedLaunch leased = pause(request(pipeline("slow"), 1).build(), NOTHING);
    List<List<String>> trails = evidence.stream().map(run -> actions(run.runId())).toList();

    fixture.setTime(LATER);

    assertThat(store.maintenance().planPrune(MONTH).runs()).isEqualTo(516);
    assertThat(store.runs().list(10_000)).hasSize(520);
    Pruning first = store.maintenance().prune(MONTH);

    assertThat(first.runs()).isEqualTo(516);
    assertThat(first.keptRuns()).isEqualTo(3);
    assertThat(store.maintenance().prune(MONTH).runs()).isZero();
    assertThat(store.runs().list(10_000)).hasSize(4).containsAll(evidence);
    assertThat(evidence.stream().map(run -> actions(run.runId())).toList()).isEqualTo(trails);
    assertThat(store.audit().action("run.opened").list(10)).hasSize(4);
    assertThat(store.audit().action("store.pruned").list(1).get(0).detail())
        .isEqualTo("16 runs that ended before " + LATER.minus(MONTH));
    Explanation story = store.assets().explain("gold", Optional.empty(), Optional.empty());
    assertThat(
            Stream.concat(story.current().stream(), story.upstream().stream())
                .map(entry -> entry.runId().orElseThrow()))
        .containsExactlyInAnyOrderElementsOf(evidence.stream().map(RunRecord::runId).toList());
    assertExit(leased.finish(), ExitCode.OK);
    assertThat(run(raw, 3, NOTHING).wasExecuted()).isFalse();
    assertThat(run(raw, 4, writes("next")).run().publication()).isEqualTo(Publication.PUBLISHED);
  }

  @Test
  void replacedInputsStayAllTheWayUpstreamUntilNothingCurrentRestsOnThem() {
    Definition.Builder raw = pipeline("raw").output(latestOnly("raw"));
    Definition.Builder silver =
        pipeline("silver").input(Input.of("raw")).output(latestOnly("silver"));
    Definition.Builder gold = pipeline("gold").input(Input.of("silver")).output(latestOnly("gold"));
    List<String> first =
        Stream.of(raw, silver, gold).map(step -> id(run(step, 1, writes("1")))).toList();
    run(raw, 2, writes("2"));
    run(silver, 2, writes("2"));

    assertThat(pruned()).isEmpty();
    run(gold, 2, writes("2"));
    assertThat(pruned()).as("gold's first version was replaced just now").isEmpty();

    fixture.setTime(LATER.plus(Duration.ofDays(31)));
    assertThat(store.maintenance().prune(MONTH).runs()).isEqualTo(3);
    assertThat(first).allMatch(id -> store.runs().find(id).isEmpty() && actions(id).isEmpty());
    assertThat(store.assets().history("raw", 10)).hasSize(1);
  }

  @Test
  void aRunStaysUntilItsFilesAreDeleted() throws IOException {
    Definition.Builder retaining = pipeline("orders").output(daily(ASSET).retain(1, MONTH));
    String old = id(runtime.execute(another(retaining, 1), writes("old")));
    runtime.execute(another(retaining, 1), writes("new"));

    assertThat(pruned()).isEmpty();
    runtime.recover();

    assertThat(onDisk(ASSET)).containsExactly("new");
    assertThat(pruned()).containsExactly(old);
  }

  @Test
  void aStoppedRunStillBarsItsKeyAndABlockedOneCanStillBeApproved() {
    Definition.Builder gated = pipeline("orders").output(daily(ASSET).contract(contract()));
    Job repeatedId = writes("id,note\n1,a\n1,b\n");
    String blocked = id(run(gated, 1, repeatedId));
    as("bo").reject(id(run(gated, 2, repeatedId)), "wrong");
    PausedLaunch cancelled = pause(request(gated, 3).build(), NOTHING);
    store.runs().cancel(cancelled.runId(), "not today");
    cancelled.finish();
    String failed = id(run(gated, 4, fails(FailureClass.BAD_DATA)));

    assertThat(pruned()).containsExactly(failed);

    assertExit(run(gated, 2, NOTHING), ExitCode.BLOCKED);
    assertExit(run(gated, 3, NOTHING), ExitCode.CANCELLED);
    store.policies().apply("approvals: {second_person: false}", "a team of one");
    runtime.approve(blocked, "known");
    assertThat(visible(ASSET, 1)).isPresent();
  }

  @Test
  void aRetryStillKnowsWhatWasSentAndAReplayIsNotMadeTwice() {
    List<String> sent = new ArrayList<>();
    Job mails = run -> Boundary.of("smtp").in(run).effect("mail", () -> sent.add("mail"));
    Job mailsAndFails =
        run -> {
          mails.run(run);
          fails(FailureClass.BAD_DATA).run(run);
        };
    run(pipeline("notify"), 1, mailsAndFails);
    run(pipeline("notify"), 1, mailsAndFails);
    Definition.Builder sync = pipeline("sync").maxRejected(9);
    String source =
        id(
            run(
                sync,
                1,
                run -> {
                  run.records().read(1);
                  run.records().reject("line 1", "no id", "x");
                }));
    RunRequest replay = RunRequest.builder(sync.build()).replay(source).build();
    Job replays = run -> run.records().replayed().forEach(letter -> sent.add(letter.content()));
    assertExit(runtime.execute(replay, replays), ExitCode.OK);

    assertThat(pruned()).isEmpty();

    assertExit(run(pipeline("notify"), 1, mails), ExitCode.OK);
    assertExit(runtime.execute(replay, replays), ExitCode.OK);
    assertThat(sent).containsExactly("mail", "x");
    fixture.setTime(LATER.plus(Duration.ofDays(31)));
    assertThat(store.maintenance().prune(MONTH).runs())
        .as("the ledger, now that it is done")
        .isEqualTo(3);
  }

  @Test
  void aRunStaysUntilItsEventsAreDelivered() {
    AtomicBoolean up = new AtomicBoolean();
    PipelineRuntime subscribed =
        runtime(store)
            .subscriber(
                new EventSubscriber() {
                  @Override
                  public String name() {
                    return "pager";
                  }

                  @Override
                  public void accept(RunEvent event) throws IOException {
                    if (!up.get()) {
                      throw new IOException("down");
                    }
                  }
                })
            .build();
    subscribed.recover();
    String id = id(run(pipeline("ping"), 1, NOTHING));

    assertThat(pruned()).isEmpty();
    up.set(true);
    subscribed.recover();
    assertThat(pruned()).containsExactly(id);
  }

  @Test
  void aBackfillStaysWholeWithItsApprovalWhileAnyOfItsOutputIsCurrent() {
    store.policies().apply("approvals: {second_person: false}", "a team of one");
    Definition.Builder daily =
        pipeline("orders")
            .output(latestOnly(ASSET).partitionKey("day"))
            .maxBackfillDaysWithoutApproval(1);
    String id =
        store
            .backfills()
            .open(BackfillRequest.builder(daily.build(), day(1).date(), day(3).date()).build())
            .id();
    Approval approval = runtime.approve(id, "history");
    Backfill done = runtime.backfill(id, writes("backfilled"));
    runtime.execute(another(daily, 1), writes("corrected"));
    runtime.execute(another(daily, 2), writes("corrected"));

    assertThat(pruned()).isEmpty();
    assertThat(store.backfills().find(id)).contains(done);
    assertThat(store.approvals().find(id)).contains(approval);

    fixture.setTime(NOON);
    runtime.execute(another(daily, 3), writes("corrected"));
    assertThat(pruned()).hasSize(3);
    assertThat(store.backfills().find(id)).isEmpty();
    assertThat(store.approvals().find(id)).isEmpty();
    assertThat(actions(id)).contains("backfill.opened", "approval.approved");
  }

  @Test
  void jobsAndOtherPrunesGoOnBesideIt() throws Exception {
    Definition.Builder daily = pipeline("orders").output(latestOnly(ASSET).partitionKey("day"));
    Definition.Builder reader =
        pipeline("reader").input(Input.of(ASSET)).output(latestOnly("report"));
    run(daily, 1, writes("first"));

    together(
        4,
        worker -> {
          for (int i = 1; i <= 8; i++) {
            if (worker < 2) {
              assertExit(
                  runtime.execute(another(worker == 0 ? daily : reader, 1), writes("x")),
                  ExitCode.OK);
            } else {
              fixture.setTime(NOON.plusSeconds(i));
              store.maintenance().prune(Duration.ZERO);
            }
          }
          return worker;
        });

    runtime.recover();
    pruned();
    String reported =
        store.assets().current("report").flatMap(Materialization::runId).orElseThrow();
    assertThat(store.assets().history(ASSET, 100))
        .extracting(version -> Optional.of(version.version()))
        .contains(
            store.runs().find(reported).orElseThrow().context().inputAssets().get(0).version())
        .hasSizeLessThan(3);
    assertThatThrownBy(() -> store.maintenance().prune(Duration.ofDays(-1)))
        .hasMessage("Cannot prune what is older than PT-24H: give a duration of zero or more.");
  }

  /** Prunes some months later, and returns the ids of the deleted runs. */
  private List<String> pruned() {
    fixture.setTime(LATER);
    List<String> ids = store.runs().list(100).stream().map(RunRecord::runId).toList();
    store.maintenance().prune(MONTH);
    return ids.stream().filter(id -> store.runs().find(id).isEmpty()).toList();
  }

  private static Output latestOnly(String asset) {
    return Output.of(asset).retain(1, Duration.ZERO);
  }

  private static String id(RunResult result) {
    return result.run().runId();
  }
}
