package dev.penstock.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** The jars that make up the command, as they were packaged. */
public final class Jars {

  private Jars() {}

  public static List<Path> all() throws IOException {
    try (Stream<Path> libraries = Files.list(Workspace.TARGET.resolve("lib"))) {
      return Stream.concat(Stream.of(Workspace.TARGET.resolve("pipeline-cli.jar")), libraries)
          .toList();
    }
  }

  public static List<Path> ours() throws IOException {
    return all().stream()
        .filter(jar -> jar.getFileName().toString().startsWith("pipeline-"))
        .toList();
  }

  public static List<Path> shaded() throws IOException {
    return ours().stream().filter(jar -> jar.toString().endsWith("-shaded.jar")).toList();
  }

  public static List<String> classesIn(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      return file.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")).toList();
    }
  }
}
