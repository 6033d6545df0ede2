package dev.penstock.cli.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import org.junit.jupiter.api.Test;

class MaintenanceIT extends WorkspaceTestBase {
  @Test
  void aStoreIsPrunedMovedThroughAPipeAndCatchesUpWithWhatCameAfter() throws Exception {
    here.script(
        "job",
        "echo rows >\"$PIPELINE_OUTPUT_DIR/data\"",
        "outputs: [{asset: out, retain: {versions: 1, for: PT0S}}]");
    here.run("run job.yaml --date 2026-07-01").exits(0);
    here.run("run job.yaml --date 2026-07-02").exits(0);

    assertThat(here.run("prune --older-than 6m").exits(2).err())
        .contains("could be minutes or months");
    assertThat(here.run("prune --older-than 0s --dry-run --json").exits(0).at("/runs"))
        .isEqualTo("1");
    assertThat(here.run("prune --older-than 0s").exits(0).out())
        .startsWith("Deleted 1 run and 0 backfills that ended before ")
        .contains("Kept 1 old run");

    String moved = " --store jdbc:sqlite:moved.db";
    ProcessResult piped =
        here.shell("\"$@\" store export - | \"$@\" store import - --json" + moved).exits(0);
    assertThat(piped.err()).contains("Exported 1 run (");
    assertThat(piped.at("/runs")).isEqualTo("1");
    here.write("appended", "earlier\n");
    here.shell("\"$@\" store export - >>appended").exits(0);
    assertThat(here.read("appended")).startsWith("earlier\n{").contains("\"sha256\"");

    String version =
        here.run("run job.yaml --date 2026-07-03 --json").exits(0).at("/outputs/0/version");
    assertThat(
            here.run("assets adopt out --reason moved --dry-run --json" + moved)
                .exits(0)
                .each("/versions", "version"))
        .containsExactly(version);
    assertThat(here.run("assets adopt out --reason moved" + moved).exits(0).out())
        .contains("Adopted 1 version of out", version, piped.at("/storeId"));
    here.run("run job.yaml --date 2026-07-04" + moved).exits(0);
  }
}
