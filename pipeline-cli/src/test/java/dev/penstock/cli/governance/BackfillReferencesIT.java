package dev.penstock.cli.governance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import org.junit.jupiter.api.Test;

class BackfillReferencesIT extends WorkspaceTestBase {
  @Test
  void aReferenceIsResolvedOnlyUnderTheHomeThatGaveIt() throws Exception {
    here.script("job", "echo \"$PIPELINE_PARAM_P\" >>seen; test -e mended", "");
    here.set("PIPELINE_STORE", "jdbc:sqlite:shared.db");
    here.set("SECRET", "first");
    String id =
        here.run(
                "backfill job.yaml --from 2026-07-01 --to 2026-07-01 --param p=${env:SECRET} --json")
            .exits(1)
            .at("/backfillId");
    here.write("mended", "");

    here.set("SECRET", "second");
    ProcessResult elsewhere =
        here.run("backfills resume " + id + " --retry-failed --home other").exits(2);
    here.set("SECRET", "third");
    here.run("backfills resume " + id).exits(0);

    assertThat(elsewhere.err()).contains("nor from a launch on this machine");
    assertThat(here.read("seen").lines()).containsExactly("first", "third");
  }
}
