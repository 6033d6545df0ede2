package dev.penstock.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EffectsIT extends WorkspaceTestBase {
  @BeforeEach
  void defineADeliveryThatFailsUntilItIsFixed() throws IOException {
    here.write("deliver.sh", "cat \"$PIPELINE_OUTPUT_DIR/data\" >>sent; [ -e fixed ]\n");
    here.script(
        "job",
        "echo rows >\"$PIPELINE_OUTPUT_DIR/data\"",
        "outputs: [{asset: out}]\nafter_publish: {command: [sh, deliver.sh]}");
  }

  @Test
  void aDeliveryOfUnknownOutcomeIsRepeatedOnlyOnceItIsSettledAsNotLanded() throws Exception {
    String id = here.run("run job.yaml --json").exits(1).at("/runId");
    here.write("fixed", "");

    assertThat(here.run("run job.yaml").exits(1).out()).contains("pipeline effects settle " + id);
    assertThat(here.run("effects list").exits(0).out())
        .containsPattern(id + " +job +after_publish +UNKNOWN");
    assertThat(here.read("sent")).isEqualTo("rows\n");

    here.run("effects settle " + id + " after_publish --not-landed --reason checked").exits(0);
    here.run("run job.yaml").exits(0);
    assertThat(here.read("sent")).isEqualTo("rows\nrows\n");
    assertThat(here.run("effects list --json --run " + id).exits(0).each("", "state"))
        .containsExactly("LANDED");
  }

  @Test
  void oneSettledAsLandedIsNotRepeatedAndIsAudited() throws Exception {
    String id = here.run("run job.yaml --key k --json").exits(1).at("/runId");
    String settle = "effects settle " + id + " after_publish --reason seen --as ada";

    assertThat(here.run(settle).exits(2).err()).contains("either --landed or --not-landed");
    here.run(settle + " --landed").exits(0);
    here.run("run job.yaml --key k").exits(0);

    assertThat(here.read("sent")).isEqualTo("rows\n");
    assertThat(here.run("effects list --json").exits(0).json()).isEmpty();
    assertThat(here.run("audit " + id).exits(0).out()).containsPattern("ada .*settled.*seen");
  }
}
