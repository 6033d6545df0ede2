package dev.penstock.boundary.internal.sink.directory;

import dev.penstock.boundary.internal.sink.TextDigest;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** The files below a folder, by their names with {@code /} between the parts. */
record FileListing(SortedMap<String, BasicFileAttributes> files) {
  private static final int MAX_FILES = 200_000;
  private static final int MAX_DEPTH = 32;

  /**
   * Lists an output.
   *
   * @throws JobFailure if it holds anything but folders and plain files, or too much
   */
  static FileListing of(Path folder, String asset) throws IOException {
    SortedMap<String, BasicFileAttributes> files = new TreeMap<>();
    walk(
        folder,
        (file, attributes) -> {
          String name = name(folder, file);
          if (attributes.isDirectory()) {
            throw refused(asset, "its folders are nested more than " + MAX_DEPTH + " deep");
          }
          if (!attributes.isRegularFile()) {
            throw refused(
                asset,
                "'" + name + "' is a link or a special file, which could change. Copy its data");
          }
          if (!isSpelt(folder, name, file)) {
            throw refused(
                asset,
                "a file's name is not text in this JVM's locale. Use ASCII names, or UTF-8 ones with LANG=C.UTF-8");
          }
          if (files.size() == MAX_FILES) {
            throw refused(asset, "it has more than " + MAX_FILES + " files. Write larger ones");
          }
          files.put(name, attributes);
        });
    return new FileListing(files);
  }

  /** Lists whatever is in a version's folder by now, links too; nothing if the folder has gone. */
  static FileListing found(Path folder) throws IOException {
    SortedMap<String, BasicFileAttributes> files = new TreeMap<>();
    if (!Files.notExists(folder)) {
      Path real = folder.toRealPath();
      walk(real, (file, attributes) -> files.put(name(real, file), attributes));
    }
    return new FileListing(files);
  }

  private static void walk(Path folder, BiConsumer<Path, BasicFileAttributes> visitor)
      throws IOException {
    Files.walkFileTree(
        folder,
        Set.of(),
        MAX_DEPTH,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            visitor.accept(file, attributes);
            return FileVisitResult.CONTINUE;
          }
        });
  }

  private static String name(Path folder, Path file) {
    return folder.relativize(file).toString().replace(File.separatorChar, '/');
  }

  private static boolean isSpelt(Path folder, String name, Path file) {
    try {
      return folder.resolve(name).equals(file);
    } catch (InvalidPathException e) {
      return false;
    }
  }

  static JobFailure refused(String asset, String cause) {
    return new JobFailure(FailureClass.CONFIG_OR_BUG, "Cannot seal " + asset + ": " + cause + ".");
  }

  SortedMap<String, Long> sizes() {
    SortedMap<String, Long> sizes = new TreeMap<>();
    files.forEach((name, attributes) -> sizes.put(name, attributes.size()));
    return Collections.unmodifiableSortedMap(sizes);
  }

  /** The time of the last write to any file, which format 1 kept as a version's fingerprint. */
  Instant lastModified() {
    return files.values().stream()
        .map(attributes -> attributes.lastModifiedTime().toInstant())
        .max(Comparator.naturalOrder())
        .orElse(Instant.EPOCH);
  }

  /** A digest of the names, sizes and times, by which a write shows without reading any file. */
  String stamp() {
    StringBuilder text = new StringBuilder();
    files.forEach(
        (name, file) ->
            text.append(name + '\0' + file.size() + ' ' + file.lastModifiedTime() + '\0'));
    return TextDigest.of(text.toString());
  }
}
