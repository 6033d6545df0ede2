package dev.penstock.server.internal.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.scheduling.DueRunDispatcher;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.server.ServedFixture;
import dev.penstock.testkit.fixture.PostgresFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.store.stream.ScriptedStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A served store with a client for each role, and pipelines whose parameter {@code amount} decides
 * how they end.
 */
final class ShopScenario implements AutoCloseable {
  private static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: sales
      version: 1.0.0
      status: active
      schema:
        - name: sales
          properties:
            - name: amount
              logicalType: integer
              required: true
              logicalTypeOptions: {minimum: 0}
      """;

  final ServedFixture served;
  final Set<String> succeeded = ConcurrentHashMap.newKeySet();
  final ValidatingApiClient reader;
  final ValidatingApiClient worker;
  final ValidatingApiClient approver;
  final ValidatingApiClient admin;
  private final Path folder;

  ShopScenario(Path folder) {
    this("SQLite", folder);
  }

  ShopScenario(String database, Path folder) {
    this.folder = folder;
    served =
        new ServedFixture(
            database.equals("SQLite") ? new SqliteFixture(folder) : new PostgresFixture(),
            folder,
            1_000_000);
    reader = as("dashboard", AccessToken.Role.READER);
    worker = as("night-shift", AccessToken.Role.WORKER);
    approver = as("data-steward", AccessToken.Role.APPROVER);
    admin = as("platform", AccessToken.Role.ADMIN);
  }

  ValidatingApiClient as(String name, AccessToken.Role role, String... pipelines) {
    return anonymous().with("Authorization", "Bearer " + served.token(name, role, pipelines));
  }

  ValidatingApiClient anonymous() {
    return new ValidatingApiClient(served.url(), Map.of(), succeeded);
  }

  /** It writes the asset NAME.sales, by day. */
  Definition define(String name, String moreKeys) throws IOException {
    Files.writeString(folder.resolve("sales.odcs.yaml"), CONTRACT);
    String yaml =
        """
        pipeline: %1$s
        owner: sales-team
        command: [sh, job.sh]
        runtime_config: {max_attempts: 1}
        outputs:
          - {asset: %1$s.sales, partition_key: date, contract: sales.odcs.yaml}
        """
            .formatted(name);
    return Definition.load(Files.writeString(folder.resolve(name + ".yaml"), yaml + moreKeys));
  }

  /** The stream {@code cases}, with two outputs. */
  Definition stream() throws IOException {
    String yaml =
        ScriptedStream.YAML.replace(
            "outputs: [", "outputs: [{asset: silver.notes, topic: notes, connection: main}, ");
    return Definition.load(
        Files.writeString(folder.resolve("cases.yaml"), "owner: case-team\n" + yaml));
  }

  void deploy(String name) throws IOException {
    deploy(name, "");
  }

  void deploy(String name, String moreKeys) throws IOException {
    assertThat(served.direct().deployments().deploy(List.of(define(name, moreKeys)))).hasSize(1);
  }

  /** Returns the id of a new run, which no worker has taken yet. */
  String request(String pipeline, String date, String amount) {
    return worker
        .post(
            "/pipelines/" + pipeline + "/runs",
            "{'date': '%s', 'parameters': {'amount': '%s'}}".formatted(date, amount))
        .is(201)
        .get("runId")
        .asText();
  }

  String run(String pipeline, String date, String amount) {
    String runId = request(pipeline, date, amount);
    work(pipeline);
    return runId;
  }

  JsonNode show(String runId) {
    return reader.get("/runs/" + runId).ok();
  }

  void work(String pipeline) {
    work(served.direct(), pipeline);
  }

  /** Takes from the queue of {@code pipeline worker}, until that is empty. */
  void work(RuntimeStore store, String pipeline) {
    DefaultPipelineRuntime engine = DefaultPipelineRuntime.forProcess(store, served.settings());
    new DueRunDispatcher(store, order -> LaunchReport.of(engine.execute(order, ShopScenario::job)))
        .work(Set.of(pipeline), 1, true);
  }

  /** A negative amount is blocked, and "fail" fails. */
  static void job(Run run) throws IOException {
    String amount = run.context().parameter("amount");
    if (amount.equals("fail")) {
      throw new IllegalStateException("The source is gone");
    }
    run.progress("rows", 1);
    RunOutput output = run.output(run.context().pipelineId() + ".sales");
    for (Partition partition : output.partitions()) {
      Files.writeString(
          output.directory(partition).resolve("sales.csv"), "amount\n" + amount + "\n");
    }
  }

  @Override
  public void close() {
    served.close();
  }
}
