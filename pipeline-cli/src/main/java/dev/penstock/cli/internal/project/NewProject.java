package dev.penstock.cli.internal.project;

import dev.penstock.cli.internal.project.yaml.InlineYaml;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.NameRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A starter project that builds, runs and passes its test. Its one output has the same name.
 *
 * @param penstockVersion the version of the BOM that a Java project imports
 */
record NewProject(String name, JobRuntime runtime, String owner, String penstockVersion) {
  /** A new repository often has these files already, and the project works without ours. */
  private static final Set<String> DISPENSABLE = Set.of("README.md", ".gitignore");

  /** With its ending, the name of a stream's input has at most the 200 characters of any name. */
  private static final int MAX_INPUT_STEM = 194;

  /** The files that were written, and those that already existed and were left alone. */
  public record CreatedFiles(List<String> created, List<String> kept) {}

  /** Throws a {@link PipelineException} if a definition could not have this name or owner. */
  public NewProject {
    Definition unused = Definition.builder(NameRules.require("pipeline", name), owner).build();
  }

  /**
   * Writes the project into a folder, which need not exist or be empty.
   *
   * @throws PipelineException if a file is in the way or cannot be written; nothing is then left
   */
  public CreatedFiles createIn(Path folder) {
    Map<String, String> files = files();
    List<String> taken =
        files.keySet().stream()
            .filter(file -> Files.exists(folder.resolve(file), LinkOption.NOFOLLOW_LINKS))
            .toList();
    List<String> inTheWay = taken.stream().filter(file -> !DISPENSABLE.contains(file)).toList();
    if (!inTheWay.isEmpty()) {
      throw cannotCreate(folder, "it already has " + String.join(", ", inTheWay));
    }
    taken.forEach(files::remove);
    try (FileCreation written = new FileCreation()) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        written.write(folder.resolve(file.getKey()), file.getValue());
      }
      written.keep();
    } catch (IOException e) {
      throw cannotCreate(folder, IoErrors.describe(e));
    }
    return new CreatedFiles(List.copyOf(files.keySet()), taken);
  }

  private PipelineException cannotCreate(Path folder, String cause) {
    return PipelineException.invalid(
        "Cannot create %s in %s: %s. Name another folder with --dir."
            .formatted(name, folder, cause));
  }

  /** The asset and the topic that a stream reads. */
  String input() {
    return name.substring(0, Math.min(name.length(), MAX_INPUT_STEM)) + ".input";
  }

  private Map<String, String> files() {
    JavaNames java = JavaNames.of(name);
    String contract = ContractSource.fileNameFor(name);
    String shared = runtime.isStream() ? "stream/" : "";
    String build = runtime.isStream() ? shared : runtime + "/";
    Map<String, String> files = new LinkedHashMap<>();
    files.put(DefinitionLoader.DEFAULT_RESOURCE, build + "pipeline.yaml");
    files.put(contract, shared + "sample.odcs.yaml");
    if (runtime == JobRuntime.COMMAND) {
      files.put("job.sh", "command/job.sh");
      files.put("test.sh", "command/test.sh");
      files.put("README.md", "command/README.md");
    } else {
      files.put("pom.xml", build + "pom.xml.txt");
      files.put("src/main/java/" + java.path() + ".java", runtime + "/Job.java.txt");
      files.put("src/test/java/" + java.path() + "Test.java", shared + "JobTest.java.txt");
      if (runtime.isOnSpark()) {
        files.put("src/test/resources/log4j2.properties", "spark/log4j2.properties");
      } else if (runtime.isStream()) {
        files.put("src/main/resources/simplelogger.properties", "stream/simplelogger.properties");
      }
      if (runtime.isStream()) {
        files.put("kafka.sh", "stream/kafka.sh");
      }
      files.put("README.md", shared + "README.md");
      files.put(".gitignore", "gitignore");
    }
    // Only YAML needs quoting: a name has no special characters, and the owner is only in YAML.
    Map<String, String> values =
        new HashMap<>(
            Map.of(
                "name", name,
                "contract", contract,
                "yamlName", InlineYaml.inline(name),
                "yamlContract", InlineYaml.inline(contract),
                "yamlOwner", InlineYaml.inline(owner),
                "package", java.packageName(),
                "class", java.className(),
                "outputVariable", "PIPELINE_OUTPUT_" + NameRules.asVariable(name),
                "penstockVersion", penstockVersion));
    if (runtime.isStream()) {
      values.putAll(streamValues());
    }
    files.replaceAll((file, template) -> ProjectTemplates.fill(template, values));
    return files;
  }

  /** What sets one engine's project apart in the templates that all streams share. */
  private Map<String, String> streamValues() {
    boolean afterwards =
        StreamSpec.StreamEngine.ofRuntime(runtime.word()).orElseThrow().commitsUnasked();
    return Map.of(
        "runtime",
        runtime.word(),
        "input",
        input(),
        "yamlInput",
        InlineYaml.inline(input()),
        "windowRules",
        afterwards ? ProjectTemplates.fill("stream/afterwards.yaml", Map.of()) : "",
        "engineLoggers",
        runtime == JobRuntime.FLINK
            ? ProjectTemplates.fill("flink/simplelogger.properties", Map.of())
            : "",
        "engineDependencies",
        ProjectTemplates.fill(runtime + "/dependencies.xml.txt", Map.of()),
        "engineNotes",
        ProjectTemplates.fill(runtime + "/notes.md", Map.of()));
  }
}
