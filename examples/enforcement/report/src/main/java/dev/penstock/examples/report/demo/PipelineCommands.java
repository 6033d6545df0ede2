package dev.penstock.examples.report.demo;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Runs the {@code pipeline} command, as an operator would. */
final class PipelineCommands implements AutoCloseable {
  private static final String JAR = "pipeline-cli/target/pipeline-cli.jar";
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Path home;
  private final Map<String, String> variables;
  private final Map<Path, Process> streams = new ConcurrentHashMap<>();

  PipelineCommands(Path home, Map<String, String> variables) {
    this.home = home;
    this.variables = variables;
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Launches a stream, which gets a JVM and a classpath of its own. */
  void launch(Path definition) throws IOException {
    Path log = home.resolve(definition.getFileName() + ".log");
    streams.put(log, command("run", definition.toString()).redirectOutput(log.toFile()).start());
  }

  /** Returns what a command prints. */
  String output(String... args) throws IOException, InterruptedException {
    Process process = command(args).start();
    String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException("Cannot go on: " + text);
    }
    return text.replaceFirst("NOTE: Picked up .*\\R", "");
  }

  void requireRunning() {
    streams.forEach(
        (log, stream) -> {
          if (!stream.isAlive()) {
            throw new IllegalStateException(
                "Cannot go on: a stream has ended. Its log is " + log + ".");
          }
        });
  }

  /** Waits for streams that were told to stop. */
  void awaitStopped() throws InterruptedException {
    for (Map.Entry<Path, Process> stream : streams.entrySet()) {
      if (!stream.getValue().waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)
          || stream.getValue().exitValue() != 0) {
        throw new IllegalStateException(
            "A stream did not stop cleanly. Its log is " + stream.getKey() + ".");
      }
    }
  }

  /** Ends any stream that still runs, as after a failure or Ctrl-C. */
  @Override
  public void close() {
    streams
        .values()
        .forEach(
            stream -> {
              stream.descendants().forEach(ProcessHandle::destroyForcibly);
              stream.destroyForcibly();
            });
  }

  private ProcessBuilder command(String... args) {
    List<String> line =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-jar", JAR));
    line.addAll(List.of(args));
    ProcessBuilder builder = new ProcessBuilder(line).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("PIPELINE_"));
    builder.environment().putAll(variables);
    builder.environment().put("PIPELINE_HOME", home.toString());
    // These JVMs end too soon to gain from the optimising compiler.
    builder.environment().put("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    return builder;
  }
}
