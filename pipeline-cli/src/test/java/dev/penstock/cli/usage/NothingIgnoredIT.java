package dev.penstock.cli.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A word or a file that the command cannot use is refused, and never passed over. */
class NothingIgnoredIT extends WorkspaceTestBase {
  @Test
  void aMistypedStoreIsNotMadeByACommandThatNeedsOne() throws Exception {
    assertThat(here.run("store export backup --store jdbc:sqlite:typo.db").exits(2).err())
        .contains("typo.db: there is no such file");
    assertThat(here.path("typo.db")).doesNotExist();
    assertThat(here.path("backup")).doesNotExist();
  }

  @Test
  void aDashOrAnEmptyWordIsNoFile() throws Exception {
    assertThat(here.run("check c.yaml d.csv --junit -").exits(2).err())
        .contains("Cannot use - as --junit");
    assertThat(here.run("deploy ").exits(2).err()).contains("Cannot use PATH: its value is empty");
  }

  @Test
  void aFolderIsNotDeployedWithoutADefinitionThatHasLostItsText() throws Exception {
    here.script("whole", "true", "");
    here.script("odd", "true", "kind: batch");
    here.write("emptied.yaml", "\n");
    here.write("disabled.yaml", "---\n# pipeline: disabled\n");
    here.write("compose.yaml", "services: {}\n");
    Files.createSymbolicLink(here.path("moved.yaml"), Path.of("nowhere.yaml"));

    assertThat(here.run("deploy .").exits(2).err())
        .contains("emptied.yaml", "disabled.yaml", "moved.yaml", "unknown key 'kind'")
        .doesNotContain("compose.yaml", "whole.yaml");
  }

  @Test
  void theOptionsOfAStoreAreRefusedWhereTheyWouldDoNothing() throws Exception {
    here.write("secret", "hunter2");

    assertThat(here.run("schedule job.yaml --as someone").exits(2).err())
        .contains("it does not take '--as'");
    assertThat(here.run("--env prod schedule job.yaml").exits(2).err())
        .contains("Cannot use --env: 'pipeline schedule' opens no store.");
    assertThat(here.run("runs list --token-file secret").exits(2).err())
        .contains("only a server takes a token");
    assertThat(here.run("runs list --store-password-file secret").exits(2).err())
        .contains("only a PostgreSQL store has a password");
  }

  @Test
  void aPartitionOfAKnownAssetIsRecordedByItsValue() throws Exception {
    here.run("assets record raw --location /drop/1 --partition day=2026-07-01").exits(0);
    assertThat(here.run("assets record whole --location /drop --grain week").exits(2).err())
        .contains("Add --partition");

    assertThat(
            here.run("assets record raw --location /drop/2 --partition 2026-07-02 --json")
                .exits(0)
                .at("/partition"))
        .isEqualTo("day=2026-07-02");
  }
}
