package dev.penstock.boundary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.RunRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The store has the totals of a version's files, and their names are read on demand. */
class VersionFilesTest {
  @TempDir Path home;
  @AutoClose Launcher launcher;
  private RunRecord listed;

  @BeforeEach
  void publish() {
    launcher = new Launcher(home);
    launcher.definition.output(Output.of("orders"));
    launcher.succeed(
        run -> {
          Path folder = run.output("orders").directory();
          Files.writeString(folder.resolve("canary.csv"), "abc");
          Files.writeString(Files.createDirectory(folder.resolve("eu")).resolve("canary.csv"), "a");
        });
    listed = launcher.store.runs().list(10).get(0);
  }

  @Test
  void aListOfRunsCarriesTotalsAndNoFileNames() {
    Materialization version = listed.outputs().get(0);

    assertThat(JsonCodec.write(listed.outputs()))
        .contains(version.storageRef())
        .doesNotContain("canary");
    assertThat(version.fileCount()).isEqualTo(2);
    assertThat(version.sizeBytes()).isEqualTo(4);
    assertThat(version.files()).isEqualTo(Map.of("canary.csv", 3L, "eu/canary.csv", 1L));
  }

  @Test
  void filesThatAreOutOfReachOrIncompleteAreAnErrorAndNotAShorterList() throws IOException {
    Materialization version = listed.outputs().get(0);

    Files.delete(Path.of(version.storageRef(), "canary.csv"));
    assertThatThrownBy(version::files).hasMessageContaining("no longer holds what was sealed");
    Files.move(home.resolve("assets"), home.resolve("unmounted"));
    assertThatThrownBy(version::files)
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining("does not exist. Ask on a machine that reaches them");
  }
}
