package dev.penstock.boundary.internal.directory;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Excludes other threads and other processes. The system releases it if its holder dies. */
final class FolderLock implements Closeable {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  /** A file lock belongs to the process, and closing any channel to its file would drop it. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final long start = System.nanoTime();
  private @Nullable FileChannel channel;

  private FolderLock(Path file) {
    this.file = file;
  }

  /** Waits a bounded time. The file's folder must exist. */
  static FolderLock acquire(Path file) throws IOException {
    FolderLock lock =
        new FolderLock(file.resolveSibling("").toRealPath().resolve(file.getFileName()));
    while (!HELD_HERE.add(lock.file)) {
      lock.pause();
    }
    try {
      lock.lockFile();
      return lock;
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      HELD_HERE.remove(file);
    }
  }

  private void lockFile() throws IOException {
    FileChannel opened =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    channel = opened;
    while (!tryLock(opened)) {
      pause();
    }
  }

  private static boolean tryLock(FileChannel opened) throws IOException {
    try {
      return opened.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      // Another class loader's copy of Penstock holds it.
      return false;
    }
  }

  private void pause() throws IOException {
    if (System.nanoTime() - start > LONGEST_WAIT.toNanos()) {
      throw new IOException(
          "another worker has held " + file + " for " + LONGEST_WAIT.toSeconds() + " seconds");
    }
    try {
      Thread.sleep(5);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the wait for " + file + " was interrupted");
    }
  }
}
