package dev.penstock.cli.packaging;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.penstock.cli.fixture.PackagedJars;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the modules to what each may use, and to what their callers may see. */
class ArchitectureIT {
  private static final String BOUNDARY = "dev.penstock.boundary..";
  private static final String QUALITY = "dev.penstock.quality..";
  private static final String CONTROL_PLANE = "dev.penstock.controlplane..";

  private static final String LINEAGE = "dev.penstock.lineage..";
  private static final String SERVER = "dev.penstock.server..";

  private static final List<String> ANY_MAY_USE =
      List.of("java..", "javax.sql..", "org.jspecify..", "org.slf4j..", "dev.penstock.runtime..");
  private static final Map<String, List<String>> MAY_ALSO_USE =
      Map.ofEntries(
          Map.entry(
              "dev.penstock.runtime..",
              List.of("io.micrometer..", "dev.penstock.internal.shaded..")),
          Map.entry(
              BOUNDARY,
              List.of(
                  "io.micrometer..",
                  "io.github.resilience4j..",
                  "org.jdbi..",
                  "javax.crypto..",
                  "javax.net.ssl..")),
          Map.entry(
              QUALITY,
              List.of("de.siegmar.fastcsv..", "org.duckdb..", "dev.penstock.internal.shaded..")),
          Map.entry(
              CONTROL_PLANE, List.of("javax.net.ssl..", "dev.penstock.internal.shaded.jackson..")),
          Map.entry(
              SERVER,
              List.of(
                  CONTROL_PLANE,
                  "io.javalin..",
                  "org.eclipse.jetty..",
                  "jakarta.servlet..",
                  "gg.jte..",
                  "io.micrometer..",
                  "javax.net.ssl..",
                  "dev.penstock.internal.shaded..")),
          Map.entry(LINEAGE, List.of("dev.penstock.internal.shaded..", "org.apache.kafka..")),
          Map.entry(
              "dev.penstock.spark..",
              List.of(
                  BOUNDARY,
                  QUALITY,
                  "org.apache.spark..",
                  "org.apache.hadoop..",
                  "org.apache.parquet..",
                  "org.apache.iceberg..",
                  "scala..",
                  "dev.penstock.internal.shaded..")),
          Map.entry(
              "dev.penstock.cli..",
              List.of(
                  BOUNDARY,
                  QUALITY,
                  CONTROL_PLANE,
                  LINEAGE,
                  SERVER,
                  "javax.net.ssl..",
                  "picocli..",
                  "javax.xml.stream..",
                  "javax.lang.model..",
                  "dev.penstock.internal.shaded.snakeyaml..")));

  private static JavaClasses written;

  @BeforeAll
  static void importJars() throws IOException {
    List<URL> jars = new ArrayList<>();
    for (Path jar : PackagedJars.ours()) {
      if (!PackagedJars.shaded().contains(jar)) {
        jars.add(URI.create("jar:" + jar.toUri() + "!/").toURL());
      }
    }
    // The command does not carry this one.
    String spark =
        ArchitectureIT.class.getResource("/dev/penstock/spark/SparkAssets.class").toString();
    jars.add(URI.create(spark.substring(0, spark.indexOf("!/") + 2)).toURL());
    written = new ClassFileImporter().importUrls(jars);
  }

  @Test
  void everyClassBelongsToAModuleOfTheTable() {
    classes()
        .should()
        .resideInAnyPackage(MAY_ALSO_USE.keySet().toArray(String[]::new))
        .check(written);
  }

  @Test
  void aModuleUsesOnlyWhatTheTableAllows() {
    MAY_ALSO_USE.forEach(
        (module, more) -> {
          String[] allowed =
              Stream.of(List.of(module), ANY_MAY_USE, more)
                  .flatMap(List::stream)
                  .toArray(String[]::new);
          classes()
              .that()
              .resideInAPackage(module)
              .should()
              .onlyDependOnClassesThat()
              .resideInAnyPackage(allowed)
              .check(written);
        });
  }

  /** That our own sinks need nothing more is the proof that other people's do not. */
  @Test
  void ourSinksUseNothingOfTheRuntimeButItsApiAndSpi() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.penstock.boundary.internal.sink..", "dev.penstock.spark.internal.sink..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.penstock.runtime.internal..")
        .check(written);
  }

  @Test
  void librariesThatClashWithSparkAreUsedOnlyRelocated() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("com.fasterxml..", "org.yaml..", "io.openlineage..")
        .check(written);
  }

  /** A host's own Micrometer wins, and older ones lack the overloads that take Tags. */
  @Test
  void noMeterIsMadeByANewOverload() {
    assertThat(
            written.stream()
                .flatMap(type -> type.getMethodCallsFromSelf().stream())
                .map(call -> call.getTarget().getFullName())
                .filter(
                    target ->
                        target.contains(".MeterRegistry.")
                            || target.contains("$Builder.")
                            || target.contains(".Search.")))
        .anyMatch(target -> target.contains("MeterRegistry.timer("))
        .noneMatch(target -> target.contains("instrument.Tags"));
  }
}
