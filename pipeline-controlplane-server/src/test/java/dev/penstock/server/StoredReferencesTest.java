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
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A worker resolves a reference only if it was deployed, or given on the worker's own machine. */
class StoredReferencesTest extends ServerTestBase {
  private static final String REFERENCE = "${env:WORKER_SECRET}";
  private static final String SECRET = "the-workers-own";
  private static final String UNTRUSTED =
      "come neither from a deployed definition nor from a launch on this machine";
  private static final DispatchStore.RunQueue WORK =
      new DispatchStore.RunQueue(Optional.empty(), Set.of(), true);
  private static final Job FAILS =
      run -> {
        throw new JobFailure(FailureClass.BAD_DATA, "No.");
      };

  private final List<String> handed = new CopyOnWriteArrayList<>();
  private final Job records =
      run -> {
        handed.addAll(run.context().parameters().values());
        run.context().inputAssets().forEach(input -> handed.add(input.storageRef()));
        writes("x").run(run);
      };
  private Definition orders;
  private StoreCalls fleet;
  private DefaultPipelineRuntime worker;
  private DefaultPipelineRuntime laptop;

  @BeforeEach
  void setUp() throws IOException {
    orders = deploy("region: apac");
    fleet = client("fleet", AccessToken.Role.WORKER);
    worker = machine("worker", SECRET);
    laptop = machine("laptop", "the-laptops-own");
  }

  @Test
  void aRequestForARunOrABackfillIsRefusedAtOnce() {
    String approver = served.token("steward", AccessToken.Role.APPROVER);
    String parameters = "\"parameters\": {\"p\": \"a" + REFERENCE + "\"}}";
    String run = "{\"date\": \"2026-07-03\", ";
    String backfill =
        "{\"pipeline\": \"orders\", \"from\": \"2026-07-03\", \"to\": \"2026-07-03\", ";
    String cause = "the parameter 'p' refers to a variable";

    assertThat(post("/api/v1/pipelines/orders/runs", approver, run + parameters).body())
        .contains(cause, "Put it under schedule.parameters");
    assertThat(problem(post("/api/v1/backfills", approver, backfill + parameters), 400))
        .contains(cause);
    assertThatThrownBy(
            () ->
                fleet
                    .runs()
                    .request(
                        "orders", UniqueIds.next(), ((DefaultRunRequest) request().build()).ask()))
        .hasMessageContaining(cause);
    assertThat(fleet.runs().list(1)).isEmpty();
    assertThat(fleet.backfills().list(1)).isEmpty();
  }

  @Test
  void aDeployedReferenceIsResolvedEvenAfterTheNextDeployment() throws IOException {
    deploy("p: '" + REFERENCE + "'");
    fleet.runs().request("orders", UniqueIds.next(), ((DefaultRunRequest) request().build()).ask());
    deploy("region: emea");

    worker.execute(fleet.dispatch().offer(WORK, Set.of()).order().orElseThrow(), records);

    assertThat(handed).containsExactly(SECRET);
  }

  @Test
  void aRetryIsResolvedOnlyOnTheMachineThatGaveTheReference() {
    String failed = laptop.execute(request().build(), FAILS).run().runId();
    LaunchableRun retry = fleet.dispatch().order(fleet.runs().retry(failed, "mended").runId());

    assertThatThrownBy(() -> worker.execute(retry, records)).hasMessageContaining(UNTRUSTED);
    assertThat(fleet.dispatch().order(retry.run().runId()).run()).isEqualTo(retry.run());

    laptop.execute(retry, records);
    assertThat(handed).containsExactly("the-laptops-own");
  }

  @Test
  void aRefreshIsResolvedOnlyOnTheMachineThatGaveTheReference() {
    String done = laptop.execute(request().build(), writes("x")).run().runId();

    assertThatThrownBy(() -> worker.refresh(done, "late", records)).hasMessageContaining(UNTRUSTED);

    laptop.refresh(done, "late", records);
    assertThat(handed).containsExactly("the-laptops-own");
  }

  @Test
  void aReferenceThatWasGivenHereIsNotResolvedBesideOtherParameters() {
    worker.execute(request().build(), FAILS);
    RunRequest diverted = request().parameter("url", "elsewhere").build();
    String failed = laptop.execute(diverted, FAILS).run().runId();
    LaunchableRun retry = fleet.dispatch().order(fleet.runs().retry(failed, "mended").runId());

    assertThatThrownBy(() -> worker.execute(retry, records)).hasMessageContaining(UNTRUSTED);
  }

  @Test
  void aBackfillIsLeftToTheMachineThatAskedForIt() {
    BackfillRequest request =
        BackfillRequest.builder(orders, DAY, DAY).parameter("p", REFERENCE).build();
    String id = fleet.backfills().open(request).id();

    assertThat(fleet.dispatch().offer(WORK, Set.of()).order()).isEmpty();
    assertThatThrownBy(() -> worker.backfill(id, records)).hasMessageContaining(UNTRUSTED);

    assertThat(laptop.backfill(request, records).status()).isEqualTo(Backfill.Status.COMPLETE);
    assertThat(handed).containsExactly("the-laptops-own", "apac");
  }

  @ParameterizedTest
  @ValueSource(strings = {REFERENCE, "s3a://lake/${env.WORKER_SECRET}"})
  void aLocationWithAReferenceIsNeitherRecordedNorReportedNorRead(String location)
      throws SQLException {
    String cause = "its location holds '${'";
    assertThatThrownBy(() -> Arrival.of("raw", location)).hasMessageContaining(cause);
    Job reports = run -> run.output("gold.orders").report(location, 1);
    assertThat(laptop.execute(request().build(), reports).summary()).contains(cause);

    // An earlier release recorded such a location.
    fleet.assets().record(Arrival.of("raw", "/lake/raw"));
    try (Connection store =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("store.db"));
        PreparedStatement plant =
            store.prepareStatement("UPDATE pipeline_version SET storage_ref = ?")) {
      plant.setString(1, location);
      plant.execute();
    }
    Definition reader = pipeline("reader").input(Input.of("raw")).build();
    RunResult result = worker.execute(RunRequest.builder(reader).date(DAY).build(), records);

    assertThat(result.run().status()).isEqualTo(RunStatus.FAILED);
    assertThat(result.summary()).contains("Cannot read raw", cause);
    assertThat(handed).isEmpty();
  }

  private RunRequest.Builder request() {
    return RunRequest.builder(orders).date(DAY).parameter("p", REFERENCE);
  }

  private DefaultPipelineRuntime machine(String name, String secret) {
    return (DefaultPipelineRuntime)
        PipelineRuntime.builder(fleet)
            .home(folder.resolve(name))
            .variables(Map.of("WORKER_SECRET", secret))
            .build();
  }

  private Definition deploy(String parameters) throws IOException {
    String yaml =
        """
        pipeline: orders
        owner: data-team
        outputs: [{asset: gold.orders, partition_key: day, location: lake}]
        schedule: {expression: "0 2 * * *", parameters: {%s}}
        """
            .formatted(parameters);
    Definition definition = Definition.load(Files.writeString(folder.resolve("orders.yaml"), yaml));
    served.direct().deployments().deploy(List.of(definition));
    return definition;
  }
}
