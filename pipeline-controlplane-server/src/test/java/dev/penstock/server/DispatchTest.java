package dev.penstock.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.scheduling.DueRunDispatcher;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs that are asked for, and what a worker may be handed. */
class DispatchTest extends ServerTestBase {
  private static final Job FAILS =
      run -> {
        throw new JobFailure(FailureClass.BAD_DATA, "No.");
      };
  private static final Instant NOON = Instant.parse("2026-07-10T12:00:00Z");
  private static final DispatchStore.RunQueue WORK =
      new DispatchStore.RunQueue(Optional.empty(), Set.of(), true);

  private final Definition orders = pipeline("orders").build();
  private final Definition.Builder planted =
      pipeline("orders").afterPublish(List.of("touch", "planted"), true);
  private StoreCalls worker;

  @BeforeEach
  void deploy() {
    served.setTime(NOON);
    served.direct().deployments().deploy(List.of(orders));
    worker = client("fleet", AccessToken.Role.WORKER);
  }

  @Test
  void aRequestIsOneRunHoweverOftenItIsMadeAndHoweverManyWorkersLook() throws Exception {
    String id = UniqueIds.next();
    RunRecord asked = worker.runs().request("orders", id, ask(orders, DAY));
    assertThat(worker.runs().request("orders", id, ask(orders, DAY))).isEqualTo(asked);
    assertThat(worker.runs().request("orders", UniqueIds.next(), ask(orders, DAY)))
        .isEqualTo(asked);
    worker
        .backfills()
        .open(BackfillRequest.builder(orders, DAY.minusDays(6), DAY).parallelism(3).build());
    List<LocalDate> executed = new CopyOnWriteArrayList<>();
    Job job =
        run -> {
          executed.add(run.context().date());
          writes("x").run(run);
        };

    List<Thread> workers = Stream.generate(() -> new Thread(() -> work(job))).limit(4).toList();
    workers.forEach(Thread::start);
    for (Thread each : workers) {
      each.join();
    }

    assertThat(executed)
        .containsExactlyInAnyOrderElementsOf(DAY.minusDays(6).datesUntil(DAY.plusDays(1)).toList());
    assertThat(worker.runs().request("orders", UniqueIds.next(), ask(orders, DAY)).runId())
        .isEqualTo(id);
    assertThat(worker.backfills().list(1).get(0).status()).isEqualTo(Backfill.Status.COMPLETE);
    assertThat(worker.dispatch().offer(WORK, Set.of()).order()).isEmpty();
  }

  @Test
  void theRetryOfADeployedPipelinesRunGoesToAWorkerHoweverItBegan() {
    Job fails =
        run -> {
          throw new JobFailure(FailureClass.BAD_DATA, "No.");
        };
    String launched = run(worker, pipeline("orders"), fails).run().runId();
    String requested =
        worker.runs().request("orders", UniqueIds.next(), ask(orders, DAY.minusDays(1))).runId();
    work(fails);

    List<String> retries =
        Stream.of(launched, requested)
            .map(id -> worker.runs().retry(id, "mended").runId())
            .toList();
    work(writes("x"));

    assertThat(retries)
        .extracting(id -> worker.runs().find(id).orElseThrow().publication())
        .containsExactly(Publication.PUBLISHED, Publication.PUBLISHED);
  }

  @Test
  void aBackfillCountsTheRetryThatAWorkerRuns() {
    String id = worker.backfills().open(BackfillRequest.builder(orders, DAY, DAY).build()).id();
    work(
        run -> {
          throw new JobFailure(FailureClass.BAD_DATA, "No.");
        });
    assertThat(worker.backfills().find(id).orElseThrow().count(Backfill.Standing.FAILED)).isOne();

    worker.runs().retry(worker.runs().list(1).get(0).runId(), "mended");
    work(writes("x"));

    assertThat(worker.backfills().find(id).orElseThrow().count(Backfill.Standing.PUBLISHED))
        .isOne();
  }

  @Test
  void noWorkerIsOfferedARetryThatWouldWriteOtherOutputsOrResolveAnotherMachinesVariable() {
    Job fails =
        run -> {
          throw new JobFailure(FailureClass.BAD_DATA, "No.");
        };
    Definition.Builder trial =
        Definition.builder("orders", "data-team").output(Output.of("trial.orders"));
    RunRequest withVariable =
        RunRequest.builder(orders).date(DAY).parameter("url", "${env:URL}").build();
    PipelineRuntime laptop =
        PipelineRuntime.builder(worker)
            .home(served.settings().home())
            .variables(Map.of("URL", "elsewhere"))
            .build();

    worker.runs().retry(run(worker, trial, fails).run().runId(), "mended");
    worker.runs().retry(laptop.execute(withVariable, fails).run().runId(), "mended");

    assertThat(worker.dispatch().offer(WORK, Set.of()).order()).isEmpty();
    assertThat(worker.runs().list(9)).filteredOn(run -> run.status() == RunStatus.READY).hasSize(2);
  }

