package dev.penstock.testkit.store.run;

import static dev.penstock.testkit.internal.harness.TestThreads.await;
import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.quality.CsvLayout;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cases for which input versions a run reads, and what it does when some are missing. */
public abstract class InputCases extends StoreTestBase {
  @Test
  void aRunPinsAtItsClaimAndKeepsItsPinsWhateverIsPublishedLater() throws IOException {
    Definition.Builder brief = pipeline("orders").output(daily(ASSET).retain(1, Duration.ZERO));
    Definition.Builder report = reads(Input.of(ASSET).lastPartitions(2));
    run(brief, 2, writes("2 old"));
    RunResult waiting = run(report, 3, run -> {});
    assertExit(waiting, ExitCode.WAITING);
    assertThat(waiting.run().waitingFor()).containsExactly("gold.orders day=2026-07-03");

    runtime.execute(another(brief, 2), writes("2 pinned"));
    run(brief, 3, writes("3 pinned"));
    PausedLaunch running = pause(request(report, 3).build(), run -> {});
    assertThat(running.runId()).isEqualTo(waiting.run().runId());
    runtime.execute(another(brief, 2), writes("2 newest"));
    assertThat(texts(running.run())).containsExactly("2 pinned", "3 pinned");

    running.finishWith(fails(FailureClass.TRANSIENT));
    runtime.recover();
    assertThat(seenBy(report, 3)).containsExactly("2 pinned", "3 pinned");
    runtime.recover();
    assertThat(onDisk(ASSET)).containsExactlyInAnyOrder("2 newest", "3 pinned");
  }

  @Test
  void aReaderIsToldHowTheGateReadEachVersionAndWhatGivesTheColumns() {
    Definition.Builder writer =
        pipeline("orders").output(daily(ASSET).contract(contract()).nullValues("NA"));
    run(orders(), 2, writes(GOOD));
    run(writer, 3, writes("Orders\n\nID;note\n1;a\n"));

    RunResult result =
        run(
            reads(Input.of(ASSET).lastPartitions(2)),
            3,
            run -> {
              RunServices services = RunServices.of(run);
              List<PinnedInput> pins = ((DefaultRunContext) run.context()).pins();
              CsvLayout.CsvColumn id =
                  new CsvLayout.CsvColumn(0, "id", CsvLayout.CsvNotation.PLAIN);
              assertThat(services.readings(pins))
                  .hasSize(2)
                  .containsEntry(day(2).toString(), TextFileFormat.NONE)
                  .containsEntry(
                      day(3).toString(),
                      new TextFileFormat(
                          Optional.empty(),
                          Optional.empty(),
                          List.of("NA"),
                          Optional.of(new CsvLayout(";", 3, false, List.of(id))),
                          Map.of()));
              assertThat(services.columnSources(ASSET).newest()).contains(pins.get(1));
              assertThat(services.columnSources(ASSET).contract()).isPresent();
              assertThat(services.columnSources("no.such").newest()).isEmpty();
            });
    assertExit(result, ExitCode.OK);
  }

  @Test
  void missingPartitionsAreSkippedOrFailTheRunAsTheInputSays() {
    Stream.of(1, 3, 5, 6).forEach(day -> run(orders(), day, writes("day " + day)));
    Input window = Input.of(ASSET).lastPartitions(4);

    RunResult failed = run(reads(window.onMissing(OnMissing.FAIL)), 5, run -> {});
    assertExit(failed, ExitCode.FAILED);
    assertThat(failed.wasExecuted()).isFalse();
    assertThat(failed.summary()).contains("day=2026-07-02", "day=2026-07-04");

    assertThat(seenBy(reads(window.onMissing(OnMissing.SKIP)), 5))
        .containsExactly("day 3", "day 5");
    assertThat(seenBy(reads(Input.of(ASSET)), 6)).containsExactly("day 6");
    assertThat(seenBy(reads(Input.of(ASSET).snapshot()), 1)).hasSize(4);
  }

  @Test
  void aLaunchCanWaitForItsInputs() {
    RunRequest patient = request(reads(Input.of(ASSET)), 3).waitUntilReady(true).build();
    CompletableFuture<RunResult> result =
        CompletableFuture.supplyAsync(
            () -> runtime.execute(patient, run -> {}), work -> new Thread(work).start());
    await("the run is waiting", () -> !store.runs().list(1).isEmpty());

    run(orders(), 3, writes("arrived"));

    assertThat(actions(result.join().run().runId()))
        .containsExactly("run.opened", "run.waiting", "run.started", "run.succeeded");
  }

  @Test
  void inputsPublishedTogetherArePinnedTogether() throws Exception {
    Definition.Builder both = pipeline("both").output(daily("x")).output(daily("y"));
    runtime.execute(another(both, 3), writes("first"));

    List<RunResult> results =
        together(
            24,
            i ->
                i % 2 == 0
                    ? runtime.execute(another(both, 3), writes("run " + i))
                    : runtime.execute(
                        another(reads(Input.of("x")).input(Input.of("y")), 3), run -> {}));

    assertThat(results)
        .map(result -> result.run().context().inputAssets())
        .filteredOn(pins -> !pins.isEmpty())
        .hasSize(12)
        .allSatisfy(pins -> assertThat(pins.get(0).version()).isEqualTo(pins.get(1).version()));
  }

