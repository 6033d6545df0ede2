package dev.penstock.cli.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import dev.penstock.support.LineageBackend;
import dev.penstock.support.LineageSpec;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LineageIT extends WorkspaceTestBase {
  private final LineageBackend backend = new LineageBackend();

  @BeforeEach
  void configure() throws IOException {
    here.write("none.yml", "");
    here.set("OPENLINEAGE_CONFIG", "none.yml");
    here.set("OPENLINEAGE_URL", backend.url());
  }

  @AfterEach
  void validate() {
    backend.close();
    LineageSpec.require(backend.posts().stream().map(LineageBackend.ReceivedPost::body).toList());
  }

  @Test
  void aBacklogShowsAndIsFlushedOnce() throws Exception {
    here.script("job", "echo a >\"$PIPELINE_OUTPUT_DIR/a\"", "outputs: [{asset: out}]");
    here.set("OPENLINEAGE_URL", LineageBackend.down());
    String id = here.run("run job.yaml --json").exits(0).at("/runId");
    assertThat(here.run("lineage status").exits(0).out())
        .startsWith("Waiting: 2 events, the oldest from");
    assertThat(here.run("lineage flush").exits(75).err()).contains("it refused the connection");

    here.set("OPENLINEAGE_URL", backend.url());
    assertThat(here.run("lineage flush --json").exits(0).at("/delivered")).isEqualTo("2");
    assertThat(here.run("lineage flush --json").exits(0).at("/delivered")).isEqualTo("0");

    assertThat(types()).containsExactly("START", "COMPLETE");
    assertThat(here.run("lineage export --run " + id).exits(0).out().lines())
        .containsExactlyElementsOf(backend.accepted());
  }

  @Test
  void aBackendThatHangsDoesNotHoldTheJobOrChangeItsCode() throws Exception {
    // Longer than the workspace waits, so only the flush's own deadline can end the job in time.
    here.set("OPENLINEAGE__TRANSPORT__TIMEOUT_IN_MILLIS", "3600000");
    backend.answer(body -> LineageBackend.HANG);
    here.script("job", "until [ -f go ]; do sleep 0.1; done; exit 75", "");
    Workspace.Launch launch = here.start("run job.yaml");
    Workspace.await("the start", () -> !backend.posts().isEmpty());
    here.write("go", "");

    assertThat(launch.finish().exits(75).err())
        .contains("Stopped waiting for openlineage, with 2 events left");

    backend.answer(body -> 200);
    here.run("lineage flush").exits(0);
    assertThat(types()).containsExactly("START", "FAIL");
  }

  @Test
  void recoveryEndsTheAttemptOfAKilledJob() throws Exception {
    here.script(
        "job",
        "while [ ! -f go ] && [ -f job.sh ]; do sleep 0.1; done",
        "runtime_config: {lease: PT1S}");
    Workspace.Launch launch = here.start("run job.yaml");
    Workspace.await(
        "the start is acknowledged",
        () ->
            !backend.posts().isEmpty()
                && here.run("lineage status --json").at("/backlog").equals("0"));
    launch.process().destroyForcibly().waitFor();
    here.write("go", "");

    Workspace.await(
        "the lease runs out", () -> !here.run("recover --json").exits(0).json().isEmpty());
    here.run("lineage flush").exits(0);

    assertThat(types()).containsExactly("START", "FAIL");
    assertThat(backend.accepted().get(1)).contains("ATTEMPT_LOST", "its worker died");
  }

  @Test
  void unconfiguredItLoadsNothingAndCanStillBeSentLater() throws Exception {
    here.set("OPENLINEAGE_URL", "");
    here.script("job", "true", "");
    here.shell(
            "JAVA_TOOL_OPTIONS=\"$JAVA_TOOL_OPTIONS -Xlog:class+load:file=classes\" \"$@\" run job.yaml")
        .exits(0);
    assertThat(here.read("classes"))
        .contains("dev.penstock.runtime.Run ")
        .doesNotContain("dev.penstock.lineage.", "shaded.openlineage");
    assertThat(here.run("lineage flush").exits(2).err()).contains("Set OPENLINEAGE_URL");

    here.set("OPENLINEAGE_URL", backend.url());
    here.run("lineage flush --all").exits(0);
    assertThat(types()).containsExactly("START", "COMPLETE");
  }

  private List<String> types() {
    return backend.accepted().stream()
        .map(event -> event.replaceFirst(".*\"eventType\":\"(\\w+)\".*", "$1"))
        .toList();
  }
}
