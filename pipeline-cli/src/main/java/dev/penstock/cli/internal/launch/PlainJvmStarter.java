package dev.penstock.cli.internal.launch;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds the command line that starts a job with the same Java as this command. */
final class PlainJvmStarter {
  private PlainJvmStarter() {}

  static ProcessBuilder process(
      PipelineSpec.ProgramSpec program, JobMainClass main, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // Without this, Java 24 and later warn when SQLite or DuckDB loads its native library.
    if (Runtime.version().feature() >= 24) {
      command.add("--enable-native-access=ALL-UNNAMED");
    }
    program.memoryBytes().ifPresent(bytes -> command.add("-Xmx" + (bytes >> 20) + "m"));
    program.maxParallelism().ifPresent(count -> command.add("-XX:ActiveProcessorCount=" + count));
    command.add("-cp");
    command.add(main.classpath().stream().map(Path::toString).collect(joining(File.pathSeparator)));
    command.add(main.name());
    command.addAll(arguments);
    return new ProcessBuilder(command);
  }
}
