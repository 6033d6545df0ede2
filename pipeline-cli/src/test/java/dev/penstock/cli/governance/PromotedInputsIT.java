package dev.penstock.cli.governance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import org.junit.jupiter.api.Test;

class PromotedInputsIT extends WorkspaceTestBase {
  @Test
  void anInputThatWouldStayBehindInTheOldFolderIsRefused() throws Exception {
    here.script("job", "true", "inputs: [{asset: raw, external: true, location: data/raw}]");
    here.run("deploy job.yaml").exits(0);

    ProcessResult refused =
        here.run("promote job --to jdbc:sqlite:production.db --folder /srv/jobs").exits(2);

    assertThat(refused.err()).contains("its input raw lies in " + here.path(""), "${env:NAME}");
  }
}
