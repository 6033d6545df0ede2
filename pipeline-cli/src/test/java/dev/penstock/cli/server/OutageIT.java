package dev.penstock.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ServerProcess;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import dev.penstock.controlplane.HttpControlPlane;
import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.support.MortalPostgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Two servers on one PostgreSQL, and 200 runs at once. Each fault strikes when the first of them
 * has ended, so the rest are sealing, reporting and linking, and the next wave is being launched.
 */
@Tag("long")
class OutageIT extends WorkspaceTestBase {
  private static final int RUNS = 200;
  private static final int PIPELINES = 20;
  private static final int WAVES = 3;

  private final Queue<String> executed = new ConcurrentLinkedQueue<>();
  private final Queue<RunResult> results = new ConcurrentLinkedQueue<>();
  private final List<CountDownLatch> running = latches(RUNS);
  private final List<CountDownLatch> released = latches(1);
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  @Test
  void killingEitherServerAndCrashingPostgresLosesNothingDoublesNothingAndFailsNoJob()
      throws Exception {
    try (MortalPostgres postgres =
        new MortalPostgres(Files.createDirectory(here.path("postgres")))) {
      here.set("PIPELINE_STORE", postgres.url());
      String secret = here.run("tokens create fleet --role worker").exits(0).out().strip();
      ServerProcess[] servers = {
        ServerProcess.start(here, "--port 0"), ServerProcess.start(here, "--port 0")
      };
      String urls = servers[0].url() + "," + servers[1].url();
      // Each starts at a server of its own choosing, so that whichever is killed has callers.
      List<ControlPlane> clients =
          Stream.generate(() -> HttpControlPlane.builder(urls, secret).open())
              .limit(PIPELINES)
              .toList();
      List<Future<?>> lanes = new ArrayList<>();
      for (int lane = 0; lane < RUNS; lane++) {
        int number = lane;
        lanes.add(threads.submit(() -> runWaves(clients.get(number % PIPELINES), number)));
      }
      Future<List<String>> acknowledged =
          threads.submit(() -> writeMeanwhile(clients.get(0), lanes));

      for (int wave = 0; wave < servers.length; wave++) {
        ServerProcess server = servers[wave];
        release(wave, lanes);
        server.kill();
        ServerProcess.start(here, "--port " + server.port());
      }
      release(2, lanes);
      postgres.crash();
      HttpRequest health = HttpRequest.newBuilder(URI.create(servers[0].url() + "/health")).build();
      Workspace.await(
          "the outage to show",
          () ->
              HttpClient.newHttpClient()
                      .send(health, HttpResponse.BodyHandlers.discarding())
                      .statusCode()
                  == 503);
      postgres.restart();
      for (Future<?> lane : lanes) {
        lane.get();
      }

      try (ControlPlane store = JdbcControlPlane.builder(postgres.url()).open()) {
        verify(store, acknowledged.get());
      }
    }
  }

  private void verify(ControlPlane store, List<String> acknowledged) throws IOException {
    assertThat(results)
        .hasSize(RUNS * WAVES)
        .filteredOn(result -> result.exitCode() != ExitCode.OK)
        .isEmpty();
    List<String> ids = results.stream().map(result -> result.run().runId()).toList();
    assertThat(executed).doesNotHaveDuplicates().containsExactlyInAnyOrderElementsOf(ids);
    List<RunRecord> stored = store.runs().list(10_000);
    assertThat(stored).extracting(RunRecord::runId).containsExactlyInAnyOrderElementsOf(ids);
    for (RunRecord run : stored) {
      assertThat(run.attempts()).hasSize(1);
      Materialization version = run.outputs().get(0);
      assertThat(version.isCurrent()).isTrue();
      assertThat(
              here.read(
                  "home/assets/%s/current/%s/run"
                      .formatted(version.asset(), version.partition().orElseThrow())))
          .isEqualTo(run.runId());
    }
    assertThat(store.audit().action("run.published").list(10_000))
        .extracting(AuditEntry::subject)
        .containsExactlyInAnyOrderElementsOf(ids);
    assertThat(store.assets().history("raw.feed", 10_000))
        .extracting(Materialization::version)
        .containsExactlyInAnyOrderElementsOf(acknowledged);
  }

  private void runWaves(ControlPlane store, int lane) {
    String asset = "gold.p" + lane % PIPELINES;
    Definition definition =
        Definition.builder("p" + lane % PIPELINES, "tests")
            .output(Output.of(asset).partitionKey("day"))
            .build();
    PipelineRuntime runtime =
        PipelineRuntime.builder(store).home(here.path("home")).variables(Map.of()).build();
    for (int wave = 0; wave < WAVES; wave++) {
      int now = wave;
      LocalDate day = LocalDate.of(2026, 1, 1).plusDays(wave * RUNS / PIPELINES + lane / PIPELINES);
      Job job =
          run -> {
            executed.add(run.context().runId());
            Files.writeString(run.output(asset).directory().resolve("run"), run.context().runId());
            running.get(now).countDown();
            released.get(now).await();
          };
      results.add(runtime.execute(RunRequest.builder(definition).date(day).build(), job));
    }
  }

  /** Records one delivery after another, and returns the versions that the store acknowledged. */
  private static List<String> writeMeanwhile(ControlPlane store, List<Future<?>> lanes)
      throws InterruptedException {
    List<String> acknowledged = new ArrayList<>();
    while (!lanes.stream().allMatch(Future::isDone)) {
      acknowledged.add(
          store
              .assets()
              .record(Arrival.of("raw.feed", "/feed").version("v" + acknowledged.size()))
              .version());
      Thread.sleep(100);
    }
    return acknowledged;
  }

  /** Waits until all 200 are running, lets them go, and returns when the first has ended. */
  private void release(int wave, List<Future<?>> lanes) throws Exception {
    Workspace.await(
        "wave " + wave,
        () -> running.get(wave).getCount() == 0 || lanes.stream().anyMatch(Future::isDone));
    for (Future<?> lane : lanes) {
      if (lane.isDone()) {
        lane.get();
      }
    }
    assertThat(running.get(wave).getCount()).as("runs that never started").isZero();
    released.get(wave).countDown();
    Workspace.await("a result", () -> results.size() > wave * RUNS);
  }

  private static List<CountDownLatch> latches(int count) {
    return Stream.generate(() -> new CountDownLatch(count)).limit(WAVES).toList();
  }
}
