package dev.penstock.runtime.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ChildCpuMeterTest {
  /**
   * Works in a subshell, and has the shell write what its children have used, as in "0m0.21s
   * 0m0.01s".
   */
  private static final String WORK =
      "(i=0; while [ $i -lt $0 ]; do i=$((i + 1)); done); times >\"$1\"";

  @TempDir Path folder;

  @Test
  void childrenThatRunTogetherEachGetTheirOwnTime() throws Exception {
    try (ChildProcess busy = start(150_000, "busy");
        ChildProcess light = start(30_000, "light")) {
      light.waitFor();
      busy.waitFor();

      assertThat(busy.cpuTime().toMillis())
          .isPositive()
          .isCloseTo(reported("busy"), Offset.offset(50L));
      assertThat(light.cpuTime().toMillis()).isCloseTo(reported("light"), Offset.offset(50L));
    }
  }

  private ChildProcess start(int rounds, String name) {
    return ChildProcess.start(
        new ProcessBuilder("sh", "-c", WORK, "" + rounds, folder.resolve(name).toString()),
        false,
        Optional.empty());
  }

  private long reported(String name) throws IOException {
    return Pattern.compile("m([\\d.]+)s")
        .matcher(Files.readString(folder.resolve(name)).replace(',', '.'))
        .results()
        .mapToLong(time -> Math.round(1000 * Double.parseDouble(time.group(1))))
        .sum();
  }
}
