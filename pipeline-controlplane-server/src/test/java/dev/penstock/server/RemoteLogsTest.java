package dev.penstock.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.internal.calls.PruneSummary;
import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.command.CommandJob;
import dev.penstock.runtime.internal.logs.LogPage;
import dev.penstock.runtime.internal.logs.RemoteLogs;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.store.Maintenance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RemoteLogsTest extends ServerTestBase {
  @Test
  void aWorkersLogIsReadThroughTheServerByRoleAndScopeAndIsPrunedThere() throws Exception {
    StoreCalls worker = client("nightly", AccessToken.Role.WORKER, "orders");
    String id = fail(worker, "echo no such table; echo $1 password=abcd", "");

    assertThat(logs("oncall", AccessToken.Role.APPROVER, "ord*").readLog(id, 1, 0))
        .contains(new LogPage("no such table\n*** password=***\n", 31, 31, true));
    assertThatThrownBy(() -> logs("viewer", AccessToken.Role.READER).readLog(id, 1, 0))
        .hasMessageContaining("has the role reader, and that needs worker or approver or admin");
    RemoteLogs stranger = logs("stranger", AccessToken.Role.WORKER, "billing");
    assertThatThrownBy(() -> stranger.readLog(id, 1, 0)).hasMessageContaining("outside those");
    assertThatThrownBy(() -> stranger.appendLog(id, 1, 31, new byte[1], false))
        .hasMessageContaining("outside those");

    assertThatThrownBy(() -> ((RemoteLogs) worker).appendLog(id, 1, 31, new byte[1], false))
        .hasMessageContaining("it has been closed");

    Maintenance maintenance = client("root", AccessToken.Role.ADMIN).maintenance();
    served.setTime(Instant.now().plus(Duration.ofDays(2)));
    assertThat(((PruneSummary) maintenance.planPrune(Duration.ofDays(1))).logs()).contains(1L);
    assertThat(onServer(id)).isDirectory();
    assertThat(((PruneSummary) maintenance.prune(Duration.ofDays(1))).logs()).contains(1L);
    assertThat(onServer(id)).doesNotExist();
  }

  @Test
  void theServerBoundsALogIgnoresRepeatsAndChoosesItsFolder() throws Exception {
    StoreCalls worker = client("nightly", AccessToken.Role.WORKER);
    String id =
        fail(
            worker,
            "echo first",
            "logs: {location: chosen, max_size: 64Ki}\noutputs: [{asset: out}]\nafter_publish: {command: [echo]}");
    RemoteLogs logs = (RemoteLogs) worker;
    byte[] flood = "0123456789abcde\n".repeat(65_536).getBytes(UTF_8);

    assertThat(logs.appendLog(id, 1, 0, "other\n".getBytes(UTF_8), false).end()).isEqualTo(6);
    for (int repeat = 0; repeat < 2; repeat++) {
      assertThat(logs.appendLog(id, 1, 6, flood, true).end()).isEqualTo(6 + flood.length);
    }

    assertThat(logs.readLog(id, 1, 0).orElseThrow().text())
        .startsWith("first\n")
        .contains("bytes left out")
        .hasSizeLessThan(65_600);
    assertThat(onServer(id)).isDirectory();
    assertThat(
            folder.resolve("worker/chosen").resolve(id).resolve("attempt-1.000000000000000000.log"))
        .hasContent("first");
    assertThatThrownBy(() -> logs.appendLog(id, 2, 0, flood, false))
        .hasMessageContaining("no attempt 2");
    String secret = served.token("root", AccessToken.Role.ADMIN);
    String path = "/api/v1/runs/" + id + "/log";
    assertThat(problem(post(path + "?offset=-1", secret, "x"), 400)).contains("0 or more");
    assertThat(problem(post(path + "?file=a", secret, "x"), 400)).contains("takes only");
    assertThat(problem(post("/api/v1/runs/other/log", secret, "x"), 404))
        .contains("no run 'other'");
  }

  @Test
  void aPipelineWithConfidentialDataHasNoLogAnywhere() throws Exception {
    StoreCalls worker = client("nightly", AccessToken.Role.WORKER);
    String id = fail(worker, "true", "policies: {data_classification: confidential}");

    assertThatThrownBy(() -> ((RemoteLogs) worker).appendLog(id, 1, 0, new byte[1], true))
        .hasMessageContaining("keeps no logs");
    assertThat(List.of(onServer(id), folder.resolve("worker/home/logs"))).noneMatch(Files::exists);
  }

  @Test
  void aDeliveryFromAnotherMachineContinuesTheLog() throws Exception {
    StoreCalls worker = client("nightly", AccessToken.Role.WORKER);
    String keys =
        "outputs: [{asset: out, location: ../out}]\nafter_publish: {command: [sh, -c, 'echo sending; test -e ../go'], idempotent: true}";
    String script = "echo made; touch $PIPELINE_OUTPUT_DIR/a";
    RunResult first = launch(worker, "worker", script, keys);
    Files.createFile(folder.resolve("go"));

    assertThat(launch(worker, "other", script, keys).exitCode()).isEqualTo(ExitCode.OK);
    assertThat(((RemoteLogs) worker).readLog(first.run().runId(), 1, 0).orElseThrow().text())
        .isEqualTo("made\nsending\nsending\n");
  }

  private String fail(StoreCalls worker, String script, String keys) throws IOException {
    RunResult result = launch(worker, "worker", script + "; exit 1", keys);
    assertThat(result.exitCode()).isEqualTo(ExitCode.FAILED);
    return result.run().runId();
  }

  private RunResult launch(StoreCalls worker, String machine, String script, String keys)
      throws IOException {
    Path base = Files.createDirectories(folder.resolve(machine));
    Files.writeString(base.resolve("job.sh"), script);
    Path definition =
        Files.writeString(
            base.resolve("orders.yaml"),
            "pipeline: orders\nowner: tests\ncommand: [sh, job.sh, '${env:DB}']\n" + keys);
    return PipelineRuntime.builder(worker)
        .home(base.resolve("home"))
        .variables(Map.of("DB", "hunter22"))
        .build()
        .execute(
            RunRequest.builder(Definition.load(definition)).date(DAY).build(),
            new CommandJob(base, List.of(), true));
  }

  private RemoteLogs logs(String name, AccessToken.Role role, String... pipelines) {
    return (RemoteLogs) client(name, role, pipelines);
  }

  private Path onServer(String runId) {
    return served.settings().home().resolve("logs").resolve(runId);
  }
}