  @Test
  void anExternalInputIsRecordedAsUnpinned() {
    RunResult result = run(reads(Input.of("crm").externalTable("crm.accounts")), 3, run -> {});

    assertThat(result.run().context().inputAssets())
        .extracting(InputAsset::storageRef, InputAsset::version)
        .containsExactly(tuple("crm.accounts", Optional.empty()));
  }

  @Test
  void recordedDataReleasesAWaitingRunAndFailsOneThatItIsRewrittenUnder() {
    Definition.Builder report = reads(Input.of("vendor")).output(daily("report"));
    assertExit(run(report, 3, writes("none")), ExitCode.WAITING);
    Arrival arrival = Arrival.of("vendor", "/drop/vendor").partition(day(3));
    assertThat(store.assets().record(arrival)).isEqualTo(store.assets().record(arrival));

    PausedLaunch reading = pause(request(report, 3).build(), writes("torn"));
    assertThat(reading.run().input("vendor").get(0).storageRef()).isEqualTo("/drop/vendor");
    store.assets().record(arrival.version("second delivery"));

    RunResult torn = reading.finish();
    assertExit(torn, ExitCode.RETRYABLE);
    assertThat(torn.run().status()).isEqualTo(RunStatus.FAILED);
    assertThat(torn.run().failure().orElseThrow().failureClass()).isEqualTo(FailureClass.CONFLICT);
    assertExit(run(report, 3, writes("whole")), ExitCode.OK);
    assertThat(visible("report", 3)).contains("whole");
  }

  @Test
  void recordingAnInvalidDeliveryAgainMakesANewOne() {
    Arrival arrival = Arrival.of("vendor", "/drop/vendor").partition(day(3));
    Materialization first = store.assets().record(arrival);
    store.assets().invalidateAll("vendor", "truncated");

    assertThat(store.assets().record(arrival).supersedes()).contains(first.version());
  }

  @Test
  void aRefreshLeavesLateDataAlone() {
    Definition.Builder late =
        pipeline("late").input(Input.of(ASSET)).output(daily("late").lastPartitions(2));
    Stream.of(2, 3).forEach(day -> run(orders(), day, writes("first")));
    String stale = run(late, 2, writes("as of 2")).run().runId();
    run(late, 3, writes("as of 3"));
    runtime.execute(another(orders(), 2), writes("corrected"));

    assertExit(runtime.refresh(stale, "corrected", writes("refreshed")).orElseThrow(), ExitCode.OK);

    assertThat(Stream.of(1, 2).map(day -> visible("late", day).orElseThrow()))
        .containsExactly("refreshed", "as of 3");
    assertThat(runtime.refresh(stale, "again", writes("twice"))).isEmpty();
  }

  @Test
  void dataCannotBeRecordedOverAPipelinesAssetOrInAnotherShape() {
    run(orders(), 3, writes("gated"));
    store
        .assets()
        .record(Arrival.of("vendor", "/drop").partition(day(6)).grain(Grain.WEEK, ZoneOffset.UTC));

    assertThatThrownBy(() -> store.assets().record(Arrival.of(ASSET, "/x").partition(day(3))))
        .hasMessageContaining("it is produced by orders");
    assertThatThrownBy(() -> store.assets().record(Arrival.of("vendor", "/x")))
        .hasMessageContaining("it is partitioned by day into weeks in UTC");
    assertThatThrownBy(() -> store.assets().record(Arrival.of("vendor", "/x").partition(day(7))))
        .hasMessageContaining("not the start of one of its weeks");
  }

  @Test
  void theAnswerToALaunchIsWhatTheStoreThenHolds() {
    List<Object> answers = new ArrayList<>();
    FaultyNetwork.CommandFate twice =
        (command, arguments, send) -> {
          Object reply = send.send();
          if (command.equals("launch")) {
            answers.add(requireNonNull(reply));
            assertThat(send.send()).isEqualTo(reply);
          }
          return reply;
        };
    PipelineRuntime repeating = runtime(FaultyNetwork.to(store, twice)).build();
    Definition.Builder report =
        reads(Input.of(ASSET).lastPartitions(3).onMissing(OnMissing.SKIP))
            .input(Input.of("feed").externalTable("crm.feed"))
            .output(daily("gold.report"));
    RunRequest.Builder request =
        request(report, 3)
            .parameter("z", "1")
            .parameter("a", "2")
            .launcher("airflow", "daily", "r1", 2);
    run(orders(), 3, writes("3"));
    run(orders(), 2, writes("2"));

    assertExit(repeating.execute(request.build(), fails(FailureClass.BAD_DATA)), ExitCode.FAILED);
    assertExit(repeating.execute(request.build(), writes("x")), ExitCode.OK);
    assertThat(answers).hasSize(2);
  }

  private static Definition.Builder reads(Input input) {
    return pipeline("report").input(input);
  }

  private List<String> seenBy(Definition.Builder definition, int day) {
    List<String> seen = new ArrayList<>();
    assertExit(run(definition, day, run -> seen.addAll(texts(run))), ExitCode.OK);
    return seen;
  }

  private static List<String> texts(Run run) {
    return run.input(ASSET).stream().map(pin -> read(pin.path()).orElse("gone")).toList();
  }

  @Test
  void aDeliverysLabelCannotBeUsedTwiceHoweverLongItIs() {
    String label = "v".repeat(250);
    store.assets().record(Arrival.of("vendor", "/drop/a").version(label));

    assertThatThrownBy(() -> store.assets().record(Arrival.of("vendor", "/drop/b").version(label)))
        .hasMessageEndingWith("is taken. Give this delivery another.");
  }
}
