package dev.penstock.testkit.internal.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** Lists, copies and deletes whole folders. */
public final class FileTrees {
  private FileTrees() {}

  /** The files at or below a path, through links; none if there is nothing there. */
  public static List<Path> files(Path root) {
    return Files.exists(root)
        ? walk(root, FileVisitOption.FOLLOW_LINKS).stream().filter(Files::isRegularFile).toList()
        : List.of();
  }

  /** Copies a folder with its links, permissions and times. */
  public static void copy(Path from, Path to) {
    try {
      for (Path path : walk(from)) {
        Files.copy(
            path,
            to.resolve(from.relativize(path)),
            StandardCopyOption.COPY_ATTRIBUTES,
            LinkOption.NOFOLLOW_LINKS);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void delete(Path root) {
    List<Path> paths = walk(root);
    // Sealed files are read-only, which on Windows keeps them from being deleted.
    paths.stream()
        .filter(path -> !Files.isSymbolicLink(path))
        .forEach(path -> path.toFile().setWritable(true));
    try {
      for (int i = paths.size() - 1; i >= 0; i--) {
        Files.deleteIfExists(paths.get(i));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path create(Path folder) {
    try {
      return Files.createDirectories(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Bytes that are not UTF-8 become replacement characters. */
  public static String text(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Path> walk(Path root, FileVisitOption... options) {
    try (Stream<Path> paths = Files.walk(root, options)) {
      return paths.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
