package dev.penstock.cli.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.MavenRepository;
import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.support.LineageBackend;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The project in {@code src/test/consumer}, built outside the checkout. */
record ConsumerProject(Workspace here, Path target) {
  private static final Path SOURCES = Path.of("src/test/consumer");

  static ConsumerProject build(Workspace here, MavenRepository repository, String... options)
      throws Exception {
    Path project = here.path("company");
    try (Stream<Path> files = Files.walk(SOURCES)) {
      for (Path file : files.toList()) {
        Files.copy(file, project.resolve(SOURCES.relativize(file).toString()));
      }
    }
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-Dpenstock.version=" + MavenRepository.VERSION, "package"));
    assertThat(repository.maven(here, project, arguments.toArray(String[]::new)).out())
        .doesNotContain("The POM for dev.penstock");
    return new ConsumerProject(here, project.resolve("job/target"));
  }

  List<String> jars() throws IOException {
    try (Stream<Path> jars = Files.list(target.resolve("dependency"))) {
      return jars.map(jar -> jar.getFileName().toString()).toList();
    }
  }

  String classpath() {
    return target.resolve("job.jar") + File.pathSeparator + target.resolve("dependency") + "/*";
  }

  /** Runs the job with a new store. */
  ProcessResult run(Path java, String classpath) throws Exception {
    here.set("PIPELINE_HOME", Files.createTempDirectory(target, "home").toString());
    return here.start(
            List.of(
                java.resolve("bin/java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classpath,
                "com.example.Orders",
                "--pipeline.date=2026-07-03",
                "--pipeline.json"))
        .finish();
  }

  void assertPublishes(Path java, String classpath) throws Exception {
    try (LineageBackend backend = new LineageBackend()) {
      here.set("OPENLINEAGE_URL", backend.url());
      ProcessResult run = run(java, classpath).exits(0);
      here.unset("OPENLINEAGE_URL");

      assertThat(run.at("/publication") + " " + run.at("/quality/status"))
          .isEqualTo("PUBLISHED PASSED");
      assertThat(Path.of(run.at("/outputs/0/storageRef"), "ids.csv")).hasContent("id\n7\n");
      assertThat(backend.accepted()).anyMatch(event -> event.contains("\"COMPLETE\""));
      assertThat(run.err())
          .contains("meter pipeline.attempts", "meter pipeline.boundary.calls")
          .containsPattern("refused .*org\\.jdbi")
          .doesNotContain("CANARY", "WARNING", "SLF4J");
    }
  }
}
