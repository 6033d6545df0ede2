package dev.penstock.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.SampleJob;
import dev.penstock.cli.fixture.ServerProcess;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import dev.penstock.runtime.internal.logs.AttemptLog;
import dev.penstock.runtime.internal.logs.LogLocations;
import dev.penstock.runtime.internal.spec.LogSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunLogsIT extends WorkspaceTestBase {
  private static final String AWAIT_GO = "until [ -e go ]; do sleep 0.05; done\n";

  @Test
  void aFailingScriptsErrorIsReadAfterwardsWithoutItsSecret() throws Exception {
    here.set("WAREHOUSE", "hunter22");
    here.script(
        "job",
        """
        echo starting
        printf 'login refused for hunt' >&2
        until grep -rqs starting home/logs; do sleep 0.05; done
        printf 'er22\\n\\033[2Jgiving up' >&2
        exit 3
        """,
        "");

    ProcessResult failed = here.run("run job.yaml --param login=${env:WAREHOUSE}").exits(1);

    String id = lastRun();
    assertThat(failed.out()).startsWith("starting\n").contains("pipeline runs logs " + id);
    assertThat(failed.err()).endsWith("login refused for hunter22\n\033[2Jgiving up");
    assertThat(logs(id)).isEqualTo("starting\nlogin refused for ***\ngiving up\n");
    assertThat(logs(id + " --tail 1")).isEqualTo("giving up\n");
    assertThat(here.run("runs logs " + id + " --json").exits(0).at("/text")).isEqualTo(logs(id));
    assertThat(here.run("runs show " + id).exits(0).out()).contains("pipeline runs logs " + id);
    assertThat(here.run("runs logs " + id + " --attempt 2").exits(2).err())
        .contains("it has had 1 attempt.");
    assertThat(here.shell("grep -rl hunter22 home").out()).isEmpty();
  }

  @Test
  void followingCarriesOnOverARetryAndEndsWithTheRun() throws Exception {
    here.script(
        "job",
        "echo try $PIPELINE_ATTEMPT\n[ $PIPELINE_ATTEMPT = 2 ] || exit 75\necho >\"$PIPELINE_OUTPUT_DIR/a\"\n",
        "outputs: [{asset: out}]\nafter_publish: {command: [echo, delivered]}");
    here.run("run job.yaml --key k").exits(75);
    String id = lastRun();
    Workspace.Launch follower = here.start("runs logs " + id + " --follow");
    Workspace.await(
        "the first attempt",
        () -> Files.readString(follower.err()).contains("Waiting for attempt 2"));

    here.run("runs launch " + id).exits(0);

    assertThat(follower.finish().exits(0).out()).isEqualTo("try 1\ntry 2\ndelivered\n");
    assertThat(logs(id + " --attempt 1")).isEqualTo("try 1\n");
  }

  @Test
  void followingShowsAllOfALogThatIsClosedWhileItIsBeingRead() throws Exception {
    here.script("job", "true", "");
    here.run("run job.yaml").exits(0);
    AttemptLog log = LogLocations.of(here.path("home"), Map.of()).inMain(lastRun(), 1);
    byte[] lines = "0123456789\n".repeat(150_000).getBytes(UTF_8);
    log.setClosed(false);
    log.append(0, lines, LogSpec.DEFAULT);
    String stalled =
        "\"$@\" runs logs %s -f | { read first; echo >begun; %s wc -l; }"
            .formatted(lastRun(), AWAIT_GO);
    Future<ProcessResult> follower = ForkJoinPool.commonPool().submit(() -> here.shell(stalled));
    here.awaitLine("begun");

    log.append(log.end(), lines, LogSpec.DEFAULT);
    log.setClosed(true);
    here.write("go", "");

    assertThat(follower.get().out().strip()).isEqualTo("299999");
  }

  @Test
  void aJavaJobsLogReachesTheServerWhileItRunsAndOutlivesItsJvm() throws Exception {
    here.write(
        "job.yaml",
        "{pipeline: job, owner: tests, entrypoint: %s, classpath: ['%s', '%s/*'], outputs: [{asset: out}]}"
            .formatted(
                SampleJob.class.getName(),
                Workspace.TARGET.resolve("test-classes"),
                Workspace.TARGET.resolve("lib")));
    here.set("WORD", "hatte");
    String run = "run job.yaml --param word=${env:WORD}";
    ServerProcess server = ServerProcess.start(here, "--port 0");
    here.write("token", here.run("tokens create nightly --role worker").exits(0).out());
    String remote = " --store %s --token-file token --home ".formatted(server.url());
    Workspace.Launch launch = here.start(run + remote + "worker -- block");
    long pid = Long.parseLong(here.awaitLine("pid", launch));
    String id = lastRun();
    String read = "runs logs " + id + remote + "laptop";
    Workspace.await("the log", () -> here.run(read).out().contains("c***r\n"));

    ProcessHandle.of(pid).orElseThrow().destroyForcibly();

    assertThat(launch.finish().exits(75).err()).contains("signal 9", "pipeline runs logs " + id);
    ProcessResult kept = here.run(read + " --json").exits(0);
    assertThat(kept.at("/closed")).isEqualTo("true");

    // The dead JVM's lease still holds, so this launch claims nothing.
    here.run(run + " --home second --store jdbc:sqlite:home/store.db -- work").exits(4);
    assertThat(here.path("second/logs")).doesNotExist();
    assertThat(here.run(read + " --json").exits(0).at("/text")).isEqualTo(kept.at("/text"));
    assertThat(here.shell("ls -d pipeline-*").out()).isEmpty();
  }

  @Test
  void aKilledWrapperLeavesHeadAndTailOnDiskAndItsCommandCanStillPrint() throws Exception {
    here.script(
        "job", "seq 1000000\n" + AWAIT_GO + "echo later >>/dev/stderr\n", "logs: {max_size: 64Ki}");
    Workspace.Launch launch = here.start("run job.yaml");
    Workspace.await(
        "the last line",
        () ->
            Files.size(launch.out()) > 0
                && here.run("runs logs " + lastRun()).out().endsWith("\n1000000\n"));

    launch.process().destroyForcibly().waitFor();
    here.write("go", "");
    Workspace.await("its output", () -> Files.readString(launch.err()).endsWith("later\n"));
    changeStore("UPDATE pipeline_run SET lease_until = 1");

    assertThat(logs(lastRun()))
        .startsWith("1\n2\n")
        .contains("bytes left out")
        .endsWith("\n999999\n1000000\n")
        .hasSizeLessThan(65_600);
    assertThat(Files.size(launch.out())).isEqualTo(6_888_896);
    assertThat(here.run("runs logs --tail 1 " + lastRun()).err())
        .contains("its end may be missing");
  }

  @Test
  void streamsThatGoToOnePlaceKeepTheirOrder() throws Exception {
    here.script("job", "for i in $(seq 1 2 2000); do echo $i; echo $((i + 1)) >&2; done\n", "");
    String inOrder = here.shell("seq 2000").out();

    assertThat(here.shell("env -i PATH=\"$PATH\"  \"$@\" run job.yaml --home home 2>&1").out())
        .contains(inOrder);
    assertThat(logs(lastRun())).isEqualTo(inOrder);
  }

  @Test
  void aSecretThatTheOtherStreamInterruptsIsMaskedThoughBothGoToOnePlace() throws Exception {
    here.set("WAREHOUSE", "hunter22");
    here.script("job", "printf hunt\necho warning >&2\necho er22\n", "");

    here.shell("\"$@\" run job.yaml --param 'login=${env:WAREHOUSE}' 2>&1").exits(0);

    assertThat(logs(lastRun()).lines()).containsExactlyInAnyOrder("warning", "***");
  }

  @ParameterizedTest
  @ValueSource(strings = {"restricted.yaml", "plain.yaml --param 'login=${env:WAREHOUSE}'"})
  void anInnerPipelinesDataAndSecretsStayOutOfTheOuterLog(String inner) throws Exception {
    here.set("WAREHOUSE", "hunter22");
    here.script("restricted", "echo $WAREHOUSE\n", "policies: {data_classification: restricted}");
    here.script("plain", "echo $WAREHOUSE\n", "");
    here.script("outer", "echo before\nsh inner\n", "");
    here.write("rest", " run " + inner);

    ProcessResult result =
        here.shell("{ printf \"'%s' \" \"$@\"; cat rest; } >inner; \"$@\" run outer.yaml").exits(0);

    assertThat(result.out()).contains("hunter22");
    String outer = here.run("runs list --json --pipeline outer").exits(0).at("/0/runId");
    assertThat(logs(outer)).startsWith("before\n").contains("[The rest is left out");
    assertThat(here.shell("grep -rl hunter22 home").out()).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aCommandWhoseOutputFindsNoRoomFails() throws Exception {
    here.script("job", "echo id,total\n", "");

    here.shell("\"$@\" run job.yaml >/dev/full");

    assertThat(here.run("runs show " + lastRun()).out())
        .contains("FAILED", "Cannot write the standard output of 'sh'");
  }

  @Test
  void aReaderThatLeavesStopsNeitherTheJobNorItsLogAndASlowOneGetsItAll() throws Exception {
    here.script("job", "seq 20000\ntouch printed\n", "");

    assertThat(here.shell("\"$@\" run job.yaml | head -n 1").out()).isEqualTo("1\n");
    assertThat(here.run("runs show --json " + lastRun()).at("/status")).isEqualTo("SUCCEEDED");
    assertThat(logs(lastRun() + " --tail 1")).isEqualTo("20000\n");

    Files.delete(here.path("printed"));
    String slow =
        "\"$@\" run job.yaml --key slow | { until [ -e printed ]; do sleep 0.05; done; sleep 1; cat; }";
    assertThat(here.shell(slow).out()).contains("\n19999\n20000\njob: done");
  }

  @Test
  void backgroundProcessesCanStillPrintAfterTheScriptHasExited() throws Exception {
    here.script(
        "job",
        """
        (while kill -0 $$ 2>/dev/null; do sleep 0.05; done; echo one; sleep 0.1; echo two) &
        env -u PIPELINE_PROCESS_FAMILY sh -c '%s echo later && echo >survived' &
        """
            .formatted(AWAIT_GO),
        "");
    Workspace.Launch launch = here.start("run job.yaml");

    launch.finish().exits(0);
    here.write("go", "");

    assertThat(logs(lastRun())).isEqualTo("one\ntwo\n");
    here.awaitLine("survived");
    Workspace.await("its output", () -> Files.readString(launch.out()).endsWith("later\n"));
  }

  @Test
  void aLogThatCannotBeWrittenIsReportedOnceAndFailsNothing() throws Exception {
    here.write("taken", "");
    here.script("job", "seq 100000\n", "logs: {location: taken/logs}");

    ProcessResult result = here.run("run job.yaml").exits(0);

    assertThat(result.out()).contains("\n100000\n");
    assertThat(result.err()).containsOnlyOnce("Cannot keep the job's log").contains("taken/logs");
    assertThat(here.run("runs logs " + lastRun()).exits(1).err())
        .contains("it is not in", "taken/logs");
  }

  @Test
  void pruningDeletesTheLogsOfItsOwnRunsWhereverTheyAre() throws Exception {
    here.script("job", "echo hello\nexit 1\n", "logs: {location: elsewhere}");
    here.run("run job.yaml").exits(1);
    Path folder = here.path("elsewhere").resolve(lastRun());
    String other =
        here.run("run job.yaml --json --store jdbc:sqlite:other.db").exits(1).at("/runId");

    assertThat(here.run("prune --older-than 0s --dry-run").exits(0).out())
        .contains("Would delete the logs of 1 run.");
    assertThat(folder).isDirectory();
    assertThat(here.run("prune --older-than 0s --json").exits(0).at("/logs")).isEqualTo("1");
    assertThat(folder).doesNotExist();
    assertThat(logs(other + " --store jdbc:sqlite:other.db")).isEqualTo("hello\n");
  }

  @Test
  void aMissingLogIsExplained() throws Exception {
    here.script("job", "echo cell\n", "policies: {data_classification: confidential}");
    assertThat(here.run("run job.yaml").exits(0).out()).startsWith("cell\n");
    assertThat(here.path("home/logs")).doesNotExist();
    assertThat(here.run("runs logs " + lastRun()).exits(2).err())
        .contains("confidential", "logs: {enabled: true}");

    here.script("far", "echo hello\n", "");
    String id =
        here.run("run far.yaml --json --home far --store jdbc:sqlite:home/store.db")
            .exits(0)
            .at("/runId");
    changeStore("UPDATE pipeline_attempt SET worker = '7@etl-2'");
    assertThat(here.run("runs logs " + id).exits(1).err())
        .contains("it ran on another machine, as 7@etl-2", "logs.location");
  }

  private void changeStore(String sql) throws SQLException {
    try (Connection store =
            DriverManager.getConnection("jdbc:sqlite:" + here.path("home/store.db"));
        Statement change = store.createStatement()) {
      change.executeUpdate(sql);
    }
  }

  private String lastRun() throws Exception {
    return here.run("runs list --json").exits(0).at("/0/runId");
  }

  private String logs(String arguments) throws Exception {
    return here.run("runs logs " + arguments).exits(0).out();
  }
}
