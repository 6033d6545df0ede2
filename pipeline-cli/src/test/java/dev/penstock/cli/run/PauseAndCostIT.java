package dev.penstock.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import org.junit.jupiter.api.Test;

class PauseAndCostIT extends WorkspaceTestBase {
  private static final String DAILY = "outputs: [{asset: out, partition_key: day}]\n";
  private static final String JOB =
      """
      printf 12345 >"$PIPELINE_OUTPUT_DIR/data"
      printf 'credits=1\\r\\n\\nCredits: 0.5\\n' >>"$PIPELINE_USAGE"
      """;

  @Test
  void aPausedPipelineWaitsUntilItIsResumed() throws Exception {
    here.script("job", JOB, DAILY + "schedule: {expression: '0 2 * * *'}");
    here.run("deploy job.yaml").exits(0);

    assertThat(here.run("pause job --reason upkeep").exits(0).out())
        .contains("job is paused. None of its runs is under way.");
    assertThat(here.run("pauses --json").each("", "reason")).containsExactly("upkeep");
    assertThat(here.run("deployments").out()).contains("0 2 * * * (paused)");
    assertThat(here.run("run job.yaml --date 2026-07-01").exits(6).out())
        .contains("pipeline resume job");
    assertThat(here.run("backfill job.yaml --from 2026-06-01 --to 2026-06-02").exits(6).out())
        .contains("2 pending", "pipeline resume job");

    assertThat(here.run("resume job --reason done --skip-missed").exits(0).out())
        .isEqualTo("job is resumed.\n");
    here.run("run job.yaml --date 2026-07-01").exits(0);
  }

  @Test
  void aBackfillShowsItsEstimateAndStopsAtItsBudget() throws Exception {
    here.script("job", JOB, DAILY);
    here.write("policy.yaml", "prices: {currency: USD, figures: {credits: 2}}");
    here.run("policy apply policy.yaml --reason prices").exits(0);
    String id = here.run("run job.yaml --date 2026-07-01 --json").exits(0).at("/runId");
    assertThat(here.run("runs show " + id).out())
        .containsPattern("Used +3.00 USD: .* 5 B, credits=1.5");
    String backfill = "backfill job.yaml --from 2026-06-01 --to 2026-06-04 --budget ";

    assertThat(here.run(backfill + "$7").exits(2).err()).contains("Leave out the currency");
    assertThat(here.run(backfill + "7 --dry-run").exits(0).out())
        .contains("Estimate 12.00 USD", "7.00 USD, which is too little");
    ProcessResult stopped = here.run(backfill + "7 --json").exits(6);

    assertThat(stopped.err()).contains("Estimate: 12.00 USD");
    assertThat(stopped.at("/counts/published")).isEqualTo("2");
    here.run("backfills resume " + stopped.at("/backfillId") + " --budget 12").exits(0);
    assertThat(here.run("cost --by owner --json").each("", "cost")).containsExactly("15");
    assertThat(here.run("cost --by pipeline").out())
        .containsPattern("job +15.00 USD +5 .* 25 B .* credits=7.5");
    assertThat(here.run("cost --owner nobody").out()).startsWith("No such run started");
    assertThat(here.run("cost --from July").exits(2).err()).contains("write it as 2026-07");
  }

  @Test
  void usageCountsWhenTheCommandFailsAndAMistakeInItFailsTheRun() throws Exception {
    here.script(
        "fails", "echo credits=2 >$PIPELINE_USAGE; echo oops >>$PIPELINE_USAGE; exit 3", "");
    here.script("typo", "echo credits=1 >$PIPELINE_USAGE; echo credits=0,5 >>$PIPELINE_USAGE", "");

    assertThat(here.run("run fails.yaml").exits(1).out()).contains("exited with status 3");
    assertThat(here.run("run typo.yaml").exits(1).out())
        .contains("Cannot read line 2 of PIPELINE_USAGE: its amount is not a number");
    assertThat(here.run("cost --by owner --json").at("/0/figures/credits")).isEqualTo("3");
  }
}
