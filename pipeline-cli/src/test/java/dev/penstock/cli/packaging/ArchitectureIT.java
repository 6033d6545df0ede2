package dev.penstock.cli.packaging;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds all modules to the rules on packages and names, and to what each may use. */
class ArchitectureIT {
  private static final String BOUNDARY = "dev.penstock.boundary..";
  private static final String QUALITY = "dev.penstock.quality..";
  private static final String CONTROL_PLANE = "dev.penstock.controlplane..";

  private static final String KAFKA = "dev.penstock.kafka..";
  private static final String LINEAGE = "dev.penstock.lineage..";
  private static final String SERVER = "dev.penstock.server..";

  private static final List<String> ANY_MAY_USE =
      List.of("java..", "javax.sql..", "org.jspecify..", "org.slf4j..", "dev.penstock.runtime..");
  private static final Map<String, List<String>> MAY_ALSO_USE =
      Map.ofEntries(
          Map.entry(
              "dev.penstock.runtime..",
              List.of(
                  "io.micrometer..",
                  "dev.penstock.internal.shaded..",
                  "javax.net.ssl..",
                  "jakarta.mail..",
                  "org.eclipse.angus.mail..")),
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
              CONTROL_PLANE,
              List.of("org.jdbi..", "javax.net.ssl..", "dev.penstock.internal.shaded.jackson..")),
          Map.entry(
              SERVER,
              List.of(
                  CONTROL_PLANE,
                  "io.javalin..",
                  "org.eclipse.jetty..",
                  "jakarta.servlet..",
                  "gg.jte..",
                  "org.jdbi..",
                  "com.zaxxer.hikari..",
                  "io.prometheus.metrics.model..",
                  "io.micrometer..",
                  "javax.net.ssl..",
                  "dev.penstock.internal.shaded..")),
          Map.entry(
              KAFKA,
              List.of(
                  BOUNDARY,
                  QUALITY,
                  "org.apache.kafka..",
                  "org.apache.avro..",
                  "javax.net.ssl..",
                  "dev.penstock.internal.shaded..")),
          Map.entry(
              "dev.penstock.flink..",
              List.of(KAFKA, QUALITY, "org.apache.flink..", "org.apache.kafka..")),
          Map.entry("dev.penstock.kafkastreams..", List.of(KAFKA, "org.apache.kafka..")),
          Map.entry(
              "dev.penstock.beam..",
              List.of(KAFKA, "org.apache.beam..", "org.apache.kafka..", "org.joda.time..")),
          Map.entry(
              "dev.penstock.debezium..",
              List.of(
                  KAFKA,
                  "io.debezium..",
                  "org.apache.kafka..",
                  "org.postgresql..",
                  "dev.penstock.internal.shaded..")),
          Map.entry("dev.penstock.broker..", List.of("kafka.server..", "org.apache.kafka..")),
          Map.entry(LINEAGE, List.of("dev.penstock.internal.shaded..", "org.apache.kafka..")),
          Map.entry(
              "dev.penstock.spark..",
              List.of(
                  BOUNDARY,
                  QUALITY,
                  KAFKA,
                  "org.apache.kafka..",
                  "org.apache.spark..",
                  "org.apache.hadoop..",
                  "org.apache.parquet..",
                  "org.apache.iceberg..",
                  "scala..",
                  "dev.penstock.internal.shaded..")),
          Map.entry(
              "dev.penstock.testkit..",
              List.of(
                  BOUNDARY,
                  QUALITY,
                  CONTROL_PLANE,
                  LINEAGE,
                  KAFKA,
                  "dev.penstock.broker..",
                  "org.apache.kafka..",
                  "org.junit.jupiter..",
                  "org.assertj..",
                  "net.bytebuddy..",
                  "io.zonky..",
                  "org.jdbi..",
                  "io.micrometer..",
                  "dev.penstock.internal.shaded..")),
          Map.entry(
              "dev.penstock.cli..",
              List.of(
                  BOUNDARY,
                  QUALITY,
                  CONTROL_PLANE,
                  LINEAGE,
                  SERVER,
                  KAFKA,
                  "javax.net.ssl..",
                  "picocli..",
                  "javax.xml.stream..",
                  "javax.lang.model..",
                  "dev.penstock.internal.shaded.snakeyaml..")));

  /** The release's documented API is spread over these packages, which refer to each other. */
  private static final Set<String> DOCUMENTED_CORE =
      Set.of(
          "dev.penstock.runtime",
          "dev.penstock.runtime.store",
          "dev.penstock.runtime.definition",
          "dev.penstock.runtime.spi");

  /** These public types call their own implementations, which refer back to the public API. */
  private static final Set<String> ENTRY_POINTS =
      words(
          """
          AdoptionRequest Arrival BackfillRequest CheckResult ControlPlane Definition InputAsset
          Lineage Partition Pipeline PipelineRuntime RunContext RunRecord RunRequest SinkContract
          SparkAssets SparkStream StoreContract Streaming Topics FlinkStream KafkaStreaming
          BeamStreaming
          """);

  /** Any of our jars may use these internal packages of the runtime, and their subpackages. */
  private static final Set<String> SHARED_INTERNALS =
      words(
          "alert check concurrent events failure jdbc json logs model protocol spec stream text time worker");

  /** The further internal packages, after dev.penstock, that each module may use. */
  private static final Map<String, Set<String>> BORROWED_INTERNALS =
      Map.ofEntries(
          Map.entry("boundary", words("runtime.internal.attempt runtime.internal.publish")),
          Map.entry(
              "cli",
              words(
                  """
              controlplane.internal.calls controlplane.internal.jdbc controlplane.internal.jdbc.db
              controlplane.internal.jdbc.maintenance
              controlplane.internal.jdbc.token lineage.internal quality.internal.draft
              quality.internal.files quality.internal.model quality.internal.odcs
              quality.internal.rows quality.internal.sql runtime.internal.command
              runtime.internal.explanation runtime.internal.launch runtime.internal.orchestrator
              runtime.internal.recovery runtime.internal.request runtime.internal.scheduling
              runtime.internal.view runtime.internal.yaml server.internal
              server.internal.background kafka.internal.operation
              """)),
          Map.entry(
              "controlplane",
              words("runtime.internal.explanation runtime.internal.plugin runtime.internal.yaml")),
          Map.entry(
              "kafka",
              words(
                  """
              boundary.internal.sink.jdbc quality.internal.model quality.internal.odcs
              quality.internal.rows quality.internal.stream quality.internal.value
              runtime.internal.attempt runtime.internal.sink runtime.internal.plugin
              """)),
          Map.entry("quality", words("runtime.internal.yaml")),
          Map.entry(
              "server",
              words(
                  """
              controlplane.internal.calls controlplane.internal.http controlplane.internal.jdbc
              controlplane.internal.jdbc.alert controlplane.internal.jdbc.pause
              controlplane.internal.jdbc.pool controlplane.internal.jdbc.scheduling
              controlplane.internal.jdbc.asset controlplane.internal.jdbc.backfill
              controlplane.internal.jdbc.db controlplane.internal.jdbc.definition
              controlplane.internal.jdbc.lineage controlplane.internal.jdbc.maintenance
              controlplane.internal.jdbc.openlineage controlplane.internal.jdbc.run
              controlplane.internal.jdbc.status controlplane.internal.jdbc.token
              runtime.internal.explanation runtime.internal.launch runtime.internal.recovery
              runtime.internal.scheduling runtime.internal.view
              controlplane.internal.jdbc.explain controlplane.internal.jdbc.stream
              """)),
          Map.entry(
              "spark",
              words(
                  """
              quality.internal quality.internal.csv quality.internal.files
              quality.internal.measure quality.internal.model quality.internal.odcs
              quality.internal.pattern quality.internal.rows quality.internal.scan
              quality.internal.sql quality.internal.value runtime.internal.attempt
              runtime.internal.publish quality.internal.stream boundary.internal.sink.jdbc
              kafka.internal.client kafka.internal.codec kafka.internal.letter kafka.internal.read
              kafka.internal.sink kafka.internal.step
              """)),
          Map.entry(
              "testkit",
              words(
                  """
              controlplane.internal.calls lineage.internal quality.internal.csv
              quality.internal.files quality.internal.value runtime.internal.attempt
              runtime.internal.command runtime.internal.explanation runtime.internal.launch
              runtime.internal.publish quality.internal.stream kafka.internal.client
              kafka.internal.codec kafka.internal.letter kafka.internal.sink kafka.internal.step
              kafka.internal.table kafka.internal.recording runtime.internal.view
              """)),
          Map.entry(
              "flink",
              words(
                  """
              kafka.internal.client kafka.internal.codec kafka.internal.letter kafka.internal.loop
              kafka.internal.sink kafka.internal.step quality.internal.stream
              runtime.internal.attempt runtime.internal.launch runtime.internal.request
              runtime.internal.view
              """)),
          Map.entry(
              "kafkastreams",
              words(
                  "kafka.internal.client kafka.internal.codec kafka.internal.recording kafka.internal.step runtime.internal.attempt")),
          Map.entry(
              "beam",
              words(
                  "kafka.internal.client kafka.internal.codec kafka.internal.recording runtime.internal.attempt")),
          Map.entry(
              "debezium",
              words("kafka.internal.loop kafka.internal.step runtime.internal.attempt")));

  private static final Path ROOT = Path.of("..");

  private static JavaClasses written;

  @BeforeAll
  static void importModules() throws IOException {
    written =
        new ClassFileImporter()
            .importPaths(
                ApiSignaturesTest.modules().stream()
                    .map(it -> it.resolve("target/classes"))
                    .toList());
  }

  @Test
  void noCycleJoinsPackages() {
    slices()
        .assignedFrom(new PackageSlices())
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            describe("is an entry point", type -> ENTRY_POINTS.contains(topLevelName(type))),
            resideInAPackage("..internal.."))
        .check(written);
  }

  @Test
  void noPackageHasMoreThanThirtyFiles() {
    Map<String, Long> sizes =
        sources(ROOT.toFile())
            .collect(
                groupingBy(
                    file -> ROOT.relativize(file.toPath().getParent()).toString(), counting()));

    // The release fixed this package's types.
    assertThat(sizes.remove("pipeline-runtime-core/src/main/java/dev/penstock/runtime/store"))
        .isLessThanOrEqualTo(36);
    assertThat(sizes.entrySet()).filteredOn(size -> size.getValue() > 30).isEmpty();
  }

  @Test
  void fewerThanAFifthOfTypeNamesAreOneWord() {
    List<String> names =
        written.stream()
            .filter(type -> type.isTopLevelClass() || type.isMemberClass())
            .filter(type -> !type.getPackageName().contains(".jte"))
            .map(JavaClass::getSimpleName)
            .filter(name -> !name.equals("package-info"))
            .toList();

    assertThat(names)
        .filteredOn(name -> name.matches("[A-Z][a-z0-9]*"))
        .hasSizeLessThan(names.size() / 5);
  }

  @Test
  void aJarUsesOnlyTheListedInternalPackagesOfOthers() {
    assertThat(
            written.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(
                    use ->
                        !mayUse(use.getOriginClass(), use.getTargetClass().getBaseComponentType()))
                .map(
                    use ->
                        moduleOf(use.getOriginClass())
                            + " uses "
                            + use.getTargetClass().getPackageName())
                .distinct()
                .sorted())
        .isEmpty();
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

  private static boolean mayUse(JavaClass user, JavaClass used) {
    String name = used.getPackageName().replace("dev.penstock.", "");
    if (!used.getName().startsWith("dev.penstock.")
        || !name.contains(".internal")
        || moduleOf(user).equals(moduleOf(used))) {
      return true;
    }
    return SHARED_INTERNALS.stream()
            .anyMatch(shared -> (name + ".").startsWith("runtime.internal." + shared + "."))
        || BORROWED_INTERNALS.getOrDefault(moduleOf(user), Set.of()).contains(name);
  }

  private static String moduleOf(JavaClass type) {
    return type.getPackageName().split("\\.", -1)[2];
  }

  private static String topLevelName(JavaClass type) {
    return type.getName().replaceAll(".*\\.|\\$.*", "");
  }

  /** Skips target folders, in which other modules' tests may be deleting files. */
  private static Stream<File> sources(File place) {
    File[] children = place.getName().matches("target|\\.git") ? null : place.listFiles();
    return children == null
        ? Stream.of(place).filter(file -> file.getName().endsWith(".java"))
        : Stream.of(children).flatMap(ArchitectureIT::sources);
  }

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }

  /** Makes each package a slice, except that the documented core is one slice. */
  private static final class PackageSlices implements SliceAssignment {
    @Override
    public SliceIdentifier getIdentifierOf(JavaClass type) {
      String name = type.getPackageName();
      return name.startsWith("dev.penstock.")
          ? SliceIdentifier.of(DOCUMENTED_CORE.contains(name) ? "dev.penstock.runtime" : name)
          : SliceIdentifier.ignore();
    }

    @Override
    public String getDescription() {
      return "packages";
    }
  }
}
