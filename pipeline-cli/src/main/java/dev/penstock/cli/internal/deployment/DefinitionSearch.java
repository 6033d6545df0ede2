package dev.penstock.cli.internal.deployment;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.store.Deployments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Parameters;

/** Finds and loads the definitions that a command is given, as files or as folders to search. */
final class DefinitionSearch {
  private static final Set<String> BUILD_FOLDERS = Set.of("target", "build", "node_modules");

  /** Any of these keys marks a definition, so one with a misspelt key is still found. */
  private static final Pattern DEFINITION_KEY =
      Pattern.compile("(?m)^(?:\\{\\s*)?[\"']?(pipeline|owner|outputs)[\"']?\\h*:");

  private static final Pattern BLANK_LINE = Pattern.compile("\\s*(---|\\.\\.\\.)?\\s*(#.*)?");

  private static final Pattern FOREIGN_KEY =
      Pattern.compile("(?m)^[\"']?(apiVersion|kind|runs)[\"']?\\h*:");

  @Parameters(
      arity = "0..*",
      paramLabel = "PATH",
      description = "A definition, or a folder to search for them. Default: the working folder.")
  private List<Path> paths = new ArrayList<>();

  /** Loads all definitions, or throws one {@link PipelineException} that lists every mistake. */
  List<LoadedDefinition> load() throws IOException {
    Map<Path, Path> files = new LinkedHashMap<>();
    for (Path path : roots()) {
      List<Path> found = Files.isDirectory(path) ? search(path) : List.of(path);
      if (found.isEmpty()) {
        throw PipelineException.invalid(
            "Cannot find a definition in "
                + path.toAbsolutePath().normalize()
                + ". Name a file, or make one with 'pipeline init'.");
      }
      found.forEach(file -> files.putIfAbsent(file.toAbsolutePath().normalize(), file));
    }
    List<LoadedDefinition> loaded = new ArrayList<>();
    List<String> mistakes = new ArrayList<>();
    for (Path file : files.values()) {
      try {
        LoadedDefinition definition = DefinitionLoader.fromFile(file);
        definition
            .validateContracts()
            .forEach(warning -> System.err.println("Warning: " + SafeText.line(warning)));
        loaded.add(definition);
      } catch (PipelineException e) {
        mistakes.add(String.valueOf(e.getMessage()));
      }
    }
    if (!mistakes.isEmpty()) {
      throw PipelineException.invalid(mistakes.stream().distinct().collect(joining("\n")));
    }
    return loaded;
  }

  /** Lists the pipelines that were deployed from the searched folders, and are no longer there. */
  List<String> removedPipelines(Deployments store, List<? extends Definition> found) {
    Set<String> names = found.stream().map(Definition::pipelineId).collect(toSet());
    return store.list().stream()
        .map(deployed -> (LoadedDefinition) deployed.definition())
        .filter(deployed -> covers(deployed.folder()) && !names.contains(deployed.pipelineId()))
        .map(LoadedDefinition::pipelineId)
        .toList();
  }

  private boolean covers(Path folder) {
    return roots().stream()
        .anyMatch(
            root ->
                Files.isDirectory(root) && folder.startsWith(root.toAbsolutePath().normalize()));
  }

  private List<Path> roots() {
    return paths.isEmpty() ? List.of(Path.of(".")) : paths;
  }

  private static List<Path> search(Path folder) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> listed = Files.list(folder)) {
      for (Path entry : listed.sorted().toList()) {
        String name = String.valueOf(entry.getFileName());
        if (name.startsWith(".")) {
          continue;
        }
        if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS) && !BUILD_FOLDERS.contains(name)) {
          found.addAll(search(entry));
        } else if (name.matches("(?is).*\\.ya?ml")
            && (Files.isRegularFile(entry) || !Files.exists(entry))
            && isDefinition(entry)) {
          found.add(entry.normalize());
        }
      }
    }
    return found;
  }

  private static boolean isDefinition(Path file) {
    try {
      String text = TextFile.read(file).stripIndent();
      Set<String> keys =
          DEFINITION_KEY.matcher(text).results().map(key -> key.group(1)).collect(toSet());
      // An empty or commented-out file may have been a definition, so it counts as one.
      return text.lines().allMatch(BLANK_LINE.asMatchPredicate())
          || keys.containsAll(Set.of("pipeline", "owner"))
          || (!keys.isEmpty() && !FOREIGN_KEY.matcher(text).find());
    } catch (IOException e) {
      // An unreadable file counts as a definition, so that loading it reports the cause.
      return true;
    }
  }
}
