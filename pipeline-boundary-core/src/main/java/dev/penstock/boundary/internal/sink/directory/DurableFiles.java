package dev.penstock.boundary.internal.sink.directory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.spi.sink.FileManifest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** File operations that last through a power cut, or that tolerate another process doing them. */
public final class DurableFiles {
  private DurableFiles() {}

  /** Makes a folder and its parents, durably. */
  public static void createDirectories(Path folder) throws IOException {
    Path parent = folder.toAbsolutePath().getParent();
    if (parent == null || Files.isDirectory(folder)) {
      return;
    }
    createDirectories(parent);
    try {
      Files.createDirectory(folder);
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(folder)) {
        throw new NotDirectoryException(folder.toString());
      }
    }
    sync(parent);
  }

  /** Replaces a file's text atomically and durably, and makes its folder. It needs no lock. */
  static void write(Path file, String text) throws IOException {
    Path folder = file.resolveSibling("");
    createDirectories(folder);
    Path scratch = folder.resolve("." + UUID.randomUUID());
    try {
      Files.writeString(scratch, text);
      sync(scratch);
      Files.move(scratch, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(scratch);
    }
    sync(folder);
  }

  /** A file's text; empty if there is no such file. Bytes that are not UTF-8 are replaced. */
  static Optional<String> read(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    return Optional.of(new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
  }

  /** The names in a folder; none if there is no such folder. */
  static Set<String> names(Path folder) throws IOException {
    return entries(folder).stream().map(entry -> entry.getFileName().toString()).collect(toSet());
  }

  // The entries stay paths, since a name that the locale cannot spell would not survive as a
  // String.
  private static List<Path> entries(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Deletes a folder and all in it. It follows no link. */
  static void deleteTree(Path path) throws IOException {
    try {
      if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
        if (!Files.isWritable(path)) {
          boolean unused = path.toFile().setWritable(true);
        }
        for (Path entry : entries(path)) {
          deleteTree(entry);
        }
      }
      Files.deleteIfExists(path);
    } catch (NoSuchFileException e) {
      // Another process is cleaning up too.
    }
  }

  static void deleteIfEmpty(Path folder) throws IOException {
    try {
      Files.deleteIfExists(folder);
    } catch (DirectoryNotEmptyException e) {
      // The folder still holds other partitions.
    }
  }

  /** A file's size and digest. It follows no link. */
  static FileManifest.Entry digest(Path file) throws IOException {
    try (InputStream content = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      return FileManifest.Entry.read(content);
    }
  }

  /** Flushes a file's content, or a folder's entries. */
  static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }
}
