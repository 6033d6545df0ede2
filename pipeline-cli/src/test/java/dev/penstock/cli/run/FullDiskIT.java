package dev.penstock.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A folder that cannot be used is a passing failure that names its cause. */
class FullDiskIT extends WorkspaceTestBase {
  @BeforeEach
  void define() throws IOException {
    here.script("job", "touch ran", "");
  }

  /** A limit on the size of files fails a write as a full disk does, and needs no privilege. */
  @Test
  void aTemporaryFolderWithNoRoomStopsALaunchOnSqlite() throws Exception {
    ProcessResult full = here.shell("ulimit -f 100; exec \"$@\" run job.yaml --key 1").exits(75);

    assertThat(full.err()).contains("SQLite's library cannot be unpacked in the temporary folder");
    assertThat(here.path("ran")).doesNotExist();
  }

  @Test
  void aTemporaryFolderWithNoRoomStopsAJavaJobBeforeItStarts() throws Exception {
    here.write("java.yaml", "pipeline: java\nowner: tests\nentrypoint: a.Job\nclasspath: [.]\n");

    ProcessResult full = here.shell("ulimit -f 100; exec \"$@\" run java.yaml --key 1").exits(75);

    assertThat(full.err()).contains("its report cannot be kept in the temporary folder");
  }

  @Test
  void aMissingTemporaryFolderIsNamed() throws Exception {
    here.set("JAVA_TOOL_OPTIONS", "-Dorg.sqlite.tmpdir=" + here.path("gone"));

    assertThat(here.run("runs list").exits(75).err())
        .contains(here.path("gone") + ", as there is no such folder");
  }
}
