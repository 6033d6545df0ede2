package dev.penstock.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.SampleStream;
import dev.penstock.cli.fixture.ServerProcess;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.runtime.store.ControlPlane;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The command around a stream that needs no broker. */
class StreamsIT extends WorkspaceTestBase {
  @BeforeEach
  void define() throws IOException {
    here.set("PIPELINE_CONNECTION_MAIN", "kafka://broker.invalid:9092");
    here.write(
        "cases.yaml",
        """
        pipeline: cases
        owner: tests
        runtime: kafka
        entrypoint: %s
        classpath: ['%s', '%s']
        inputs: [{asset: raw, topic: raw, connection: main}]
        outputs: [{asset: out, topic: out, connection: main}]
        """
            .formatted(
                SampleStream.class.getName(),
                Workspace.TARGET.resolve("test-classes"),
                Workspace.TARGET.resolve("lib/*")));
  }

  @Test
  void aStreamIsShownStoppedAndReset() throws Exception {
    Workspace.Launch job = here.start("run cases.yaml -- wait");
    here.awaitLine("pid", job);

    assertThat(here.run("streams list").exits(0).out())
        .containsPattern("cases +HEALTHY +9 offsets");
    assertThat(here.run("streams show cases").out())
        .contains("Watermark 1970-01-01T00:00:00Z")
        .containsPattern("raw +0 +1 +10 +9");
    assertThat(here.run("streams show caess").exits(2).err()).contains("closest: cases");
    assertThat(here.run("streams reset cases --to latest --reason skip").exits(4).err())
        .contains("pipeline streams stop cases");
    ProcessResult stopped = here.run("streams stop cases --reason upkeep --wait --json").exits(0);

    assertThat(stopped.at("/health")).isEqualTo("STOPPED");
    assertThat(stopped.json().get("lagOffsets").isNull()).isTrue();
    assertThat(job.finish().exits(0).out())
        .contains("cases: stopped", "goes on from its last committed step");
    assertThat(here.run("runs logs " + stopped.at("/runId")).out())
        .contains("reading kafka://broker.invalid:9092");
    assertThat(here.run("streams history cases").out()).containsPattern("1 +out +committed");
    assertThat(here.run("streams reset cases --to soon --reason skip").exits(2).err())
        .contains("give earliest, latest, committed, a time");
    assertThat(
            here.run("streams reset cases --to latest --drop-state --reason skip").exits(2).err())
        .contains("a stream on plain Kafka has none");
    String reset =
        here.run("streams reset cases --to 2026-07-03 --reason skip --json")
            .exits(6)
            .at("/approvalId");
    assertThat(here.run("streams show cases").out()).contains("pipeline approvals show " + reset);
    assertThat(
            here.run("approvals approve " + reset + " --reason fine --as steward").exits(0).out())
        .contains("moves there at its next launch");
    here.run("streams reset cases --to 2026-07-03 --reason skip").exits(0);
  }

  @Test
  void aBlockedStreamNamesItsWaysOn() throws Exception {
    assertThat(here.run("run cases.yaml -- break").exits(3).out())
        .contains(
            "a step was blocked by the gate",
            "0 of 1 passed",
            "changed definition, commit or image",
            "pipeline runs approve")
        .doesNotContain("Readers keep");
    String run = here.run("streams show cases --json").at("/runId");

    assertThat(here.run("streams show cases").out())
        .contains("step 2, by few_nulls in out: Too many nulls.");
    assertThat(here.run("approvals show " + run).out()).contains("commit the blocked step");
    assertThat(here.run("runs approve " + run + " --reason fine --as steward").exits(0).out())
        .contains("reads the step's input again")
        .doesNotContain("superseded", "runs launch");
  }

  @Test
  void theCommandsForDefinitionsKnowAStream() throws Exception {
    assertThat(here.run("deploy cases.yaml").exits(0).out())
        .contains("neither starts nor restarts a stream (cases)");
    assertThat(here.run("schedule cases.yaml").exits(2).err()).contains("it is a stream");
    assertThat(here.run("backfill cases.yaml --from 2026-07-01 --to 2026-07-02").exits(2).err())
        .contains("pipeline streams reset");

    here.write(
        "cases.yaml",
        here.read("cases.yaml")
                .replace("topic: out", "topic: out, key: id")
                .replace("topic: raw", "topic: new")
            + "stream: {step: 2s}\n");
    assertThat(here.run("diff cases.yaml").exits(3).out())
        .contains(
            "stream.step: PT1S -> PT2S",
            "inputs[raw].topic: raw -> new",
            "outputs[out].key: (none) -> id");
    here.write(
        "batch.yaml", "pipeline: batch\nowner: tests\nnotify: [{channel: oncall, when: lagging}]");
    assertThat(here.run("validate --no-store batch.yaml").exits(2).err())
        .contains("'lagging' is only for a stream");
  }

