package dev.penstock.boundary.internal.sink.directory;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A lock on a file, which excludes other threads and other processes. The system releases it if its
 * holder dies. A holder calls the store and so may need long. It touches the file meanwhile, so
 * that waiters can tell it from a frozen one.
 */
final class FolderLock implements Closeable {
  private static final Duration PULSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(10);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

  /**
   * The files that this process has locked. A file lock belongs to the process, and closing any
   * channel to its file would drop it.
   */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final long start = System.nanoTime();
  private final CountDownLatch closed = new CountDownLatch(1);
  private long heardAt = start;
  private long touchedAt;
  private @Nullable FileChannel channel;

  private FolderLock(Path file) {
    this.file = file;
  }

  /** Takes the lock, or fails after a bounded wait. The file's folder must exist. */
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
    closed.countDown();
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
    Thread toucher = new Thread(() -> pulse(opened), "penstock-lock");
    toucher.setDaemon(true);
    toucher.start();
  }

  // The file is touched through the channel that holds the lock, since closing any other would drop
  // it.
  private void pulse(FileChannel held) {
    try {
      while (!closed.await(PULSE.toMillis(), TimeUnit.MILLISECONDS)) {
        held.write(ByteBuffer.wrap(new byte[] {'\n'}), 0);
      }
    } catch (IOException e) {
      // The lock has just been closed, or its disk is failing. Either way, others should stop
      // waiting.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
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
    long touched = file.toFile().lastModified();
    if (touched != touchedAt) {
      touchedAt = touched;
      heardAt = System.nanoTime();
    }
    Duration waited = Duration.ofNanos(System.nanoTime() - start);
    if (System.nanoTime() - heardAt > LONGEST_SILENCE.toNanos()
        || waited.compareTo(LONGEST_WAIT) > 0) {
      throw new IOException(
          "another worker has held " + file + " for " + waited.toSeconds() + " seconds");
    }
    try {
      Thread.sleep(5);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the wait for " + file + " was interrupted");
    }
  }
}
