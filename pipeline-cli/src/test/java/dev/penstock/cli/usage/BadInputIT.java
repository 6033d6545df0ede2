package dev.penstock.cli.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.Workspace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every case meets the same store, and must leave its one publication as it was. */
class BadInputIT {
  private static final String RUN = "run job.yaml --date 2026-07-01 --reprocess --reason again";

  private static Workspace here;
  private static Socket closedPort;
  private static String assets;
  private static String runId;

  @AfterAll
  static void close() throws IOException {
    here.close();
  }

  @BeforeAll
  static void publish(@TempDir Path folder) throws Exception {
    here = new Workspace(folder);
    here.script(
        "job",
        "echo \"$PIPELINE_RUN_ID\" >\"$PIPELINE_OUTPUT_DIR/data\"",
        "outputs: [{asset: out, partition_key: day}]");
    runId = here.run("run job.yaml --date 2026-07-01 --json").exits(0).at("/runId");
    assets = here.run("assets show out --json").exits(0).out();
    // Bound and never listening, so it refuses connections and nobody else can take it.
    closedPort = new Socket();
    closedPort.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
  }

  @AfterEach
  void readersSeeWhatTheyDid() {
    assertThat(here.path("home/assets/out/current/day=2026-07-01/data")).hasContent(runId);
  }

  @AfterAll
  static void theStoreSaysWhatItDid() throws Exception {
    try (Workspace workspace = here;
        Socket port = closedPort) {
      assertThat(workspace.run("assets show out --json").exits(0).out()).isEqualTo(assets);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          rnu                                     | does not take 'rnu' (closest: run)
          list                                    | (closest: runs list, streams list, assets list,
          runs                                    | it needs one of: approve, cancel, launch, list, logs,
          runs list --limit many                  | 'many' is not a whole number
          runs show nothing                       | Cannot find the run 'nothing'
          run job.yaml --dat=2026-07-01           | (closest: --date)
          run job.yaml --pipeline.date 2026-07-01 | (closest: --date)
          run job.yaml 2026-07-01                 | A day goes after --date
          run job.yaml                            | no interval was given
          run job.yaml --date 2026-02-30          | '2026-02-30': there is no such day
          run job.yaml --date 01/07/2026          | write it as year-month-day
          run jbo.yaml                            | jbo.yaml does not exist
          """)
  void aWrongCallIsExplained(String call, String message) throws Exception {
    ProcessResult result = here.run(call).exits(2);
    assertThat(result.err()).contains(message);
    assertThat(result.out()).isEmpty();
  }

  @Test
  void helpIsAlsoACommand() throws Exception {
    assertThat(here.run("help run").exits(0).out()).contains("Usage: pipeline run", "--date");
  }

  @Test
  void aWrongCallIsJsonIfThatWasAskedFor() throws Exception {
    ProcessResult result = here.run("runs lst --json").exits(2);
    assertThat(result.at("/error")).contains("(closest: list)");
    assertThat(result.at("/exitCode")).isEqualTo("2");
  }

  @Test
  void aBrokenDefinitionHasAllItsMistakesListed() throws Exception {
    here.write("broken.yaml", "pipeline: job\nouputs: []\ncommand: sh job.sh\n");
    assertThat(here.run("run broken.yaml --date 2026-07-01").exits(2).err())
        .contains(
            "'owner' is required",
            "line 2: unknown key 'ouputs' (closest: outputs)",
            "line 3: 'command' must be a list");
  }

  @Test
  void aProgramThatIsMissingIsNamed() throws Exception {
    here.write("missing.yaml", "pipeline: missing\nowner: tests\ncommand: [./absent]\n");
    assertThat(here.run("run missing.yaml").exits(1).out()).contains("Cannot start './absent'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:postgresql://HOST/db?user=u&password=hunter2   | 75 | refused
          jdbc:postgresql://HOST/db?user=u&PWD=hunter2%40x    | 75 | refused
          jdbc:postgresql://HOST/db?password=hunter2%zz       | 2  | its URL is malformed
          jdbc:postgresql://HOST/db;user=u;password=hunter2   | 2  | its URL is malformed
          jdbc:postgresql://u:hunter2@HOST/db                 | 2  | its URL is malformed
          postgres://u:hunter2@HOST/db                        | 2  | no kind that Penstock knows
          jdbc:oracle:thin:u/hunter2@HOST                     | 2  | no kind that Penstock knows
          """)
  void aWrongStoreUrlKeepsItsPassword(String url, int status, String message) throws Exception {
    ProcessResult result = here.run(RUN + " --json --store " + aimed(url)).exits(status);
    assertThat(result.at("/error")).contains(message);
    assertThat(result.out() + result.err()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "runs list postgres://u:hunter2=x@HOST/db",
        "runs list --stor=postgres://u:hunter2@HOST/db",
        "run job.yaml u:hunter2@HOST/db"
      })
  void aUrlThatLostItsFlagKeepsItsPassword(String call) throws Exception {
    assertThat(here.run(aimed(call)).exits(2).err()).contains("...'").doesNotContain("hunter2");
  }

  @Test
  void aFileThatIsNoDatabaseIsLeftAlone() throws Exception {
    String notes = "These notes are somebody's, and no database.\n";
    here.write("notes.txt", notes);
    assertThat(here.run(RUN + " --store jdbc:sqlite:notes.txt").exits(2).err())
        .contains("notes.txt: that file is not a SQLite database");
    assertThat(here.read("notes.txt")).isEqualTo(notes);
  }

  private static String aimed(String text) {
    return text.replace("HOST", "127.0.0.1:" + closedPort.getLocalPort());
  }
}
