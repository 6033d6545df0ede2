package dev.penstock.runtime.internal.command;

import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.logs.JobStream;
import dev.penstock.runtime.internal.logs.LogRecorder;
import java.io.Closeable;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Carries a child's output to one of our own streams, and to its log.
 *
 * <p>The pipe is a named one. The JDK closes its own pipes as soon as the child exits, which would
 * kill a background process at its next line of output, halfway through its work.
 */
final class OutputPipe {
  private static final FileChannel OUR_OUT = new FileOutputStream(FileDescriptor.out).getChannel();
  private static final FileChannel OUR_ERR = new FileOutputStream(FileDescriptor.err).getChannel();

  /**
   * Holds the pipe open, and takes over from us when its input ends: when we have finished, or have
   * been killed. A process that outlives us can therefore still print.
   */
  private static final String KEEPER =
      """
      trap '' HUP INT TERM
      exec 4<>"$1" 3<"$1" 4>&- >&"$2" 2>/dev/null
      read -r ended
      rm -f "$1" "$1.stop" && rmdir "${1%/*}"
      exec cat <&3
      """;

  /** The most that a pipe can hold on Linux. */
  private static final int PIPE_BYTES = 1 << 20;

  private static final int BUFFER_BYTES = 64 << 10;
  private static final Duration LAST_WRITER = Duration.ofMillis(200);
  private static final Duration SLOW_READER = Duration.ofSeconds(2);

  private final JobStream stream;
  private final LogRecorder log;
  private final File file;
  private final File stopFile;
  private final FileChannel target;
  private final Thread thread = DaemonThreads.daemon("output", this::copy);

  /** Keeps the pipe from ending before the child has it, and an open of it from blocking. */
  private final RandomAccessFile writeEnd;

  private final FileInputStream readEnd;
  private final Process keeper;
  private final AtomicLong copied = new AtomicLong();
  private volatile boolean writing;
  private volatile boolean hurried;
  private volatile @Nullable IOException loss;

  private OutputPipe(JobStream stream, JobStream ours, LogRecorder log, File file)
      throws IOException {
    this.stream = stream;
    this.log = log;
    this.file = file;
    stopFile = new File(file + ".stop");
    target = ours == JobStream.OUT ? OUR_OUT : OUR_ERR;
    writeEnd = new RandomAccessFile(file, "rw");
    readEnd = new FileInputStream(file);
    keeper =
        new ProcessBuilder(
                "sh", "-c", KEEPER, "sh", file.getPath(), ours == JobStream.OUT ? "1" : "2")
            .redirectOutput(ProcessBuilder.Redirect.INHERIT)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
  }

  /** Makes a pipe from one of the child's streams to one of ours, and starts to copy from it. */
  static OutputPipe open(JobStream stream, JobStream ours, LogRecorder log) throws IOException {
    Path folder = Files.createTempDirectory("pipeline-").toAbsolutePath();
    Path file = folder.resolve(stream.name());
    try {
      if (new ProcessBuilder("mkfifo", file.toString()).start().onExit().join().exitValue() != 0) {
        throw new IOException("mkfifo failed in " + folder.getParent());
      }
      OutputPipe pipe = new OutputPipe(stream, ours, log, file.toFile());
      pipe.thread.start();
      return pipe;
    } catch (IOException e) {
      Files.deleteIfExists(file);
      Files.delete(folder);
      throw e;
    }
  }

  File file() {
    return file;
  }

  File stopFile() {
    return stopFile;
  }

  void hurry() {
    hurried = true;
  }

  Optional<IOException> loss() {
    return Optional.ofNullable(loss);
  }

  /** Copies what is left, and leaves the pipe to its keeper. It is safe to repeat. */
  void finish() {
    boolean interrupted = Thread.interrupted();
    close(writeEnd);
    long start = System.nanoTime();
    long enough = copied.get() + BUFFER_BYTES + PIPE_BYTES;
    while (thread.isAlive() && copied.get() < enough) {
      boolean patient = !hurried && !interrupted && !ShutdownHook.isShuttingDown();
      long waited = System.nanoTime() - start;
      if (waited > LAST_WRITER.toNanos()
          && (!isBusy() || (!patient && waited > SLOW_READER.toNanos()))) {
        break;
      }
      DaemonThreads.join(List.of(thread), Duration.ofMillis(20));
      interrupted |= Thread.interrupted();
    }
    close(readEnd);
    DaemonThreads.join(List.of(thread), LAST_WRITER);
    close(keeper.getOutputStream());
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** The keeper deletes the pipe and ends at once, unless some process still has the pipe. */
  void awaitKeeper() {
    try {
      keeper.waitFor(LAST_WRITER.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void copy() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    boolean hasReader = true;
    try (FileChannel pipe = readEnd.getChannel()) {
      while (pipe.read(buffer.clear()) >= 0) {
        writing = true;
        if (stopFile.exists()) {
          log.stop();
        }
        log.add(stream, buffer.flip());
        hasReader = hasReader && passOn(buffer.rewind());
        copied.addAndGet(buffer.limit());
        writing = false;
      }
    } catch (IOException e) {
      // The pipe has been handed over.
    }
    log.endStream(stream);
  }

  /** A reader that has gone, as after {@code | head}, stops neither the job nor its log. */
  private boolean passOn(ByteBuffer bytes) {
    try {
      while (bytes.hasRemaining()) {
        if (target.write(bytes) == 0) {
          // Our caller has made the stream non-blocking, and it is full.
          LockSupport.parkNanos(1_000_000);
        }
      }
      return true;
    } catch (IOException e) {
      if (target.equals(OUR_OUT) && targetIsFile()) {
        loss = e;
      }
      return false;
    }
  }

  /** A pipe, a socket and a terminal have no position. */
  private boolean targetIsFile() {
    try {
      return target.position() >= 0;
    } catch (IOException e) {
      return false;
    }
  }

  private boolean isBusy() {
    try {
      return readEnd.available() > 0 || writing;
    } catch (IOException e) {
      return false;
    }
  }

  private static void close(Closeable end) {
    try {
      end.close();
    } catch (IOException e) {
      // Nothing was written through it.
    }
  }
}
