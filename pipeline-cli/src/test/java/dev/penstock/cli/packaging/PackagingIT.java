package dev.penstock.cli.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.PackagedJars;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PackagingIT {
  @Test
  void everyJarHasAModuleNameOfItsOwn() throws IOException {
    List<String> names =
        PackagedJars.ours().stream()
            .flatMap(jar -> ModuleFinder.of(jar).findAll().stream())
            .map(module -> module.descriptor().name())
            .toList();
    assertThat(names)
        .hasSameSizeAs(PackagedJars.ours())
        .contains("dev.penstock.cli", "dev.penstock.runtime", "dev.penstock.internal.shaded")
        .allMatch(name -> name.startsWith("dev.penstock."))
        .doesNotHaveDuplicates();
  }

  @Test
  void theShadedJarsHoldOnlyRelocatedClassesAndShareNone() throws IOException {
    List<String> classes = new ArrayList<>();
    for (Path jar : PackagedJars.shaded()) {
      classes.addAll(PackagedJars.classesIn(jar));
    }
    assertThat(classes)
        .anyMatch(name -> name.contains("/openlineage/"))
        .allMatch(name -> name.startsWith("dev/penstock/internal/shaded/"))
        .doesNotHaveDuplicates();
  }

  @Test
  void theCommandCarriesNothingOfSpark() throws IOException {
    assertThat(PackagedJars.all())
        .map(jar -> jar.getFileName().toString())
        .contains("pipeline-cli.jar")
        .noneMatch(name -> name.matches(".*(spark|hadoop|scala).*"));
  }

  @Test
  void noJarBringsARelocatedLibraryUnderItsOwnName() throws IOException {
    for (Path jar : PackagedJars.all()) {
      assertThat(PackagedJars.classesIn(jar))
          .as("the classes of %s", jar)
          .noneMatch(
              name -> name.matches(".*(com/fasterxml|org/yaml|io/openlineage|org/apache/hc)/.*"));
    }
  }
}
