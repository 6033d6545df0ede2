package dev.penstock.runtime.internal.command;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.ProcessTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The processes that a command leaves behind when it exits 0. Their open files do not tell which of
 * them has work to finish: one may feed a writer, be about to open its file, or load a table. So
 * all are waited for, and the command has succeeded only if those that remain are known to be idle.
 *
 * @param folders the real paths of the command's output folders
 * @param writesElsewhere whether it has output that no open file would show, such as a table
 */
record LeftoverProcesses(ChildProcess command, List<Path> folders, boolean writesElsewhere) {
  static final Duration TIMEOUT = Duration.ofSeconds(10);

  private static final Duration POLL = Duration.ofMillis(50);
  private static final int MAX_NAMED = 5;

  /**
   * Waits for the processes to end. If some may still have work, returns a clause that names them.
   */
  Optional<String> await(Duration timeout) throws InterruptedException {
    long start = System.nanoTime();
    Instant exited = Instant.now();
    // Two empty looks are needed, since one can miss the child of a process that forks and exits.
    for (int emptyLooks = 0; emptyLooks < 2; ) {
      if (remaining().isEmpty()) {
        emptyLooks++;
        continue;
      }
      emptyLooks = 0;
      if (System.nanoTime() - start >= timeout.toNanos()) {
        boolean unseenWrites = writesElsewhere || wasWrittenSince(exited);
        return unfinished(unseenWrites)
            .or(() -> unfinished(unseenWrites))
            .map(names -> "%s still ran %s later".formatted(names, SafeText.duration(timeout)));
      }
      Thread.sleep(POLL.toMillis());
    }
    return Optional.empty();
  }

  /** A writer counts even if it has dropped the variable by which descendants are found. */
  private Set<ProcessHandle> remaining() {
    ProcessTable processes = command.processes();
    Set<ProcessHandle> found = new HashSet<>(command.members());
    found.addAll(processes.writers(folders));
    // A cancelled watchdog leaves its sleep behind. A script that waits for one counts by itself.
    found.removeIf(process -> processes.program(process).equals("sleep"));
    return found;
  }

  /**
   * Names the remaining processes, except idle daemons that a tool started, such as gpg's agent.
   */
  private Optional<String> unfinished(boolean unseenWrites) {
    ProcessTable processes = command.processes();
    Set<ProcessHandle> writers = processes.writers(folders);
    List<String> names = new ArrayList<>();
    for (ProcessHandle process : new TreeSet<>(remaining())) {
      boolean daemon = !unseenWrites && !writers.contains(process) && processes.isDetached(process);
      String program = SafeText.line(processes.program(process));
      // Running is checked last, since a process that has ended meanwhile looks like no daemon.
      if (!daemon && names.size() < MAX_NAMED && processes.isRunning(process)) {
        names.add("%s (process %s)".formatted(program, process.pid()));
      }
    }
    return names.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", names));
  }

  /** Finds a daemon that appends now and then, whose file is closed at almost any moment. */
  private boolean wasWrittenSince(Instant time) {
    for (Path folder : folders) {
      try (Stream<Path> written =
          Files.find(
              folder,
              Integer.MAX_VALUE,
              (path, file) -> file.lastModifiedTime().toInstant().isAfter(time))) {
        if (written.findAny().isPresent()) {
          return true;
        }
      } catch (IOException | UncheckedIOException e) {
        // A folder that cannot be listed is most likely being changed.
        return true;
      }
    }
    return false;
  }
}
