package dev.penstock.cli.asset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class AssetGraphIT extends WorkspaceTestBase {
  private static final String WRITE = "echo \"$PIPELINE_RUN_ID\" >\"$PIPELINE_OUTPUT_DIR/data\"";
  private static final String DAY = " --partition day=2026-07-01";

  @Test
  void aCorrectionIsTracedRefreshedAndExplained() throws Exception {
    here.script(
        "sum",
        "test ! -e broken\n" + WRITE,
        "inputs: [{asset: raw}]\noutputs: [{asset: a__b, partition_key: day}]");
    here.script("top", WRITE, "inputs: [{asset: a__b}, {asset: raw}]\noutputs: [{asset: end}]");
    here.run("assets record raw --location /drop/1" + DAY).exits(0);
    here.run("run sum.yaml --date 2026-07-01").exits(0);
    here.run("run top.yaml --date 2026-07-01").exits(0);
    here.run("assets consumers end --add board --contact #bi").exits(0);

    assertThat(here.run("assets invalidate raw --reason wrong").exits(2).err())
        .contains("it has partitions. Name one with --partition, or add --all.");
    assertThat(
            here.run("assets invalidate raw --all --reason wrong --as ann --json")
                .exits(0)
                .at("/0/state"))
        .isEqualTo("INVALID");
    assertThat(here.run("assets refresh raw --dry-run").exits(0).out())
        .contains("Skipped a__b day=2026-07-01: its input raw day=2026-07-01 is still invalid.");
    here.run("assets record raw --location /drop/2" + DAY).exits(0);
    assertThat(here.run("assets impact raw" + DAY).exits(0).out())
        .isEqualTo(
            """
            raw (from outside): day=2026-07-01, none stale
            | read by sum (tests), top (tests)
            |- a__b (by sum, owner tests): day=2026-07-01, 1 stale
            |  | day=2026-07-01 STALE: its input raw day=2026-07-01 was replaced
            |  | read by top (tests)
            |  `- end (by top, owner tests): the whole asset, 1 stale
            |       STALE: its input raw day=2026-07-01 was replaced
            |       read by board (#bi)
            `- end (see above)
            """);
    assertThat(here.run("assets lineage end --format mermaid").exits(0).out())
        .startsWith("flowchart LR\n  n0[\"end<br/>STALE\"]\n  n1[\"a#95;#95;b<br/>STALE\"]")
        .contains("n1 -->|\"top\"| n0");

    here.write("broken", "");
    assertThat(here.run("assets refresh raw --json").exits(1).each("/runs", "outcome"))
        .containsExactly("UNFINISHED", "SKIPPED");
    Files.delete(here.path("broken"));
    assertThat(here.run("assets refresh raw --reason mended").exits(0).out())
        .endsWith("Refreshed 2 runs; none left stale.\n");

    assertThat(here.run("assets explain end").exits(0).out())
        .containsPattern("\\| Run +\\S+ of top, DEPENDENCY_REFRESH by .*: mended")
        .contains("|- a__b day=2026-07-01", "Recorded    from outside, at /drop/2")
        .containsPattern("Invalidated by ann at \\S+: wrong");
    assertThat(here.run("assets deprecate end --reason old").exits(0).out()).contains("board");
    ProcessResult show = here.run("assets show end --json").exits(0);
    assertThat(show.at("/published/0/state")).isEqualTo("DEPRECATED");
    assertThat(show.at("/deprecation/reason")).isEqualTo("old");
    assertThat(show.each("/consumers", "contact")).containsExactly("#bi");
  }
}
