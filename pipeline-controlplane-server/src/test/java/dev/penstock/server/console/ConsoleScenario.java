package dev.penstock.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.OutputAsset;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.logs.AttemptLog;
import dev.penstock.runtime.internal.logs.LogLocations;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.ServedFixture;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A served store with a stopped clock, and ways to make what the console shows. */
final class ConsoleScenario implements AutoCloseable {
  static final LocalDate DAY = LocalDate.of(2026, 7, 3);

  /** Whoever asks for the runs. */
  static final String ASKER = "night-shift";

  final ServedFixture served;
  final StoreFixture behind;
  final ControlPlane store;
  final PipelineRuntime runtime;
  private final Path folder;
  private volatile Instant now = Instant.parse("2026-08-01T12:00:00Z");

  ConsoleScenario(Path folder) {
    this(new SqliteFixture(folder), folder);
  }

  ConsoleScenario(StoreFixture behind, Path folder) {
    this.behind = behind;
    this.folder = folder;
    behind.setTime(now);
    served = new ServedFixture(behind, folder, 1_000_000);
    store = behind.connect(ASKER);
    runtime =
        PipelineRuntime.builder(store).home(folder.resolve("home")).variables(Map.of()).build();
  }

  /** Publishes the asset gold.NAME by the day. */
  static Definition.Builder pipeline(String name) {
    return Definition.builder(name, "data-team")
        .output(Output.of("gold." + name).partitionKey("day"));
  }

  /** Loads a definition that names a program, given its YAML after the name and the owner. */
  Definition define(String name, String owner, String yaml) throws IOException {
    String head = "pipeline: %s\nowner: %s\ncommand: [./%s.sh]\n".formatted(name, owner, name);
    return Definition.load(writeJobFile(name + ".yaml", head + yaml));
  }

  Path writeJobFile(String name, String text) throws IOException {
    return Files.writeString(Files.createDirectories(folder.resolve("jobs")).resolve(name), text);
  }

  /** As {@link #pipeline}, with a program for the command to launch. */
  Definition script(String name) throws IOException {
    return define(
        name, "data-team", "outputs: [{asset: gold.%s, partition_key: day}]".formatted(name));
  }

  /** Adds to the log of a run's first attempt, as its worker would. */
  void print(String runId, String text) throws IOException {
    AttemptLog log =
        LogLocations.of(served.settings().home(), served.settings().environment()).inMain(runId, 1);
    log.append(log.end(), text.getBytes(StandardCharsets.UTF_8), LogSpec.DEFAULT);
  }

  void deploy(Definition... definitions) {
    store.deployments().deploy(List.of(definitions));
  }

  /** Does what a worker of those pipelines would, until nothing more is due. */
  void work(Job job, String... pipelines) {
    DispatchStore dispatch = RuntimeStore.of(store).dispatch();
    DispatchStore.RunQueue queue =
        new DispatchStore.RunQueue(Optional.empty(), Set.of(pipelines), true);
    while (true) {
      dispatch.wake(queue);
      Optional<LaunchableRun> order = dispatch.offer(queue, Set.of()).order();
      if (order.isEmpty()) {
        return;
      }
      dispatch.settle(((DefaultPipelineRuntime) runtime).execute(order.get(), job).run().runId());
    }
  }

  /** Writes each partition by itself, and reports that many rows. */
  static Job reports(long rows) {
    return run -> {
      for (OutputAsset each : run.context().outputAssets()) {
        RunOutput output = run.output(each.asset());
        each.partition()
            .ifPresentOrElse(
                partition -> output.report(partition, "s3://lake/data", rows),
                () -> output.report("s3://lake/data", rows));
      }
    };
  }

  static Job failsCheck(String id, String message) {
    return run -> {
      RunOutput output = run.output(run.context().outputAssets().get(0).asset());
      Files.writeString(output.directory().resolve("data.csv"), "id\n1\n1\n");
      output.emit(CheckResult.of(id, CheckOutcome.FAILED, Severity.ERROR, null, message));
    };
  }

  static Job fails(String message) {
    return run -> {
      throw new JobFailure(FailureClass.BAD_DATA, message);
    };
  }

  RunRecord run(Definition.Builder definition, LocalDate day, Job job) {
    return run(RunRequest.builder(definition.build()).date(day), job);
  }

  RunRecord run(RunRequest.Builder request, Job job) {
    return runtime.execute(request.build(), job).run();
  }

  RunRecord blocked(String pipeline, LocalDate day) {
    return run(pipeline(pipeline), day, failsCheck("id_unique", "One id repeats."));
  }

  /** Claims a run as a worker that is never heard of again. */
  AttemptStore.AttemptLease claim(String pipeline, String worker) {
    LoadedDefinition definition =
        (LoadedDefinition) Definition.builder(pipeline, "data-team").build();
    String runId = UniqueIds.next();
    RuntimeStore.of(store)
        .workers()
        .launch(
            new LaunchCommand(
                runId,
                UniqueIds.next(),
                definition.spec(),
                "/jobs",
                ((DefaultRunRequest) RunRequest.builder(definition).date(DAY).build()).ask(),
                List.of(),
                new WorkerIdentity(
                    worker, Optional.empty(), Optional.empty(), Optional.empty(), "default"),
                LaunchOrigin.NONE));
    return new AttemptStore.AttemptLease(runId, 1);
  }

  /** One of more days than policy lets through. */
  Backfill longBackfill(String pipeline) {
    return store
        .backfills()
        .open(BackfillRequest.builder(pipeline(pipeline).build(), DAY.minusDays(39), DAY).build());
  }

  /** As another producer's job, which makes a dataset of that name from an asset. */
  void reportReader(String asset, String job, String dataset)
      throws IOException, InterruptedException {
    String event =
        JsonCodec.write(
            Map.of(
                "eventTime", now.toString(),
                "producer", "https://example.com/producer",
                "schemaURL", "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/JobEvent",
                "job", Map.of("namespace", "dbt", "name", job),
                "inputs", List.of(Map.of("namespace", "penstock", "name", asset)),
                "outputs", List.of(Map.of("namespace", "db", "name", dataset))));
    HttpResponse<String> reply =
        ConsoleVisitor.HTTP.send(
            HttpRequest.newBuilder(served.url().resolve("/api/v1/lineage"))
                .header("Authorization", "Bearer " + served.token("dbt", AccessToken.Role.WORKER))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(event))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as("%s", reply.body()).isLessThan(300);
  }

  Instant now() {
    return now;
  }

  void pass(Duration time) {
    now = now.plus(time);
    behind.setTime(now);
  }

  ConsoleVisitor stranger() {
    return new ConsoleVisitor(served.url());
  }

  ConsoleVisitor signedIn(String name, AccessToken.Role role, String... pipelines) {
    ConsoleVisitor visitor = stranger();
    assertThat(visitor.signIn("/sign-in", served.token(name, role, pipelines)).status())
        .isEqualTo(303);
    return visitor;
  }

  RunRecord reread(RunRecord run) {
    return store.runs().find(run.runId()).orElseThrow();
  }

  AuditEntry latest(String action) {
    return store.audit().action(action).list(1).get(0);
  }

  @Override
  public void close() {
    store.close();
    served.close();
  }
}
