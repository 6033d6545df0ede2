package dev.penstock.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.calls.HttpProblem;
import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.ControlPlane;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a served store, small pipelines, and plain requests. */
@Timeout(180)
abstract class ServerTestBase {
  static final LocalDate DAY = LocalDate.of(2026, 7, 3);
  static final Partition PARTITION = new Partition("day", DAY.toString());

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
  Path folder;
  ServedFixture served;

  @BeforeEach
  void open(@TempDir Path temporary) {
    folder = temporary;
    served = closing(serve());
  }

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable open : toClose) {
      open.close();
    }
  }

  ServedFixture serve() {
    return new ServedFixture(folder);
  }

  <T extends AutoCloseable> T closing(T resource) {
    toClose.push(resource);
    return resource;
  }

  StoreCalls client(String name, AccessToken.Role role, String... pipelines) {
    return (StoreCalls) served.with(served.token(name, role, pipelines));
  }

  PipelineRuntime runtime(ControlPlane store) {
    return PipelineRuntime.builder(store).home(folder.resolve("home")).variables(Map.of()).build();
  }

  /** Publishes the asset gold.NAME by the day. */
  static Definition.Builder pipeline(String name) {
    return Definition.builder(name, "data-team")
        .output(Output.of("gold." + name).partitionKey("day"));
  }

  /** As {@link #pipeline}, with a contract that blocks a repeated id. */
  Definition.Builder checked(String name) throws IOException {
    Path contract =
        Files.writeString(
            folder.resolve("ids.odcs.yaml"),
            """
            apiVersion: v3.1.0
            kind: DataContract
            id: ids
            version: 1.0.0
            status: active
            schema: [{name: ids, properties: [{name: id, primaryKey: true}]}]
            """);
    return Definition.builder(name, "data-team")
        .output(Output.of("gold." + name).partitionKey("day").contract(contract));
  }

  static Job writes(String text) {
    return run -> {
      String asset = run.context().outputAssets().get(0).asset();
      Files.writeString(run.output(asset).directory().resolve("data.csv"), text);
    };
  }

  RunResult run(ControlPlane store, Definition.Builder definition, Job job) {
    return runtime(store).execute(RunRequest.builder(definition.build()).date(DAY).build(), job);
  }

  static RunOptions ask(Definition definition, LocalDate day) {
    return ((DefaultRunRequest) RunRequest.builder(definition).date(day).build()).ask();
  }

  HttpRequest.Builder request(String path, String secret) {
    HttpRequest.Builder request = HttpRequest.newBuilder(served.url().resolve(path));
    return secret.isEmpty() ? request : request.header("Authorization", "Bearer " + secret);
  }

  HttpResponse<String> post(String path, String secret, String body) {
    return send(request(path, secret).POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  static HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Asserts that it is problem+json of that status, and returns its detail. */
  static String problem(HttpResponse<String> reply, int status) {
    assertThat(reply.statusCode()).as("%s", reply.body()).isEqualTo(status);
    assertThat(reply.headers().firstValue("Content-Type").orElseThrow())
        .startsWith(HttpProblem.MEDIA_TYPE);
    HttpProblem problem = JsonCodec.read(reply.body(), HttpProblem.class);
    assertThat(problem.status()).isEqualTo(status);
    return problem.detail();
  }

  List<AuditEntry> audited(String action) {
    return served.direct().audit().action(action).list(10_000);
  }

  static void await(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .withFailMessage("Gave up waiting until %s.", what)
          .isLessThan(Duration.ofSeconds(90));
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }
}
