package dev.penstock.cli.internal.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.cli.internal.quality.DataFileOptions;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class NewProjectTest {
  private static final String OWNER = "O'Neil & <Co>: \"$(x)\" #1 \\u0041 {{name}} $1\nZoë 🌊";
  private static final List<String> NAMES =
      List.of(
          "2fast", "class", "a.b-c", "null", "1.10", "test", "a--b_.", "Pipeline", "x".repeat(200));

  @TempDir Path folder;

  @Test
  void anyNameAndOwnerAreReadBackAsTheyWereGiven() throws Exception {
    for (JobRuntime runtime : JobRuntime.values()) {
      for (String name : NAMES) {
        Path project = create(name, runtime);
        PipelineSpec spec = DefinitionLoader.fromFile(project.resolve("pipeline.yaml")).spec();

        assertThat(List.of(spec.pipelineId(), spec.outputs().get(0).asset(), spec.owner()))
            .containsExactly(name, name, OWNER);
        assertThat(OdcsLoader.load(spec.outputs().get(0).contract().orElseThrow()).names())
            .isEqualTo(name);
        if (runtime != JobRuntime.COMMAND) {
          var pom =
              DocumentBuilderFactory.newInstance()
                  .newDocumentBuilder()
                  .parse(project.resolve("pom.xml").toFile());
          assertThat(pom.getElementsByTagName("artifactId").item(0).getTextContent())
              .isEqualTo(name);
          assertThat(
                  project.resolve(
                      "src/main/java/"
                          + spec.program().entrypoint().orElseThrow().replace('.', '/')
                          + ".java"))
              .exists();
        }
      }
    }
  }

  @Test
  void anyNameGivesJavaThatCompiles() throws IOException {
    NAMES.forEach(name -> create(name, JobRuntime.JAVA_BATCH));
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-d", folder.resolve("classes").toString()));
    try (Stream<Path> files = Files.walk(folder)) {
      files.map(Path::toString).filter(file -> file.endsWith(".java")).forEach(arguments::add);
    }

    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
  }

  /** Only the profile new-projects resolves them, so this is what keeps them from going stale. */
  @ParameterizedTest
  @ValueSource(strings = {"JAVA_BATCH", "SPARK"})
  void thePomHasTheVersionsThatPenstockIsTestedWith(JobRuntime runtime) throws IOException {
    String ours =
        Files.readString(Path.of("../pom.xml"))
            .replaceAll("\\s", "")
            .replace("junit-bom", "junit-jupiter");
    String pom = Files.readString(create("a", runtime).resolve("pom.xml")).replaceAll("\\s", "");

    assertThat(
            Pattern.compile(
                    "<artifactId>[\\w-]{2,}</artifactId><version>\\d[^<]*<|<spark\\.(version|scala)>[^<]*<")
                .matcher(pom)
                .results())
        .hasSizeGreaterThan(5)
        .allSatisfy(version -> assertThat(ours).contains(version.group()));
  }

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "FLINK", "KAFKA_STREAMS", "BEAM", "SPARK_STREAM"})
  void aStreamsPomHasTheVersionsThatItsEngineIsTestedWith(JobRuntime runtime) throws IOException {
    String ours =
        Files.readString(Path.of("../pom.xml"))
            + Files.readString(Path.of("../pipeline-beam/pom.xml"));
    String pom = Files.readString(create("a", runtime).resolve("pom.xml")).replaceAll("\\s", "");
    String clients =
        switch (runtime) {
          case FLINK -> "flink.kafka.clients";
          case BEAM -> "beam.kafka";
          default -> "kafka";
        };
    assertThat(
            Pattern.compile(
                    "org\\.apache\\.(\\w+)</groupId><artifactId>([^<]+)</artifactId><version>([^<]+)")
                .matcher(pom)
                .results())
        .hasSizeGreaterThan(1)
        .allSatisfy(
            artifact -> {
              String property =
                  switch (artifact.group(2)) {
                    case "kafka-clients" -> clients;
                    case "flink-connector-kafka" -> "flink.kafka";
                    default -> artifact.group(1);
                  };
              assertThat(ours).contains("<" + property + ".version>" + artifact.group(3) + "<");
            });
  }

  @ParameterizedTest
  @EnumSource(names = {"KAFKA", "FLINK", "KAFKA_STREAMS", "BEAM", "SPARK_STREAM"})
  void aStreamIsValidAndTakesFurtherTopics(JobRuntime runtime) throws Exception {
    Path project = create("a", runtime);
    Path definition = project.resolve("pipeline.yaml");
    TextOptions plain = new TextOptions(List.of(), Optional.empty());
    assertThat(DefinitionLoader.fromFile(definition).validateContracts()).isEmpty();

    DefinitionEditor.input(DefinitionFile.open(project), "refunds", Map.of("topic", "raw-refunds"));
    DefinitionEditor.output(
        DefinitionFile.open(project), "bare", Map.of(), Optional.empty(), plain);
    DefinitionEditor.output(
        DefinitionFile.open(project),
        "keyed",
        Map.of("key", "id", "event_time", "at"),
        Optional.empty(),
        plain);

    LoadedDefinition edited = DefinitionLoader.fromFile(definition);
    assertThat(edited.validateContracts()).isEmpty();
    assertThat(edited.spec().stream().orElseThrow().engine().runtime()).isEqualTo(runtime.word());
    assertThat(edited.spec().inputs().get(1).topic().orElseThrow().connection()).isEqualTo("main");
    assertThat(edited.spec().outputs())
        .allMatch(OutputSpec::isTopic)
        .extracting(output -> output.location().orElseThrow())
        .containsExactly("a", "bare", "keyed");

    Path unique =
        Files.writeString(
            project.resolve("unique.yaml"),
            "schema: [{name: b, properties: [{name: id, unique: true}]}]\n");
    assertThatThrownBy(
            () ->
                DefinitionEditor.output(
                    DefinitionFile.open(project),
                    "b",
                    Map.of(),
                    Optional.of(new ContractSource.ExistingContract(unique)),
                    plain))
        .hasMessageContaining("Move it to the contract of a batch job")
        .hasMessageEndingWith("Nothing was changed.");
    assertThat(DefinitionLoader.fromFile(definition).spec()).isEqualTo(edited.spec());
  }

  @Test
  void aContractDraftedForAStreamHasNoKeyAndDoesNotBlockAQuietWindow() throws Exception {
    Path project = create("a", JobRuntime.KAFKA);
    Path sample =
        Files.writeString(
            folder.resolve("sample.csv"),
            IntStream.range(0, 500)
                .mapToObj(id -> id + "\n")
                .collect(Collectors.joining("", "id\n", "")));
    ContractSource drafted =
        new ContractSource.InferredContract(
            (asset, text) ->
                DataFileOptions.draftContract(
                    asset, sample, Optional.empty(), text.nulls(), text.encoding()));

    DefinitionEditor.output(
        DefinitionFile.open(project),
        "b",
        Map.of(),
        Optional.of(drafted),
        new TextOptions(List.of(), Optional.empty()));

    assertThat(project.resolve("b.odcs.yaml"))
        .content()
        .contains("- metric: rowCount\n        severity: warning\n")
        .doesNotContain("primaryKey");
  }

  @Test
  void onlyAnEngineHasStreams() {
    assertThat(JobRuntime.SPARK.asStream()).isEqualTo(JobRuntime.SPARK_STREAM);
    assertThatThrownBy(JobRuntime.COMMAND::asStream)
        .hasMessageStartingWith("Cannot make a stream with --runtime command");
  }

  @Test
  void nothingIsOverwritten() throws IOException {
    Files.writeString(folder.resolve("README.md"), "mine");
    NewProject project = new NewProject("a", JobRuntime.COMMAND, "me", "1");

    assertThat(project.createIn(folder).kept()).containsExactly("README.md");

    assertThat(folder.resolve("README.md")).hasContent("mine");
    assertThatThrownBy(() -> project.createIn(folder))
        .hasMessage(
            "Cannot create a in %s: it already has pipeline.yaml, a.odcs.yaml, job.sh, test.sh. Name another folder with --dir.",
            folder);
  }

  @Test
  void aFailureHalfwayLeavesNothing() throws IOException {
    Files.createFile(Files.createDirectory(folder.resolve("src")).resolve("test"));

    assertThatThrownBy(() -> new NewProject("a", JobRuntime.SPARK, "me", "1").createIn(folder))
        .hasMessageContaining("src/test is not a folder");

    try (Stream<Path> left = Files.walk(folder)) {
      assertThat(left.map(path -> folder.relativize(path).toString()))
          .containsExactly("", "src", "src/test");
    }
  }

  @Test
  void whatADefinitionWouldRefuseIsRefusedFirst() {
    assertThatThrownBy(() -> create("../a", JobRuntime.COMMAND))
        .hasMessageStartingWith("Cannot use the pipeline name '../a'");
    assertThatThrownBy(() -> new NewProject("a", JobRuntime.COMMAND, "${env:USER}", "1"))
        .hasMessageContaining("cannot be a reference");
    assertThat(folder).isEmptyDirectory();
  }

  private Path create(String name, JobRuntime runtime) {
    Path project = folder.resolve(runtime.toString()).resolve(name);
    new NewProject(name, runtime, OWNER, "1").createIn(project);
    return project;
  }
}
