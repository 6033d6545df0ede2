package dev.penstock.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Finding a process whose parent has ended takes /proc. */
@EnabledOnOs(OS.LINUX)
class StoppingCommandIT extends WorkspaceTestBase {
  private static final String OUTPUT = "outputs: [{asset: out}]\n";

  /** Exits 0 when told to stop, which must not count as success. */
  private static final String FAMILY =
      """
      trap 'echo told >trapped; exit 0' TERM
      echo partial >"$PIPELINE_OUTPUT_DIR/data"
      (sleep 300 & echo $! >orphan)
      sleep 300 &
      echo $! >child
      echo "$PIPELINE_RUN_ID" >id
      wait
      """;

  @Test
  void sigtermIsPassedOnAndRecorded() throws Exception {
    here.script("job", FAMILY, OUTPUT + "runtime_config: {lease: PT1H}");
    Workspace.Launch launch = here.start("run job.yaml --json");
    String id = here.awaitLine("id", launch);
    assertThat(here.run("run job.yaml").exits(4).out()).contains("holds it");

    assertThat(launch.terminate().exits(75).at("/runId")).isEqualTo(id);
    ProcessResult stored = here.run("runs show " + id + " --json").exits(0);
    assertThat(stored.at("/status")).isEqualTo("READY");
    assertThat(stored.at("/attempts/0/failure/message")).contains("told to stop");
    assertStopped();
  }

  @Test
  void aCancelStopsIt() throws Exception {
    here.script("job", FAMILY, OUTPUT + "runtime_config: {lease: PT2S}");
    Workspace.Launch launch = here.start("run job.yaml --json");
    here.run("runs cancel " + here.awaitLine("id", launch)).exits(0);

    assertThat(launch.finish().exits(5).at("/status")).isEqualTo("CANCELLED");
    assertStopped();
  }

  @Test
  void aChildLeftBehindIsKilledOrCannotChangeWhatIsPublished() throws Exception {
    here.write(
        "late.sh",
        """
        exec 3<"$1"
        echo $$ >escaped
        while [ -e job.sh ] && [ ! -e go ]; do sleep 0.05; done
        echo late >>/proc/self/fd/3 && echo yes >appended
        """);
    here.script(
        "job",
        """
        echo whole >"$PIPELINE_OUTPUT_DIR/data"
        sleep 300 &
        echo $! >child
        env -i PATH="$PATH" sh late.sh "$PIPELINE_OUTPUT_DIR/data" &
        until [ -s escaped ]; do sleep 0.05; done
        """,
        OUTPUT);
    here.run("run job.yaml").exits(0);
    assertThat(Workspace.isRunning(here.awaitLine("child"))).isFalse();

    here.write("go", "");
    here.awaitLine("appended");
    assertThat(here.read("home/assets/out/current/data")).isEqualTo("whole\n");
  }

  private void assertStopped() throws Exception {
    assertThat(here.path("trapped")).hasContent("told");
    assertThat(List.of(here.awaitLine("child"), here.awaitLine("orphan")))
        .noneMatch(Workspace::isRunning);
    assertThat(here.path("home/assets/out/current")).doesNotExist();
  }
}
