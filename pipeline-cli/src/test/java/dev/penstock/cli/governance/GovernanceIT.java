package dev.penstock.cli.governance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.SampleJob;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class GovernanceIT extends WorkspaceTestBase {
  private static final String WRITES = "echo \"$PIPELINE_DATE\" >\"$PIPELINE_OUTPUT_DIR/day.txt\"";
  private static final String OUTPUT = "outputs: [{asset: gold.days, partition_key: day}]\n";

  @Test
  void aFolderIsValidatedDeployedComparedAndPromoted() throws Exception {
    here.script("daily", WRITES, OUTPUT);
    here.script("report", "true", "inputs: [{asset: gold.days}]\nschedule: {type: asset}");
    here.write(
        "policy.yaml", "\uFEFFrequired_fields: {fields: [version], message: Tag a release.}\r\n");
    here.write("contract.yaml", "apiVersion: v3.1.0\nowner: nobody\n");
    String production = "jdbc:sqlite:" + here.path("production.db");

    assertThat(here.run("validate").exits(0).out()).contains("Valid: daily, report.");
    assertThat(here.run("deploy . --json").exits(0).each("", "changed"))
        .containsExactly("true", "true");
    here.run("diff").exits(0);
    here.script("daily", WRITES, OUTPUT + "version: '2'");
    Files.delete(here.path("report.yaml"));
    assertThat(here.run("diff").exits(3).out())
        .contains(
            "daily\n  version: (none) -> 2", "report\n  it is deployed, and its file is gone");

    assertThat(here.run("promote daily --to " + production).exits(2).err())
        .contains("production.db: there is no such file", "pipeline store migrate");
    here.run("policy apply policy.yaml --reason start --env prod --store " + production).exits(0);
    assertThat(here.run("promote daily --to " + production).exits(2).err())
        .contains("'version' is required", "Tag a release.");
    assertThat(here.run("deploy .").exits(0).err())
        .contains("report stays deployed, and its file is gone");
    assertThat(
            here.run("promote daily --env dev --to-env prod --json --to " + production)
                .exits(0)
                .at("/0/revision"))
        .isEqualTo("1");
    assertThat(here.run("undeploy daily --reason gone").exits(2).err())
        .contains("is read by report");
    assertThat(
            here.run("audit --action refused --subject daily --since 2020-01-01 --json")
                .exits(0)
                .each("", "action"))
        .containsExactly("refused.undeploy");
  }

  @Test
  void aScheduleIsPreviewedAndLaunchedForItsTime() throws Exception {
    here.script(
        "daily", WRITES, OUTPUT + "schedule: {expression: '30 2 * * *', timezone: Europe/Zurich}");

    ProcessResult preview =
        here.run("schedule daily.yaml --after 2022-03-26 --count 3 --json").exits(0);
    ProcessResult run = here.run("run daily.yaml --scheduled-at 2022-03-28T00:30Z --json").exits(0);

    assertThat(preview.each("", "firesAt"))
        .containsExactly("2022-03-26T01:30:00Z", "2022-03-27T01:00:00Z", "2022-03-28T00:30:00Z");
    assertThat(run.at("/dataIntervalStart"))
        .isEqualTo(preview.at("/2/dataIntervalStart"))
        .isEqualTo("2022-03-26T23:00:00Z");
    assertThat(run.at("/reason")).isEqualTo("SCHEDULED");
  }

  @Test
  void aSchedulerStartsAJavaJobWhenItsInputArrivesAndStopsOnSigterm() throws Exception {
    here.write(
        "job.yaml",
        """
        pipeline: job
        owner: tests
        entrypoint: %s
        classpath: ['%s', '%s/*']
        inputs: [{asset: vendor}]
        outputs: [{asset: out}]
        schedule: {type: asset}
        """
            .formatted(
                SampleJob.class.getName(),
                Workspace.TARGET.resolve("test-classes"),
                Workspace.TARGET.resolve("lib")));
    here.run("deploy job.yaml").exits(0);
    Workspace.Launch scheduler = here.start("scheduler --json");

    here.run("assets record vendor --location /drop").exits(0);
    Workspace.await(
        "a run",
        () -> Files.readString(scheduler.out()).endsWith("\n") || !scheduler.process().isAlive());

    ProcessResult result = scheduler.terminate().exits(0);
    assertThat(result.at("/reason") + " " + result.at("/publication"))
        .isEqualTo("ASSET_TRIGGERED PUBLISHED");
  }

  @Test
  void anIsolatedBackfillWaitsForItsApproval() throws Exception {
    here.script(
        "daily",
        "echo x >\"$PIPELINE_OUTPUT_GOLD_DAYS/x\"",
        OUTPUT + "policies: {max_backfill_days_without_approval: 1}");
    String backfill = "backfill daily.yaml --from 2026-07-01 --to 2026-07-02 --isolate";

    assertThat(here.run(backfill + " --dry-run").exits(0).out())
        .contains("2: 2 pending", "It covers 2 days, and up to 1 need no approval.");
    String id = here.run(backfill + " --json").exits(6).at("/backfillId");
    assertThat(here.run("approvals list").exits(0).out()).contains("BACKFILL", id);
    here.run("backfills approve " + id + " --reason fine --as bo").exits(0);
    ProcessResult done = here.run("backfills resume " + id + " --json").exits(0);

    assertThat(done.at("/counts/published")).isEqualTo("2");
    assertThat(here.path("home/assets/" + done.at("/outputs/0") + "/current/day=2026-07-02/x"))
        .exists();
    assertThat(here.path("home/assets/gold.days")).doesNotExist();
  }

  @Test
  void aMonthOfWeatherThatIsKilledMidwayIsResumed() throws Exception {
    killAndResume("2013-11-01", "2013-11-10", "2013-11-30", 30, "2013-11-03");
  }

  @Test
  @Tag("long")
  void soIsAYear() throws Exception {
    killAndResume(
        "2013-01-01", "2013-07-01", "2013-12-31", 365, "2013-02-12", "2013-11-03", "2013-12-31");
  }

  private void killAndResume(String from, String killedAt, String to, int days, String... blocked)
      throws Exception {
    int published = days - blocked.length;
    String shared = System.getProperty("penstock.shared", "");
    assumeTrue(!shared.isEmpty(), "penstock.shared is not set");
    Path example = Workspace.TARGET.resolve("../../examples/weather");
    Files.copy(example.resolve("daily.sh"), here.path("daily.sh"));
    Files.copy(example.resolve("hourly.odcs.yaml"), here.path("hourly.odcs.yaml"));
    here.write(
        "daily.yaml",
        Files.readString(example.resolve("daily-shell.yaml")) + "runtime_config: {lease: 3s}\n");
    String backfill =
        "backfill daily.yaml --from %s --to %s --parallelism 2 --json --param input=%s"
            .formatted(from, to, Path.of(shared, "data", "weather.csv"));
    if (days > 31) {
      String id = here.run(backfill).exits(6).at("/backfillId");
      here.run("backfills approve " + id + " --reason history --as bo").exits(0);
    }

    Workspace.Launch first = here.start(backfill);
    Workspace.await(
        killedAt,
        () ->
            Files.exists(here.path("home/assets/weather.hourly_shell/current/date=" + killedAt))
                || !first.process().isAlive());
    first.process().destroyForcibly();
    assertThat(first.finish().status()).isEqualTo(137);
    ProcessResult resumed = here.run(backfill).exits(3);

    assertThat(
            resumed.at("/status")
                + " "
                + resumed.at("/counts/published")
                + " "
                + resumed.at("/counts/blocked"))
        .isEqualTo("COMPLETE " + published + " " + blocked.length);
    assertThat(resumed.each("/troubled", "dataIntervalStart"))
        .map(time -> time.substring(0, 10))
        .containsExactly(blocked);
    ProcessResult runs = here.run("runs list --limit 1000 --json").exits(0);
    assertThat(runs.each("", "dataIntervalStart")).hasSize(days).doesNotHaveDuplicates();
    // Only the two runs that the kill cut short can have had a second attempt.
    assertThat(runs.each("", "attempt").stream().filter(attempt -> !attempt.equals("1")))
        .hasSizeLessThanOrEqualTo(2);
    assertThat(here.path("home/assets/weather.hourly_shell/current").toFile().list())
        .hasSize(published);
  }
}
