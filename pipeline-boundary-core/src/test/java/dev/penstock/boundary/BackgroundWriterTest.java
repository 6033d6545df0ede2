package dev.penstock.boundary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.command.CommandJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A wrapped command that exits 0 before the processes that it started have ended. */
@EnabledOnOs(OS.LINUX)
class BackgroundWriterTest {
  /** Only keeps a hung test from hanging the build. */
  private static final Duration LONG = Duration.ofMinutes(2);

  /** Stays until the test's folder is deleted, and says when it has started. */
  private static final String STAY = "touch started; while [ -e stay.sh ]; do sleep 0.05; done\n";

  @TempDir Path home;
  @AutoClose Launcher launcher;

  @BeforeEach
  void openStore() throws IOException {
    launcher = new Launcher(home);
    Files.writeString(home.resolve("stay.sh"), STAY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(echo 1; later; echo 2) >$OUT &",
        "(echo 1; later; echo 2) | cat >$OUT &",
        "echo 1 >$OUT; (later; echo 2 >>$OUT) &",
      })
  void aWriterThatEndsSoonIsWaitedFor(String script) throws IOException {
    RunResult result = launch(script, LONG);

    assertThat(result.exitCode()).as(result.summary()).isEqualTo(ExitCode.OK);
    assertThat(published()).hasContent("1\n2\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(echo 1; sh stay.sh; echo 2) >$OUT &",
        "(echo 1; sh stay.sh; echo 2) | cat >$OUT &",
        "echo 1 >$OUT; (sh stay.sh; echo 2 >>$OUT) &",
        "setsid sh stay.sh >$OUT &",
        "env -i PATH=\"$PATH\" sh stay.sh >$OUT &"
      })
  void aWriterThatGoesOnFailsTheRunAndNothingIsPublished(String script) throws IOException {
    RunResult result = launch(script + "\nstarted", Duration.ZERO);

    assertThat(result.exitCode()).isEqualTo(ExitCode.FAILED);
    assertThat(Launcher.failure(result).message())
        .contains("Cannot accept the output of 'sh': it exited 0, but", "sh (process ")
        .doesNotContain("stay.sh");
    assertThat(published()).doesNotExist();
  }

  @Test
  void aSleepAndADaemonThatWriteNothingAreKilledAndTheOutputIsPublished() throws IOException {
    RunResult result =
        launch(
            """
            echo 1 >$OUT
            sleep 300 &
            until [ "$(cat /proc/$!/comm)" = sleep ]; do sleep 0.01; done
            setsid sh stay.sh <$OUT &
            started
            """,
            Duration.ZERO);

    assertThat(result.exitCode()).as(result.summary()).isEqualTo(ExitCode.OK);
    assertThat(published()).hasContent("1");
  }

  private RunResult launch(String script, Duration patience) throws IOException {
    Files.writeString(
        home.resolve("job.sh"),
        """
        OUT=$PIPELINE_OUTPUT_DIR/rows
        later() { while kill -0 $$ 2>/dev/null; do sleep 0.02; done; sleep 0.2; }
        started() { until [ -e started ]; do sleep 0.01; done; }
        """
            + script);
    Path definition =
        Files.writeString(
            home.resolve("job.yaml"),
            "{pipeline: job, owner: me, command: [sh, job.sh], outputs: [{asset: out}]}");
    return launcher.launch(
        RunRequest.builder(Definition.load(definition)).key("1"),
        new CommandJob(home, List.of(), false, patience));
  }

  private Path published() {
    return home.resolve("assets/out/current/rows");
  }
}
