package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.internal.text.IoErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * SQLite's driver unpacks its native library into the temporary folder. Where it cannot, it logs
 * stack traces and then fails without the cause, so the folder is tried out first.
 */
final class SqliteLibrary {
  /** A little more than the library takes on any platform. */
  private static final int SIZE = 1_500_000;

  /** The library is loaded once in a JVM, and the folder is not needed after that. */
  private static volatile boolean hadRoom;

  private SqliteLibrary() {}

  static void requireRoom(String cannot) {
    if (hadRoom || System.getProperty("org.sqlite.lib.path") != null) {
      return;
    }
    Path folder =
        Path.of(System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir")));
    try {
      tryOut(folder);
      hadRoom = true;
    } catch (IOException e) {
      throw IoErrors.badTemporaryFolder(
          cannot + "SQLite's library cannot be unpacked", folder.toString(), e);
    }
  }

  private static void tryOut(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new IOException("there is no such folder");
    }
    Path trial = Files.createTempFile(folder, "pipeline-", ".trial");
    try {
      Files.write(trial, new byte[SIZE]);
      if (trial.toFile().setExecutable(true) && !Files.isExecutable(trial)) {
        throw new IOException("it is mounted with noexec");
      }
    } finally {
      Files.deleteIfExists(trial);
    }
  }
}
