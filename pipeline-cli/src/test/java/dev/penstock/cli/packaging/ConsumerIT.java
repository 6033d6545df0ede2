package dev.penstock.cli.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.InstalledJdks;
import dev.penstock.cli.fixture.MavenRepository;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A company's build, whose BOM imports ours and holds shared libraries at their lowest. */
class ConsumerIT extends WorkspaceTestBase {
  @Test
  void itsJobRunsOnEachJava() throws Exception {
    ConsumerProject consumer =
        ConsumerProject.build(here, MavenRepository.ofThisBuild(here.path("repository")));

    assertThat(consumer.jars())
        .contains("micrometer-core-1.9.17.jar", "slf4j-api-1.7.36.jar", "jdbi3-core-3.39.1.jar")
        .noneMatch(
            jar ->
                jar.matches("(jackson|snakeyaml|openlineage|duckdb|kafka|junit|test-support).*"));
    for (Path java : InstalledJdks.all()) {
      consumer.assertPublishes(java, consumer.classpath());
    }
  }
}
