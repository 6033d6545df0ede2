package dev.penstock.runtime.internal.command;

import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Kills a command and its descendants if this JVM dies without having done so. A JVM that is killed
 * can run no code, so a small shell waits for the end of a pipe from it.
 */
final class OrphanReaper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  /**
   * Without /proc, it can find only the command itself. A process may fork as it is killed, so
   * there are several rounds.
   */
  private static final String SCRIPT =
      """
      trap '' HUP INT TERM
      read -r family || exit 0
      read -r leader
      if read -r ended; then exit 0; fi
      kill -KILL "$leader"
      for round in 1 2 3; do
        for file in $(grep -lsF -- "$family" /proc/[0-9]*/environ); do
          process=${file#/proc/}
          kill -KILL "${process%/*}"
        done
        sleep 0.1
      done
      """;

  private final Optional<OutputStream> pipe;

  private OrphanReaper(Optional<OutputStream> pipe) {
    this.pipe = pipe;
  }

  /** Watches nothing. */
  static OrphanReaper none() {
    return new OrphanReaper(Optional.empty());
  }

  /** Starts to watch for a command that is about to be started. */
  static OrphanReaper watch(ProcessBuilder command) {
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-c", SCRIPT)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    try {
      OrphanReaper reaper = new OrphanReaper(Optional.of(shell.start().getOutputStream()));
      reaper.tell(ChildProcess.mark(command));
      return reaper;
    } catch (IOException e) {
      LOG.warn(
          "Cannot start 'sh' to watch the command: {}. If this process is killed, the command goes on outside its pool.",
          IoErrors.describe(e));
      return none();
    }
  }

  void started(ChildProcess command) {
    tell(Long.toString(command.pid()));
  }

  @Override
  public void close() {
    // The first line stands in for the process id, if the command could not be started.
    tell("ended\nended");
  }

  private void tell(String line) {
    try {
      if (pipe.isPresent()) {
        pipe.get().write((line + "\n").getBytes(StandardCharsets.US_ASCII));
        pipe.get().flush();
      }
    } catch (IOException e) {
      // The shell has ended, so there is nobody left to tell.
    }
  }
}
