package com.example.pointer;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** File operations whose effect survives a crash, and that another process may be making too. */
final class DurableDisk {
  private DurableDisk() {}

  /** Replaces a file's text in one step. */
  static void write(Path file, String text) throws IOException {
    createFolder(file.getParent());
    Path draft = Files.writeString(file.resolveSibling("." + UUID.randomUUID()), text);
    sync(draft);
    Files.move(draft, file, ATOMIC_MOVE);
    sync(file.getParent());
  }

  static void copy(Path file, Path copy, Optional<String> permissions) throws IOException {
    createFolder(copy.getParent());
    Files.copy(file, copy);
    if (permissions.isPresent()) {
      Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString(permissions.get()));
    }
    sync(copy);
    sync(copy.getParent());
  }

  static void createFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      createFolder(folder.getParent());
      Files.createDirectories(folder);
      sync(folder.getParent());
    }
  }

  /** The names in a folder, without those of drafts; none if the folder is missing. */
  static Set<String> names(Path folder) throws IOException {
    return entries(folder).stream()
        .map(entry -> entry.getFileName().toString())
        .filter(name -> !name.startsWith("."))
        .collect(toSet());
  }

  /** The files at any depth below a folder. */
  static List<Path> files(Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path entry : entries(folder)) {
      files.addAll(Files.isDirectory(entry, NOFOLLOW_LINKS) ? files(entry) : List.of(entry));
    }
    return files;
  }

  /** Deletes a file, or a folder with all in it. */
  static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      for (Path entry : entries(path)) {
        delete(entry);
      }
    }
    Files.deleteIfExists(path);
  }

  private static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
