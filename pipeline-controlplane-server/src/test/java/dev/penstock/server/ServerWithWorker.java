package dev.penstock.server;

import dev.penstock.controlplane.internal.calls.CallRelay;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.OutputAsset;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.testkit.StoreFixture;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import java.util.stream.Stream;

/** A served store with a worker beside it, for tests of what the server makes of real runs. */
public final class ServerWithWorker implements AutoCloseable {
  /** A repeated id blocks. */
  public static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: orders
      version: 1.0.0
      status: active
      schema: [{name: orders, properties: [{name: id, primaryKey: true}]}]
      """;

  private static final HttpClient HTTP = HttpClient.newHttpClient();

  public final ServedFixture served;
  public final ControlPlane store;
  public final PipelineRuntime runtime;
  public final Path home;

  public ServerWithWorker(StoreFixture behind, Path folder) {
    served = new ServedFixture(behind, folder, 1_000_000);
    store = served.direct();
    home = folder.resolve("home");
    runtime = PipelineRuntime.builder(store).home(home).variables(Map.of()).build();
  }

  public static Definition.Builder pipeline(String name, String output, Input... inputs) {
    Definition.Builder definition =
        Definition.builder(name, "data-team").output(Output.of(output).partitionKey("day"));
    Stream.of(inputs).forEach(definition::input);
    return definition;
  }

  public static Job writes(String text) {
    return run -> {
      for (OutputAsset slot : run.context().outputAssets()) {
        Files.writeString(run.output(slot.asset()).directory().resolve("data.csv"), text);
      }
    };
  }

  public RunResult run(Definition.Builder definition, int day, Job job) {
    return runtime.execute(
        RunRequest.builder(definition.build()).date(LocalDate.of(2026, 7, day)).build(), job);
  }

  public PipelineRuntime through(CallRelay relay, Map<String, String> variables) {
    return PipelineRuntime.builder(relay.asStore(() -> {})).home(home).variables(variables).build();
  }

  public void deploy(Definition.Builder... definitions) {
    store.deployments().deploy(Stream.of(definitions).map(Definition.Builder::build).toList());
  }

  public HttpRequest.Builder request(String path, String token) {
    return HttpRequest.newBuilder(served.url().resolve(path))
        .header("Authorization", "Bearer " + token);
  }

  public static HttpResponse<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  @Override
  public void close() {
    served.close();
  }
}
