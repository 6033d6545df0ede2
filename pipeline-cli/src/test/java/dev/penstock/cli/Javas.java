package dev.penstock.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The Javas on this machine. */
public final class Javas {
  public static final Path OURS = Path.of(System.getProperty("java.home"));

  private Javas() {}

  /** Ours, and 25 if it is there. */
  public static List<Path> all() throws IOException {
    return Stream.concat(Stream.of(OURS), twentyFive().stream()).distinct().toList();
  }

  /** From {@code -Dpenstock.java25}, or else from where Linux keeps them. */
  public static Optional<Path> twentyFive() throws IOException {
    String given = System.getProperty("penstock.java25");
    Path usual = Path.of("/usr/lib/jvm");
    if (given != null || !Files.isDirectory(usual)) {
      return Optional.ofNullable(given).map(Path::of);
    }
    try (Stream<Path> homes = Files.list(usual)) {
      return homes
          .filter(home -> home.getFileName().toString().matches(".*\\b25\\b.*"))
          .filter(home -> Files.isExecutable(home.resolve("bin/java")))
          .sorted()
          .findFirst();
    }
  }
}
