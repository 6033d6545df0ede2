package dev.penstock.server.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Prometheus's own checker. A test that calls it is skipped where it is not on the PATH. */
final class Promtool {
  private Promtool() {}

  /** Fails unless it exits 0, and returns what it printed. */
  static String run(Path scratch, String input, String... arguments)
      throws IOException, InterruptedException {
    Optional<Path> program =
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
            .map(folder -> Path.of(folder, "promtool"))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(program.isPresent(), "promtool is not installed");
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(Stream.of(program.get().toString()), Stream.of(arguments)).toList())
            .redirectInput(Files.writeString(scratch.resolve("input"), input).toFile())
            .redirectErrorStream(true);
    builder.environment().put("TMPDIR", scratch.toString());
    Process process = builder.start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(said).isZero();
    return said;
  }
}
