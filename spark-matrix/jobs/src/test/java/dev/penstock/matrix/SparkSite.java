package dev.penstock.matrix;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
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
import java.util.stream.Stream;

/** A folder with a store and a Spark configuration of its own, in which real processes run. */
final class SparkSite implements AutoCloseable {
  static final Path TARGET = Path.of("target").toAbsolutePath();
  static final Path ROOT = TARGET.resolve("../../..").normalize();
  static final Path JOBS = TARGET.resolve("jobs.jar");
  static final Path EXAMPLE = ROOT.resolve("examples/case-snapshot");

  /** Only keeps a hung test from hanging the build. */
  private static final Duration PATIENCE = Duration.ofMinutes(8);

  private final Path folder;
  private final Map<String, String> variables = new HashMap<>();
  private final List<Process> started = new ArrayList<>();

  SparkSite(Path folder, Path sparkHome) throws IOException {
    this.folder = folder.toRealPath();
    variables.put("PIPELINE_HOME", path("home").toString());
    variables.put("SPARK_HOME", sparkHome.toString());
    variables.put("SPARK_CONF_DIR", folder.toString());
    variables.put("SPARK_LOCAL_IP", "127.0.0.1");
    variables.put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    Files.copy(ROOT.resolve("spark-matrix/home/conf/log4j2.properties"), path("log4j2.properties"));
    write(
        "spark-defaults.conf",
        "spark.ui.enabled false\nspark.sql.shuffle.partitions 2\nspark.driver.host 127.0.0.1\n");
  }

  /** A process that may still be running. */
  record Launch(Process process, Path out, Path err) {
    Launch exits(int status) throws Exception {
      assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as("ended").isTrue();
      assertThat(process.exitValue()).as("the status after%n%s", printed()).isEqualTo(status);
      return this;
    }

    JsonNode json() throws IOException {
      return new ObjectMapper().readTree(out.toFile());
    }

    String printed() throws IOException {
      return Files.readString(out) + Files.readString(err);
    }

    void await(Callable<Boolean> condition) throws Exception {
      long start = System.nanoTime();
      while (!condition.call()) {
        assertThat(process.isAlive()).as("alive after%n%s", printed()).isTrue();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(PATIENCE);
        Thread.sleep(100);
      }
    }
  }

  /** Our jars and what they bring, as Maven packaged them for a job. */
  static List<Path> libraries() throws IOException {
    try (Stream<Path> jars = Files.list(TARGET.resolve("lib"))) {
      return jars.sorted().toList();
    }
  }

  static String join(List<Path> paths, String separator) {
    return paths.stream().map(Path::toString).collect(joining(separator));
  }

  Path path(String name) {
    return folder.resolve(name);
  }

  void write(String name, String text) throws IOException {
    Files.writeString(path(name), text);
  }

  void set(String variable, String value) {
    variables.put(variable, value);
  }

  /** Writes job.yaml, for a main class in these jars. */
  void define(String pipeline, String entrypoint, List<Path> jars, String keys) throws IOException {
    write(
        "job.yaml",
        "pipeline: %s\nowner: tests\nruntime: spark\nentrypoint: %s\nclasspath: ['%s']\n%s\n"
            .formatted(pipeline, entrypoint, join(jars, "', '"), keys));
  }

  /** Starts {@code pipeline run --json}. */
  Launch run(Object definition, Map<String, String> spark, String... options) throws IOException {
    List<String> words =
        java("-jar", ROOT.resolve("pipeline-cli/target/pipeline-cli.jar").toString());
    words.addAll(List.of("run", definition.toString(), "--json"));
    spark.forEach((key, value) -> words.addAll(List.of("--spark-conf", key + "=" + value)));
    words.addAll(List.of(options));
    return start(words);
  }

  static List<String> java(String... arguments) {
    List<String> words = new ArrayList<>(List.of(arguments));
    words.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    return words;
  }

  Launch start(List<String> words) throws IOException {
    Path out = path(started.size() + ".out");
    Path err = path(started.size() + ".err");
    ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
    builder.environment().keySet().retainAll(List.of("PATH", "HOME", "LANG", "LC_ALL", "TMPDIR"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().putAll(variables);
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    started.add(process);
    return new Launch(process, out, err);
  }

  RunRecord lastRun(String pipeline) {
    try (ControlPlane store =
        JdbcControlPlane.builder("jdbc:sqlite:" + path("home/store.db")).open()) {
      return store.runs().list(pipeline, 1).get(0);
    }
  }

  @Override
  public void close() {
    for (Process process : started.stream().filter(Process::isAlive).toList()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