  @Test
  void theRetryOfATrialInAnotherPlaceDoesNotPublishTheRealOutput() {
    Definition.Builder trial =
        Definition.builder("orders", "data-team")
            .output(
                Output.of("gold.orders")
                    .partitionKey("day")
                    .location(served.settings().home().resolve("scratch")));

    worker.runs().retry(run(worker, trial, FAILS).run().runId(), "mended");

    assertThat(worker.dispatch().offer(WORK, Set.of()).order()).isEmpty();
  }

  @Test
  void theRetryOfABackfillsRunTriggersNothingAndIsCancelledWithIt() {
    served
        .direct()
        .deployments()
        .deploy(
            List.of(
                Definition.builder("report", "data-team")
                    .input(Input.of("gold.orders"))
                    .triggeredByInputs()
                    .build()));
    String id =
        worker
            .backfills()
            .open(BackfillRequest.builder(orders, DAY.minusDays(1), DAY).build())
            .id();
    work(FAILS);
    List<RunRecord> failed = worker.runs().list("orders", 2);

    worker.runs().retry(failed.get(0).runId(), "mended");
    work(writes("x"));
    String second = worker.runs().retry(failed.get(1).runId(), "mended").runId();
    worker.backfills().cancel(id, "not needed");

    assertThat(worker.dispatch().openDue()).isZero();
    assertThat(worker.runs().find(second).orElseThrow().status()).isEqualTo(RunStatus.CANCELLED);
  }

  @Test
  void aRequestThatCannotBeMetOpensNothing() {
    String id = worker.runs().request("orders", UniqueIds.next(), ask(orders, DAY)).runId();
    RunOptions noInterval =
        ((DefaultRunRequest) RunRequest.builder(Definition.builder("orders", "x").build()).build())
            .ask();

    assertThatThrownBy(() -> worker.runs().request("stock", UniqueIds.next(), ask(orders, DAY)))
        .hasMessageContaining("it is not deployed");
    assertThatThrownBy(() -> worker.runs().request("orders", UniqueIds.next(), noInterval))
        .hasMessageContaining("no interval was given");
    assertThatThrownBy(() -> worker.runs().request("orders", id, ask(orders, DAY.minusDays(1))))
        .hasMessageContaining("Choose a new key");
    assertThat(worker.runs().list(9)).hasSize(1);
  }

  @Test
  void whoeverMayNotDeployCannotPutAProgramIntoWhatIsDue() {
    worker.runs().request("orders", UniqueIds.next(), ask(orders, DAY));
    worker
        .backfills()
        .open(BackfillRequest.builder(orders, DAY.minusDays(1), DAY.minusDays(1)).build());

    assertThatThrownBy(() -> run(worker, planted, writes("x")))
        .hasMessageContaining("is due under its deployed definition");
    assertThatThrownBy(
            () ->
                worker
                    .backfills()
                    .open(
                        BackfillRequest.builder(planted.build(), DAY.minusDays(1), DAY.minusDays(1))
                            .build()))
        .hasMessageContaining("it has a deployed definition, and this is another");
  }

  @Test
  void aRunOrABackfillWithAProgramOfItsOwnIsOfferedToNoWorker() {
    RunResult ready =
        run(
            worker,
            planted,
            run -> {
              throw new JobFailure(FailureClass.TRANSIENT, "Later.");
            });
    assertThat(worker.runs().request("orders", UniqueIds.next(), ask(orders, DAY)).runId())
        .isEqualTo(ready.run().runId());
    worker.backfills().open(BackfillRequest.builder(orders, DAY, DAY).build());
    worker
        .backfills()
        .open(BackfillRequest.builder(planted.build(), DAY.minusDays(1), DAY.minusDays(1)).build());

    for (int hours = 1; hours <= 3; hours++) {
      served.setTime(NOON.plus(Duration.ofHours(hours)));
      DispatchStore.RunQueue queue =
          new DispatchStore.RunQueue(Optional.empty(), Set.of(), hours != 2);
      assertThat(worker.dispatch().offer(queue, Set.of()).order()).isEmpty();
    }
  }

  @Test
  void aNameThatWouldLeaveItsFolderIsRefusedFromTheWire() {
    RunResult result =
        run(
            worker,
            pipeline("orders"),
            run -> {
              GateSubmission.SubmittedVersion version =
                  new GateSubmission.SubmittedVersion(
                      AssetSlot.of("gold.orders", PARTITION),
                      "../../elsewhere",
                      true,
                      "/",
                      FileTotals.NONE,
                      Optional.empty(),
                      "",
                      Optional.empty());
              GateSubmission submission =
                  new GateSubmission(List.of(version), List.of(), Map.of(), AttemptProgress.NONE);
              assertThatThrownBy(
                      () ->
                          worker
                              .workers()
                              .decide(
                                  new AttemptStore.AttemptLease(run.context().runId(), 1),
                                  submission))
                  .hasMessageContaining("Cannot use the version name");
              writes("x").run(run);
            });
    assertThat(result.cause()).isEmpty();
  }

  private void work(Job job) {
    DefaultPipelineRuntime engine = (DefaultPipelineRuntime) runtime(worker);
    new DueRunDispatcher(worker, order -> LaunchReport.of(engine.execute(order, job)))
        .work(Set.of(), 2, true);
  }
}
