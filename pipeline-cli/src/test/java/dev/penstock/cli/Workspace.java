package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** A folder with a home of its own, in which the command runs as a real process. */
public final class Workspace implements AutoCloseable {
  public static final Path TARGET = Path.of("target").toAbsolutePath();

  /** Only keeps a hung test from hanging the build. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Path folder;
  private final Map<String, String> variables = new HashMap<>();
  private final List<Process> started = new ArrayList<>();

  public Workspace(Path folder) throws IOException {
    this.folder = folder.toRealPath();
    variables.put("PIPELINE_HOME", path("home").toString());
    variables.put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
  }

  /** A process that may still be running. */
  public record Launch(Process process, Path out, Path err) {
    public Result finish() throws Exception {
      return finish(PATIENCE);
    }

    Result finish(Duration patience) throws Exception {
      assertThat(process.waitFor(patience.toSeconds(), TimeUnit.SECONDS)).as("ended").isTrue();
      return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    public Result terminate() throws Exception {
      process.destroy();
      return finish();
    }
  }

  public Path path(String name) {
    return folder.resolve(name);
  }

  public void write(String name, String text) throws IOException {
    Files.writeString(path(name), text);
  }

  public String read(String name) throws IOException {
    return Files.readString(path(name));
  }

  public void set(String variable, String value) {
    variables.put(variable, value);
  }

  public void unset(String variable) {
    variables.remove(variable);
  }

  /** Writes NAME.yaml, which wraps the script and has these further keys. */
  public void script(String name, String script, String keys) throws IOException {
    write(name + ".sh", "set -eu\n" + script);
    write(
        name + ".yaml",
        "pipeline: %1$s\nowner: tests\ncommand: [sh, %1$s.sh]\n%2$s\n".formatted(name, keys));
  }

  /** Runs the command with these arguments, which are split at spaces. */
  public Result run(String arguments) throws Exception {
    return start(arguments).finish();
  }

  public Launch start(String arguments) throws IOException {
    return start(command(arguments));
  }

  /** Runs a shell script in which {@code "$@"} is the command. */
  public Result shell(String script) throws Exception {
    List<String> words = new ArrayList<>(List.of("sh", "-c", script, "sh"));
    words.addAll(command(""));
    return start(words).finish();
  }

  /** The words that start a JVM which leaves no temporary file outside this folder. */
  public List<String> java(String... arguments) {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-XX:-UsePerfData", "-Djava.io.tmpdir=" + folder));
    words.addAll(List.of(arguments));
    return words;
  }

  public Launch start(List<String> words) throws IOException {
    Path out = path(started.size() + ".out");
    Path err = path(started.size() + ".err");
    ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(
            name ->
                name.matches(
                    "(PIPELINE|AIRFLOW_CTX|DAGSTER_PIPES|OPENLINEAGE)_.*|KUBERNETES_SERVICE_HOST|CONTAINER_ID"));
    builder.environment().putAll(variables);
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    started.add(process);
    process.getOutputStream().close();
    return new Launch(process, out, err);
  }

  /** The line that a job writes to this file, once it is whole. */
  public String awaitLine(String name) throws Exception {
    await("a line in " + name, () -> Files.exists(path(name)) && read(name).endsWith("\n"));
    return read(name).strip();
  }

  /** As {@link #awaitLine(String)}, but fails as soon as the launch has ended without it. */
  public String awaitLine(String name, Launch writer) throws Exception {
    await(name, () -> Files.exists(path(name)) || !writer.process().isAlive());
    assertThat(path(name)).as("after%n%s", Files.readString(writer.err())).exists();
    return awaitLine(name);
  }

  public static void await(String what, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .withFailMessage("Gave up waiting for %s.", what)
          .isLessThan(PATIENCE);
      Thread.sleep(20);
    }
  }

  /** An orphan that has ended stays a zombie where the first process does not reap. */
  public static boolean isRunning(String pid) {
    try {
      return !Files.readString(Path.of("/proc", pid, "status")).contains("State:\tZ");
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void close() {
    for (Process process : started.stream().filter(Process::isAlive).toList()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private List<String> command(String arguments) {
    List<String> words =
        java(
            ClassArchive.OPTION,
            "-Xlog:cds*=off",
            // LauncherIT, and the making of the archive, start with verification.
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-jar",
            TARGET.resolve("pipeline-cli.jar").toString());
    if (!arguments.isEmpty()) {
      words.addAll(List.of(arguments.split(" ", -1)));
    }
    return words;
  }
}
