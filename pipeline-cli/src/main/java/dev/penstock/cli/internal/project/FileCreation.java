package dev.penstock.cli.internal.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Creates files and their folders, and removes them again on closing unless they were kept. */
final class FileCreation implements AutoCloseable {
  private final Deque<Path> created = new ArrayDeque<>();

  /** Creates the file, and fails if anything has that name, even a broken link. */
  void write(Path file, String text) throws IOException {
    Path whole = file.toAbsolutePath();
    makeFolder(whole.getParent());
    try (OutputStream out = Files.newOutputStream(whole, StandardOpenOption.CREATE_NEW)) {
      created.push(whole);
      out.write(text.getBytes(UTF_8));
    }
  }

  void keep() {
    created.clear();
  }

  @Override
  public void close() throws IOException {
    while (!created.isEmpty()) {
      Files.deleteIfExists(created.pop());
    }
  }

  private void makeFolder(@Nullable Path folder) throws IOException {
    if (folder == null || Files.isDirectory(folder)) {
      return;
    }
    if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      throw new NotDirectoryException(folder.toString());
    }
    makeFolder(folder.getParent());
    // A path such as new/.. exists as soon as its parent does.
    if (!Files.isDirectory(folder)) {
      created.push(Files.createDirectory(folder));
    }
  }
}
