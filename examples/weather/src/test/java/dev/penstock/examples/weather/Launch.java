package dev.penstock.examples.weather;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** One {@code pipeline run --json} as a real process, and the run that it printed. */
record Launch(JsonNode run) {
  /** Fails unless the command exits with {@code status}. */
  static Launch of(Path home, int status, String... arguments) throws Exception {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-jar", "../../pipeline-cli/target/pipeline-cli.jar", "run", "--json"));
    words.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(words);
    Map<String, String> variables = builder.environment();
    variables
        .keySet()
        .removeIf(name -> name.matches("PIPELINE_.*|KUBERNETES_SERVICE_HOST|CONTAINER_ID"));
    variables.put("PIPELINE_HOME", home.toString());
    variables.put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData");
    Path out = home.resolve("out");
    Path err = home.resolve("err");
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("ended").isTrue();
    } finally {
      process.destroy();
    }
    assertThat(process.exitValue())
        .as("the status after%n%s%s", Files.readString(out), Files.readString(err))
        .isEqualTo(status);
    return new Launch(new ObjectMapper().readTree(out.toFile()));
  }

  static Launch daily(Path home, int status, String definition, Path input, String day)
      throws Exception {
    return of(home, status, definition, "--date", day, "--param", "input=" + input);
  }

  String at(String pointer) {
    return run.requiredAt(pointer).asText();
  }

  /** The run's status, publication and quality. */
  String states() {
    return String.join(" ", at("/status"), at("/publication"), at("/quality/status"));
  }

  /** What each check that did not pass observed. */
  Map<String, Integer> findings() {
    Map<String, Integer> findings = new TreeMap<>();
    for (JsonNode check : run.requiredAt("/quality/checks")) {
      if (!check.required("outcome").asText().equals("PASSED")) {
        findings.put(check.required("id").asText(), check.required("observed").asInt());
      }
    }
    return findings;
  }

  List<String> lines(String file) throws IOException {
    return Files.readAllLines(Path.of(at("/outputs/0/storageRef"), file));
  }
}
