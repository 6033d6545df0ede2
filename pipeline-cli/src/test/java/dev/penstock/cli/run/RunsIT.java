package dev.penstock.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class RunsIT extends WorkspaceTestBase {
  @Test
  void listsAndShowsRuns() throws Exception {
    here.script("first", "true", "");
    here.script("second", "exit 9", "");
    String done = here.run("run first.yaml --date 2026-07-01 --json").exits(0).at("/runId");
    String failed = here.run("run second.yaml --json").exits(1).at("/runId");

    assertThat(here.run("runs list --json").exits(0).each("", "runId"))
        .containsExactly(failed, done);
    assertThat(here.run("runs list --pipeline first --json").exits(0).each("", "runId"))
        .containsExactly(done);
    assertThat(here.run("runs list --limit 1").exits(0).out())
        .containsPattern(failed + " +second +- +FAILED")
        .doesNotContain(done);
    assertThat(here.run("runs show " + failed).exits(0).out())
        .contains("second: failed", "UNCLASSIFIED: The command 'sh' exited with status 9.");
  }

  @Test
  void aRunThatIsDoneRunsAgainOnlyToBeReprocessed() throws Exception {
    here.script("job", "echo ran >>log", "");
    here.run("run job.yaml --key k").exits(0);
    assertThat(here.run("run job.yaml --key k").exits(0).out())
        .contains("already done; nothing to do");
    assertThat(here.read("log")).isEqualTo("ran\n");

    ProcessResult again =
        here.run("run job.yaml --key k --reprocess --reason late --json").exits(0);
    assertThat(again.at("/reason")).isEqualTo("REPROCESSING");
    assertThat(here.read("log")).isEqualTo("ran\nran\n");
  }

  @Test
  void aLaunchWithNoDateRunsEveryTimeAndOneWithOnlyParametersIsRefusedAsARepeat() throws Exception {
    here.script("job", "echo ran >>log", "");
    here.run("run job.yaml").exits(0);
    here.run("run job.yaml").exits(0);
    here.run("run job.yaml --param region=eu").exits(0);

    assertThat(here.run("run job.yaml --param region=eu").exits(2).err())
        .contains("--date", "--key");
    assertThat(here.read("log")).isEqualTo("ran\nran\nran\n");
  }

  @Test
  void explainSaysThatRetentionHasDeletedAnInput() throws Exception {
    String writes = "echo 1 >\"$PIPELINE_OUTPUT_DIR/data\"";
    here.script("silver", writes, "outputs: [{asset: silver, retain: {versions: 1, for: PT0S}}]");
    here.script("gold", writes, "inputs: [{asset: silver}]\noutputs: [{asset: gold}]");
    for (String name : List.of("silver", "gold", "silver")) {
      here.run("run " + name + ".yaml").exits(0);
    }

    assertThat(here.run("assets explain gold").exits(0).out())
        .containsPattern("Deleted +its data was deleted by retention at 2");
  }

  @Test
  void aCancelledRunStaysSoUntilItIsRetried() throws Exception {
    here.script("job", "[ -e fixed ] || exit 75", "");
    String id = here.run("run job.yaml --json").exits(75).at("/runId");
    ProcessResult cancelled = here.run("runs cancel " + id + " --reason mistake --as ada --json");
    assertThat(cancelled.exits(0).at("/status")).isEqualTo("CANCELLED");
    here.write("fixed", "");
    assertThat(here.run("run job.yaml").exits(5).out()).contains("pipeline runs retry " + id);

    ProcessResult retry = here.run("runs retry " + id + " --json").exits(0);
    assertThat(retry.at("/parentRunId")).isEqualTo(id);
    assertThat(here.run("run job.yaml --json").exits(0).at("/runId")).isEqualTo(retry.at("/runId"));
    assertThat(here.run("audit " + id).exits(0).out())
        .containsPattern("ada \\(unverified\\) +run.cancelled +" + id + " .*mistake");
  }

  @Test
  void recoverEndsTheAttemptOfAKilledWrapper() throws Exception {
    here.script(
        "job",
        """
        echo "$PIPELINE_ATTEMPT" >"$PIPELINE_OUTPUT_DIR/data"
        [ "$PIPELINE_ATTEMPT" != 1 ] || kill -KILL $PPID
        """,
        "outputs: [{asset: out}]\nruntime_config: {lease: PT1S}");
    here.run("run job.yaml").exits(137);
    Workspace.await(
        "the lease to run out",
        () -> here.run("recover --json").exits(0).each("", "status").equals(List.of("READY")));
    assertThat(here.path("home/assets/out/current")).doesNotExist();

    assertThat(here.run("run job.yaml --json").exits(0).each("/attempts", "outcome"))
        .containsExactly("LOST", "SUCCEEDED");
    assertThat(here.path("home/assets/out/current/data")).hasContent("2");
  }

  @Test
  void migrateCreatesAStoreAndIsSafeToRepeat() throws Exception {
    String migrate = "store migrate --store jdbc:sqlite:other.db";
    assertThat(here.run(migrate).exits(0).out()).contains("other.db was created");
    assertThat(here.run(migrate + " --json").exits(0).at("/message")).contains("is up to date");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aListThatCannotBeWrittenFails() throws Exception {
    assertThat(here.shell("\"$@\" runs list --json >/dev/full").exits(1).err())
        .contains("Cannot write to standard output");
  }
}
