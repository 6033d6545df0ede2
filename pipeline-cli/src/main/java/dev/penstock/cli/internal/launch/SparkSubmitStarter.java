package dev.penstock.cli.internal.launch;

import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Builds the {@code spark-submit} command line for a job. The driver runs on this machine, since
 * only here does it get our variables and signals, see the definition, and write its report.
 */
final class SparkSubmitStarter {
  private SparkSubmitStarter() {}

  static ProcessBuilder process(
      PipelineSpec.ProgramSpec program,
      List<String> settings,
      JobMainClass main,
      List<String> arguments)
      throws IOException {
    Map<String, String> conf = SparkSettings.of(program, settings);
    List<String> jars = jars(main);
    List<String> command = new ArrayList<>();
    command.add(script(main, System.getenv()).toString());
    command.addAll(List.of("--deploy-mode", "client", "--class", main.name()));
    command.addAll(List.of("--name", conf.getOrDefault("spark.app.name", main.pipelineId())));
    conf.forEach((key, value) -> command.addAll(List.of("--conf", key + "=" + value)));
    // The option --jars overrides spark.jars, so that setting's jars are added to it.
    List<String> others = new ArrayList<>(jars.subList(1, jars.size()));
    if (conf.containsKey("spark.jars")) {
      others.add(conf.get("spark.jars"));
    }
    if (!others.isEmpty()) {
      command.addAll(List.of("--jars", String.join(",", others)));
    }
    command.add(jars.get(0));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    // This limits local[*]. A Spark setting would replace the site's own driver options.
    if (program.maxParallelism().isPresent()) {
      String limit = "-XX:ActiveProcessorCount=" + program.maxParallelism().get();
      builder
          .environment()
          .merge("SPARK_SUBMIT_OPTS", limit, (theirs, ours) -> theirs + " " + ours);
    }
    return builder;
  }

  private static Path script(JobMainClass main, Map<String, String> variables) {
    String home = variables.getOrDefault("SPARK_HOME", "");
    if (!home.isEmpty()) {
      Path script = Path.of(home, "bin", "spark-submit").toAbsolutePath();
      if (!isProgram(script)) {
        throw main.cannotStart(
            "SPARK_HOME is %s, which has no bin/spark-submit to run. Set it to Spark's folder."
                .formatted(home));
      }
      return script;
    }
    return Stream.of(variables.getOrDefault("PATH", "").split(File.pathSeparator))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder, "spark-submit").toAbsolutePath())
        .filter(SparkSubmitStarter::isProgram)
        .findFirst()
        .orElseThrow(
            () ->
                main.cannotStart(
                    "it runs on Spark, and there is no spark-submit on the PATH. Set SPARK_HOME to Spark's folder."));
  }

  private static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  private static List<String> jars(JobMainClass main) throws IOException {
    List<Path> jars = new ArrayList<>();
    for (Path entry : main.classpath()) {
      if (entry.endsWith("*")) {
        try (Stream<Path> files = Files.list(entry.resolveSibling(""))) {
          files.filter(SparkSubmitStarter::isJar).sorted().forEach(jars::add);
        }
      } else if (Files.isDirectory(entry)) {
        throw main.cannotStart(
            "%s is a folder, and Spark sends only jars to its executors. Put the job's jar on the classpath."
                .formatted(entry));
      } else {
        jars.add(entry);
      }
    }
    if (jars.isEmpty()) {
      throw main.cannotStart("there is no jar on its classpath. Build the job first.");
    }
    return jars.stream().map(jar -> uri(main, jar)).distinct().toList();
  }

  private static boolean isJar(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".jar");
  }

  private static String uri(JobMainClass main, Path jar) {
    Path whole = jar.toAbsolutePath().normalize();
    if (whole.toString().matches("(?s).*[,*?\\[{].*")) {
      throw main.cannotStart(
          "spark-submit would read %s as a list or a pattern. Move it to a path without , * ? [ or {."
              .formatted(whole));
    }
    return whole.toUri().toString();
  }
}
