package dev.penstock.cli.asset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class VerifyIT extends WorkspaceTestBase {
  @Test
  void exitsZeroWhileAllIsWholeAndThreeOnceAFileHasChanged() throws Exception {
    here.script("job", "echo 1 >\"$PIPELINE_OUTPUT_DIR/a.csv\"", "outputs: [{asset: out}]");
    here.run("run job.yaml --key 1").exits(0);
    ProcessResult whole = here.run("assets verify out --json").exits(0);
    assertThat(whole.at("/whole")).isEqualTo("true");
    assertThat(whole.each("/versions", "basis")).containsExactly("MANIFEST");

    Files.delete(here.path("home/assets/out/current/a.csv"));
    here.write("home/assets/out/current/a.csv", "2\n");

    assertThat(here.run("assets verify out").exits(3).out())
        .isEqualTo("out is not as it was published, 1 difference:\n  a.csv has changed\n");
  }
}
