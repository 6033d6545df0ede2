package dev.penstock.runtime.internal.worker;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Inspects this user's processes. Linux has all the facts in {@code /proc}; elsewhere {@code ps}
 * gives only their variables.
 *
 * @param proc where {@code /proc} would be
 */
public record ProcessTable(Path proc) {
  public static final ProcessTable SYSTEM = new ProcessTable(Path.of("/proc"));

  /** The processes that were started with this text in one of their variables. */
  public Set<ProcessHandle> marked(String mark) {
    if (hasProc()) {
      return ProcessHandle.allProcesses()
          .filter(process -> read(process, "environ").contains(mark))
          .collect(toSet());
    }
    return ps().lines()
        .filter(line -> line.contains(mark) && line.matches("(?s) *\\d{1,18} .*"))
        .flatMap(line -> ProcessHandle.of(Long.parseLong(line.strip().split(" ", 2)[0])).stream())
        .collect(toSet());
  }

  /** The other processes that have a file open for writing below one of these real paths. */
  public Set<ProcessHandle> writers(List<Path> folders) {
    if (folders.isEmpty() || !hasProc()) {
      return Set.of();
    }
    return ProcessHandle.allProcesses()
        .filter(
            process ->
                !process.equals(ProcessHandle.current()) && written(process, folders).isPresent())
        .collect(toSet());
  }

  /**
   * A file below one of these real paths that this process, or one that it started, has open for
   * writing.
   */
  public Optional<Path> unclosedFile(List<Path> folders) {
    if (!hasProc()) {
      return Optional.empty();
    }
    return family(ProcessHandle.current())
        .flatMap(process -> written(process, folders).stream())
        .findFirst();
  }

  /** False for a zombie too, since a container's first process may never reap its orphans. */
  public boolean isRunning(ProcessHandle process) {
    return process.isAlive() && !read(process, "status").contains("State:\tZ");
  }

  /** Whether it is known to have left our session, as a daemon does. */
  public boolean isDetached(ProcessHandle process) {
    String session = session(process);
    return !session.isEmpty() && !session.equals(session(ProcessHandle.current()));
  }

  /**
   * The CPU time of a process and its descendants, also of those that they have waited for. It is
   * zero without /proc.
   */
  public Duration cpuOfFamily(ProcessHandle process) {
    return Duration.ofMillis(family(process).mapToLong(member -> cpuMillis(member, 11, 15)).sum());
  }

  /**
   * The CPU time of all the children that this process has waited for. It is zero without /proc.
   */
  public Duration cpuOfEndedChildren() {
    return Duration.ofMillis(cpuMillis(ProcessHandle.current(), 13, 15));
  }

  /** The name of its program, without the arguments, which may hold secrets. */
  public String program(ProcessHandle process) {
    String name = read(process, "comm").strip();
    return name.isEmpty() ? process.info().command().orElse("?").replaceFirst(".*/", "") : name;
  }

  /**
   * A process and its descendants. The JDK finds those by reading about every process on the
   * machine, which takes longer than a small run, so the kernel's lists are used where it has them.
   */
  private Stream<ProcessHandle> family(ProcessHandle parent) {
    String[] threads = proc.resolve(parent.pid() + "/task").toFile().list();
    if (threads == null
        || !Files.exists(proc.resolve(parent.pid() + "/task/" + parent.pid() + "/children"))) {
      return Stream.concat(Stream.of(parent), parent.descendants());
    }
    Stream<ProcessHandle> children =
        Stream.of(threads)
            .flatMap(thread -> Stream.of(read(parent, "task/" + thread + "/children").split("\\s")))
            .filter(pid -> !pid.isEmpty())
            .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream());
    return Stream.concat(Stream.of(parent), children.flatMap(this::family));
  }

  private boolean hasProc() {
    return Files.exists(proc.resolve("self/environ"));
  }

  private String session(ProcessHandle process) {
    return stat(process).skip(3).findFirst().orElse("");
  }

  /**
   * Adds up some of the fields utime, stime, cutime and cstime, which count hundredths of a second.
   */
  private long cpuMillis(ProcessHandle process, int from, int until) {
    return 10 * stat(process).limit(until).skip(from).mapToLong(Long::parseLong).sum();
  }

  /**
   * The fields after the program's name in brackets: its state, parent, group, session and so on.
   */
  private Stream<String> stat(ProcessHandle process) {
    String stat = read(process, "stat");
    return Stream.of(stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1));
  }

  private Optional<Path> written(ProcessHandle process, List<Path> folders) {
    try (DirectoryStream<Path> open =
        Files.newDirectoryStream(proc.resolve(process.pid() + "/fd"))) {
      for (Path descriptor : open) {
        Optional<Path> file = writtenThrough(descriptor, folders);
        if (file.isPresent()) {
          return file;
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      // The process has ended, or is another user's.
    }
    return Optional.empty();
  }

  private static Optional<Path> writtenThrough(Path descriptor, List<Path> folders) {
    try {
      Path file = Files.readSymbolicLink(descriptor);
      // The permissions of the link are the mode in which the file was opened.
      boolean written =
          folders.stream().anyMatch(file::startsWith)
              && Files.exists(file)
              && Files.getPosixFilePermissions(descriptor, NOFOLLOW_LINKS)
                  .contains(PosixFilePermission.OWNER_WRITE);
      return written ? Optional.of(file) : Optional.empty();
    } catch (IOException e) {
      // The file has just been closed.
      return Optional.empty();
    }
  }

  /**
   * Reads a file in /proc. It is empty without /proc, or if the process is gone or another user's.
   */
  private String read(ProcessHandle process, String name) {
    try (InputStream in = new FileInputStream(proc.resolve(process.pid() + "/" + name).toFile())) {
      return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }

  /** A line for each process with its id, command and variables; empty where there is no ps. */
  private static String ps() {
    ProcessBuilder ps =
        new ProcessBuilder("ps", "xeww", "-o", "pid=", "-o", "command=")
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    try (InputStream in = ps.start().getInputStream()) {
      return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }
}
