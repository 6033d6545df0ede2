package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PromotedInputsIT extends InWorkspace {
  @Test
  void anInputThatWouldStayBehindInTheOldFolderIsRefused() throws Exception {
    here.script("job", "true", "inputs: [{asset: raw, external: true, location: data/raw}]");
    here.run("deploy job.yaml").exits(0);

    Result refused =
        here.run("promote job --to jdbc:sqlite:production.db --folder /srv/jobs").exits(2);

    assertThat(refused.err()).contains("its input raw lies in " + here.path(""), "${env:NAME}");
  }
}
