package dev.penstock.runtime.internal.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.runtime.internal.worker.ProcessTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class LeftoverProcessesTest {
  @TempDir Path folder;

  @Test
  void aDaemonIsUnfinishedWorkOnlyWhereItMayBeLoadingATable() throws Exception {
    try (ChildProcess command = leaveBehind("setsid", ProcessTable.SYSTEM)) {
      assertThat(new LeftoverProcesses(command, List.of(), false).await(Duration.ZERO)).isEmpty();
      assertThat(new LeftoverProcesses(command, List.of(), true).await(Duration.ZERO)).isPresent();
    }
  }

  @Test
  void aDaemonThatAppendsNowAndThenIsUnfinishedWork() throws Exception {
    String script =
        "setsid sh -c 'while echo row >>rows; do sleep 0.05; done' & until [ -e rows ]; do sleep 0.01; done";
    try (ChildProcess command =
        ChildProcess.start(
            new ProcessBuilder("sh", "-c", script).directory(folder.toFile()),
            false,
            Optional.empty())) {
      assertThat(command.waitFor()).isZero();

      assertThat(
              new LeftoverProcesses(command, List.of(folder.toRealPath()), false)
                  .await(Duration.ofSeconds(2)))
          .isPresent();
    }
  }

  @Test
  void withoutProcAnOrphanIsFoundThroughPs() throws Exception {
    assumeTrue(Files.isExecutable(Path.of("/bin/ps")));

    try (ChildProcess command = leaveBehind("", new ProcessTable(folder.resolve("no-proc")))) {
      assertThat(new LeftoverProcesses(command, List.of(folder), false).await(Duration.ZERO))
          .hasValueSatisfying(clause -> assertThat(clause).contains("sh (process "));
    }
  }

  @Test
  void aFileThatAJavaJobsGrandchildIsWritingIsFound() throws Exception {
    ProcessBuilder writer =
        new ProcessBuilder("sh", "-c", "(exec 3>rows; mkdir started; sleep 300); true");

    try (ChildProcess child =
        ChildProcess.start(writer.directory(folder.toFile()), false, Optional.empty())) {
      while (!Files.exists(folder.resolve("started"))) {
        assertThat(child.endsWithin(Duration.ofMillis(10))).isFalse();
      }
      Path output = folder.toRealPath();
      assertThat(ProcessTable.SYSTEM.unclosedFile(List.of(output)))
          .contains(output.resolve("rows"));
    }
  }

  private ChildProcess leaveBehind(String prefix, ProcessTable processes) throws Exception {
    String script =
        prefix
            + " sh -c 'touch started; while [ -e started ]; do sleep 0.05; done' &"
            + " until [ -e started ]; do sleep 0.01; done";
    ChildProcess command =
        ChildProcess.start(
            new ProcessBuilder("sh", "-c", script).directory(folder.toFile()),
            false,
            Optional.empty(),
            processes);
    assertThat(command.waitFor()).isZero();
    return command;
  }
}