  @Test
  @Tag("long")
  void aStandbyTakesOverAfterSigterm() throws Exception {
    Workspace.Launch first = here.start("run cases.yaml -- wait");
    String pid = here.awaitLine("pid", first);
    Files.delete(here.path("pid"));
    Workspace.Launch standby = here.start("run cases.yaml --wait -- wait");

    first.terminate().exits(75);
    assertThat(Workspace.isRunning(pid)).isFalse();
    here.awaitLine("pid", standby);
    assertThat(here.run("streams stop cases --reason done --wait --json").exits(0).at("/steps"))
        .isEqualTo("2");
    standby.finish().exits(0);
  }

  @Test
  @Tag("long")
  void aStopThatWaitsExitsFourIfTheStreamIsLaunchedAgain() throws Exception {
    here.run("runs list").exits(0);
    RunRequest request = RunRequest.builder(Definition.load(here.path("cases.yaml"))).build();
    List<Workspace.Launch> stop = new ArrayList<>();
    List<ProcessResult> answer = new ArrayList<>();
    try (ControlPlane store =
        JdbcControlPlane.builder("jdbc:sqlite:" + here.path("home/store.db")).open()) {
      PipelineRuntime supervisor =
          PipelineRuntime.builder(store)
              .home(here.path("home"))
              .variables(Map.of("PIPELINE_CONNECTION_MAIN", "kafka://127.0.0.1:1"))
              .build();
      // The command is held between the two runs, so that it cannot look while neither holds the
      // stream.
      supervisor.execute(
          request,
          run -> {
            StreamSession session = RunServices.of(run).stream();
            session.recover((storeId, state) -> Optional.empty());
            stop.add(here.start("streams stop cases --reason upkeep --wait"));
            Workspace.await(
                "the order to stop",
                () -> {
                  session.report(StreamPosition.NONE);
                  return session.isStopOrdered();
                });
            signal("STOP", stop.get(0));
          });
      supervisor.execute(
          request,
          run -> {
            RunServices.of(run).stream().recover((storeId, state) -> Optional.empty());
            signal("CONT", stop.get(0));
            answer.add(stop.get(0).finish());
          });
    }

    assertThat(answer.get(0).exits(4).out())
        .contains("launched the stream again", "pipeline pause cases");
  }

  @Test
  @Tag("long")
  void aWorkerRunsAStreamThatIsRequestedThroughTheApi() throws Exception {
    here.run("deploy cases.yaml").exits(0);
    String token = here.run("tokens create on-call --role worker --json").exits(0).at("/token");
    ServerProcess server = ServerProcess.start(here, "--port 0 --worker");
    here.set("PIPELINE_STORE", server.url());
    here.set("PIPELINE_TOKEN", token);
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(server.url() + "/api/v1/pipelines/cases/runs"))
            .header("Authorization", "Bearer " + token)
            .POST(HttpRequest.BodyPublishers.noBody())
            .build();

    for (String steps : List.of("1", "2")) {
      assertThat(
              HttpClient.newHttpClient()
                  .send(request, HttpResponse.BodyHandlers.discarding())
                  .statusCode())
          .isEqualTo(201);
      here.awaitLine("pid", server.launch());
      Files.delete(here.path("pid"));
      assertThat(here.run("streams list --json").each("", "health")).containsExactly("HEALTHY");
      assertThat(here.run("streams stop cases --reason upkeep --wait --json").exits(0).at("/steps"))
          .isEqualTo(steps);
    }
    assertThat(here.run("streams history cases --json").each("", "lastStep"))
        .containsExactly("2", "1");
    server.launch().terminate().exits(0);
  }

  private void signal(String name, Workspace.Launch launch) throws Exception {
    here.start(List.of("sh", "-c", "kill -%s %s".formatted(name, launch.process().pid())))
        .finish()
        .exits(0);
  }
}
