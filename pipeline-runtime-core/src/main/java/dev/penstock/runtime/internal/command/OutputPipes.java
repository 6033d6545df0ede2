package dev.penstock.runtime.internal.command;

import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.logs.JobStream;
import dev.penstock.runtime.internal.logs.LogRecorder;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Carries a child's two streams to our own, and to its log.
 *
 * <p>The pipes are named ones. The JDK closes its own pipes as soon as the child exits, which would
 * kill a background process at its next line of output, halfway through its work.
 */
final class OutputPipes implements AutoCloseable {
  private static final FileChannel OUR_OUT = new FileOutputStream(FileDescriptor.out).getChannel();
  private static final FileChannel OUR_ERR = new FileOutputStream(FileDescriptor.err).getChannel();

  /** The most that a pipe can hold on Linux. */
  private static final int PIPE_BYTES = 1 << 20;

  private static final int BUFFER_BYTES = 64 << 10;
  private static final Duration LAST_WRITER = Duration.ofMillis(200);
  private static final Duration SLOW_READER = Duration.ofSeconds(2);

  private final Path folder;
  private final LogRecorder log;
  private final List<StreamPump> pumps = new ArrayList<>();
  private volatile boolean hurried;

  private OutputPipes(Path folder, LogRecorder log) {
    this.folder = folder;
    this.log = log;
  }

  /** Redirects a builder's output. If that fails, the log says so and the builder is unchanged. */
  static Optional<OutputPipes> attach(
      ProcessBuilder builder, boolean quietOutput, LogRecorder log) {
    OutputPipes pipes = null;
    try {
      pipes = new OutputPipes(Files.createTempDirectory("pipeline-"), log);
      pipes.open(quietOutput);
      builder.redirectOutput(pipes.file(JobStream.OUT)).redirectError(pipes.file(JobStream.ERR));
      keepPythonPrompt(builder.environment());
      return Optional.of(pipes);
    } catch (IOException e) {
      String cause = "no pipe can be made for its output (" + IoErrors.describe(e) + ").";
      log.fail(cause);
      log.add(JobStream.ERR, StandardCharsets.UTF_8.encode("[Nothing was kept: " + cause + "]\n"));
      if (pipes != null) {
        pipes.close();
      }
      return Optional.empty();
    }
  }

  /** From now on, {@link #close} waits only briefly for whoever reads our own output. */
  void hurry() {
    hurried = true;
  }

  /** Passes on what the child's family left in the pipes. Call it once they have all ended. */
  @Override
  public void close() {
    pumps.forEach(StreamPump::releaseWriteEnd);
    pumps.forEach(StreamPump::finish);
    for (JobStream stream : JobStream.values()) {
      boolean unused = file(stream).delete();
    }
    boolean unused = folder.toFile().delete();
  }

  private void open(boolean quietOutput) throws IOException {
    Process mkfifo =
        new ProcessBuilder("mkfifo", file(JobStream.OUT).getPath(), file(JobStream.ERR).getPath())
            .start();
    if (mkfifo.onExit().join().exitValue() != 0) {
      throw new IOException("mkfifo failed in " + folder.getParent());
    }
    pumps.add(new StreamPump(JobStream.OUT, quietOutput ? OUR_ERR : OUR_OUT));
    pumps.add(new StreamPump(JobStream.ERR, OUR_ERR));
    pumps.forEach(pump -> pump.thread.start());
  }

  private File file(JobStream stream) {
    return folder.resolve(stream.name()).toAbsolutePath().toFile();
  }

  /** Python writes line by line to a terminal, but would hold its output back from a pipe. */
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
  private static void keepPythonPrompt(Map<String, String> environment) {
    if (System.console() != null) {
      environment.putIfAbsent("PYTHONUNBUFFERED", "1");
    }
  }

  /** Copies one pipe until its last writer has gone. */
  private final class StreamPump {
    private final JobStream stream;
    private final FileChannel target;
    private final Thread thread = DaemonThreads.daemon("output", this::copy);

    /** Keeps the pipe from ending before the child has it, and an open of it from blocking. */
    private final RandomAccessFile writeEnd;

    private final FileInputStream readEnd;
    private final AtomicLong copied = new AtomicLong();
    private volatile boolean writing;

    StreamPump(JobStream stream, FileChannel target) throws IOException {
      this.stream = stream;
      this.target = target;
      writeEnd = new RandomAccessFile(file(stream), "rw");
      readEnd = new FileInputStream(file(stream));
    }

    private void copy() {
      ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
      boolean hasReader = true;
      try (FileChannel pipe = readEnd.getChannel()) {
        while (pipe.read(buffer.clear()) >= 0) {
          writing = true;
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
        return false;
      }
    }

    void releaseWriteEnd() {
      try {
        writeEnd.close();
      } catch (IOException e) {
        // Nothing was written through it.
      }
    }

    void finish() {
      boolean interrupted = Thread.interrupted();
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
      if (thread.isAlive()) {
        handOver();
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }

    private boolean isBusy() {
      try {
        return readEnd.available() > 0 || writing;
      } catch (IOException e) {
        return false;
      }
    }

    /** Leaves the pipe to {@code cat}, so that a process which outlives the run can still print. */
    private void handOver() {
      String command = target.equals(OUR_OUT) ? "exec cat 2>&-" : "exec cat >&2";
      try (RandomAccessFile keptOpen = new RandomAccessFile(file(stream), "rw")) {
        readEnd.close();
        DaemonThreads.join(List.of(thread), LAST_WRITER);
        ProcessBuilder cat = new ProcessBuilder("sh", "-c", command).inheritIO();
        if (!target.equals(OUR_OUT)) {
          cat.redirectOutput(ProcessBuilder.Redirect.DISCARD);
        }
        cat.redirectInput(file(stream)).start();
      } catch (IOException e) {
        // That process then finds its output closed.
      }
    }
  }
}
