package dev.penstock.testkit;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Publication;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Folders of CSV files. */
public final class DirectoryFixture implements SinkFixture {
  private final Path root;

  public DirectoryFixture(Path folder) {
    root = folder.resolve("lake");
  }

  @Override
  public Output output(String asset) {
    return Output.of(asset).location(root.resolve(asset));
  }

  @Override
  public Map<String, String> variables() {
    return Map.of();
  }

  @Override
  public void stage(Run run, String asset, List<String> rows) throws IOException {
    RunOutput output = run.output(asset);
    for (String row : rows) {
      Path folder =
          output.partitions().isEmpty()
              ? output.directory()
              : output.directory(new Partition("day", row.substring(0, 10)));
      Files.writeString(
          Files.createTempFile(folder, "part-", ".csv"), "day,id,note\n" + row + "\n");
    }
  }

  /** Resolves each link once, and starts again if that version is cleaned up under it. */
  @Override
  public List<String> read(String asset) {
    Path current = root.resolve(asset).resolve("current");
    List<Path> links = Files.isSymbolicLink(current) ? List.of(current) : children(current);
    return links.stream().flatMap(link -> readWhole(link).stream()).toList();
  }

  @Override
  public int unpublished(String asset, ControlPlane store) {
    Set<String> attempts =
        Stream.of("staging", "versions")
            .flatMap(folder -> children(root.resolve(asset).resolve(folder)).stream())
            .map(folder -> folder.getFileName().toString())
            .collect(toCollection(HashSet::new));
    store.assets().history(asset, 1_000).stream()
        .filter(version -> version.publication() == Publication.PUBLISHED)
        .forEach(version -> attempts.remove(version.version()));
    return attempts.size();
  }

  @Override
  public void close() {}

  private static List<String> readWhole(Path link) {
    try {
      while (true) {
        Path target = Files.readSymbolicLink(link);
        List<String> rows = new ArrayList<>();
        try {
          for (Path file : children(link.resolveSibling(target))) {
            rows.add(Files.readAllLines(file).get(1));
          }
        } catch (NoSuchFileException e) {
          rows.add("a file has gone");
        }
        if (Files.readSymbolicLink(link).equals(target)) {
          return rows;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Path> children(Path folder) {
    return Stream.of(requireNonNullElse(folder.toFile().listFiles(), new File[0]))
        .map(File::toPath)
        .toList();
  }
}
