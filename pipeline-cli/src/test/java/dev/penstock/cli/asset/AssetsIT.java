package dev.penstock.cli.asset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class AssetsIT extends WorkspaceTestBase {
  private static final String WRITE = "echo \"$PIPELINE_RUN_ID\" >\"$PIPELINE_OUTPUT_DIR/data\"";
  private static final String DAILY = "outputs: [{asset: sales, partition_key: day}]";

  @Test
  void showsWhatIsPublishedAndWhatItReplaced() throws Exception {
    here.script("job", WRITE, DAILY);
    String launch = "run job.yaml --date 2026-07-01 --json";
    String old = here.run(launch).exits(0).at("/runId");
    String current = here.run(launch + " --reprocess --reason late").exits(0).at("/runId");

    ProcessResult list = here.run("assets list --json").exits(0);
    assertThat(list.each("", "asset")).containsExactly("sales");
    assertThat(list.at("/0/latest/partition")).isEqualTo("day=2026-07-01");
    ProcessResult show = here.run("assets show sales --json").exits(0);
    assertThat(show.each("/published", "runId")).containsExactly(current);
    assertThat(show.each("/history", "runId")).containsExactly(current, old);
    assertThat(here.run("assets show sales").exits(0).out()).containsPattern("REPLACED .*" + old);

    String one = here.run("assets path sales --partition day=2026-07-01").exits(0).out().strip();
    assertThat(Path.of(one, "data")).hasContent(current);
    String all = here.run("assets path sales --json").exits(0).at("/path");
    assertThat(Path.of(all, "day=2026-07-01", "data")).hasContent(current);
    ProcessResult none = here.run("assets path sales --partition 2026-07-02").exits(1);
    assertThat(none.out()).isEmpty();
    assertThat(none.err()).contains("sales day=2026-07-02: nothing is published there");
    assertThat(here.run("assets show sails").exits(2).err()).contains("(closest: sales)");
  }

  @Test
  void recordedDataReleasesARunThatWaitsForIt() throws Exception {
    here.write("delivery.csv", "id\n1\n");
    here.script("job", "cp \"$PIPELINE_INPUT_RAW\" seen", "inputs: [{asset: raw}]");
    assertThat(here.run("run job.yaml --json").exits(6).at("/status")).isEqualTo("WAITING");

    ProcessResult recorded = here.run("assets record raw --location delivery.csv --rows 1 --json");
    assertThat(recorded.exits(0).at("/storageRef")).isEqualTo(here.path("delivery.csv").toString());
    assertThat(recorded.at("/recordCount")).isEqualTo("1");
    assertThat(recorded.at("/fenced")).isEqualTo("false");
    here.run("run job.yaml").exits(0);
    assertThat(here.read("seen")).isEqualTo("id\n1\n");
  }

  @Test
  void anotherPipelinePublishesOnlyAfterATransfer() throws Exception {
    here.script("old", WRITE, DAILY);
    here.script("new", WRITE, DAILY);
    here.run("run old.yaml --date 2026-07-01").exits(0);
    assertThat(here.run("run new.yaml --date 2026-07-02").exits(2).err()).contains("transfer");

    ProcessResult moved =
        here.run("assets transfer sales --to new --reason rewrite --json").exits(0);
    assertThat(moved.at("/producer")).isEqualTo("new");
    ProcessResult audit = here.run("audit sales --limit 1 --json").exits(0);
    assertThat(audit.each("", "action")).containsExactly("asset.transferred");
    assertThat(audit.at("/0/detail")).isEqualTo("from old to new: rewrite");
    assertThat(here.run("run new.yaml --date 2026-07-02 --json").exits(0).at("/publication"))
        .isEqualTo("PUBLISHED");
  }

  @Test
  void aVersionAtAUriIsNamedWithoutBeingLookedFor() throws Exception {
    here.script(
        "remote",
        "echo a >\"$PIPELINE_OUTPUT_DIR/a\"",
        "outputs: [{asset: far, partition_key: day, location: lake}]");
    here.run("run remote.yaml --date 2026-07-03").exits(0);
    // Only a Spark job can publish there, and the command has no Spark.
    try (Connection store =
            DriverManager.getConnection("jdbc:sqlite:" + here.path("home/store.db"));
        Statement statement = store.createStatement()) {
      statement.execute("UPDATE pipeline_version SET storage_ref = 's3a://lake/v1'");
      statement.execute(
          "UPDATE pipeline_asset SET layout = json_set(layout, '$.location', 's3a://lake')");
    }

    assertThat(here.run("assets path far --partition day=2026-07-03").exits(0).out())
        .isEqualTo("s3a://lake/v1\n");
    assertThat(here.run("assets path far").exits(2).err()).contains("Add --partition");
  }
}
