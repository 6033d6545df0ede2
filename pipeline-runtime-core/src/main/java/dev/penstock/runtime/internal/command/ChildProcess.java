package dev.penstock.runtime.internal.command;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.TestHarness;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.logs.LogRecorder;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.worker.ProcessTable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A process that we started, and whatever it starts. Closing it kills all that are left. */
public final class ChildProcess implements AutoCloseable {
  /** Marks every descendant, since the system forgets a child whose parent has ended. */
  private static final String FAMILY_VARIABLE = "PIPELINE_PROCESS_FAMILY";

  private static final Duration SAMPLE_PAUSE = Duration.ofSeconds(1);

  private final Process process;
  private final String family;
  private final ProcessTable processes;
  private final ChildCpuMeter cpu;
  private final Optional<Thread> pump;
  private final Optional<OutputPipes> pipes;
  private final Set<ProcessHandle> seen = ConcurrentHashMap.newKeySet();

  private ChildProcess(
      Process process,
      String family,
      boolean quietOutput,
      Optional<OutputPipes> pipes,
      ChildCpuMeter cpu,
      ProcessTable processes) {
    this.pipes = pipes;
    this.cpu = cpu;
    this.processes = processes;
    this.process = process;
    this.family = family;
    pump =
        quietOutput && pipes.isEmpty()
            ? Optional.of(DaemonThreads.start("output", this::pump))
            : Optional.empty();
  }

  /**
   * Starts a process on our own standard streams.
   *
   * @param quietOutput whether its standard output goes to our standard error instead
   * @param log also takes its output, which then passes through us
   * @throws PipelineException if it cannot be started
   */
  public static ChildProcess start(
      ProcessBuilder builder, boolean quietOutput, Optional<LogRecorder> log) {
    return start(builder, quietOutput, log, ProcessTable.SYSTEM);
  }

  static ChildProcess start(
      ProcessBuilder builder,
      boolean quietOutput,
      Optional<LogRecorder> log,
      ProcessTable processes) {
    String family = mark(builder);
    builder.inheritIO();
    if (quietOutput) {
      builder.redirectOutput(ProcessBuilder.Redirect.PIPE);
    }
    Optional<OutputPipes> pipes =
        log.flatMap(recorder -> OutputPipes.attach(builder, quietOutput, recorder));
    Optional.ofNullable(TestHarness.current()).ifPresent(harness -> harness.prepare(builder));
    try {
      ChildCpuMeter cpu = new ChildCpuMeter(processes);
      return new ChildProcess(builder.start(), family, quietOutput, pipes, cpu, processes);
    } catch (IOException e) {
      pipes.ifPresent(OutputPipes::close);
      String cause = String.valueOf(requireNonNullElse(e.getCause(), e).getMessage());
      throw PipelineException.invalid(
          "Cannot start '%s': %s. Write a command as a list, such as [sh, job.sh]; its program must be on the PATH or start with ./"
              .formatted(
                  builder.command().get(0), cause.replaceFirst("^.*error[=:] ?\\d+,? ", "")));
    }
  }

  /** Adds a new mark to the variables of a process that is yet to start, and returns the mark. */
  static String mark(ProcessBuilder builder) {
    String family = UniqueIds.next();
    builder.environment().merge(FAMILY_VARIABLE, family, (outer, own) -> outer + "," + own);
    return family;
  }

  /** Whether a status is that of death by a signal. Higher ones, such as 255, are plain exits. */
  public static boolean isSignal(int status) {
    return status > 128 && status < 160;
  }

  boolean endsWithin(Duration time) throws InterruptedException {
    return process.waitFor(time.toMillis(), MILLISECONDS);
  }

  public int waitFor() throws InterruptedException {
    while (!endsWithin(SAMPLE_PAUSE)) {
      cpu.sample(process.toHandle());
    }
    cpu.settle();
    return process.exitValue();
  }

  /** Once closed: why the file that our standard output goes to lacks some of its output. */
  Optional<IOException> lostOutput() {
    return pipes.flatMap(OutputPipes::loss);
  }

  long pid() {
    return process.pid();
  }

  /** The CPU time that the process and its descendants have used so far. */
  Duration cpuTime() {
    return cpu.used();
  }

  /** Sends SIGTERM to the whole family, and waits for it to end. */
  public void terminate(Duration grace) {
    pipes.ifPresent(OutputPipes::hurry);
    Set<ProcessHandle> members = members();
    // The leader is stopped first, so that a script does not take its child's death for a result.
    process.toHandle().destroy();
    members.stream()
        .filter(member -> member.pid() != process.pid())
        .forEach(ProcessHandle::destroy);
    awaitEnd(members, grace);
  }

  /** Sends SIGTERM to the process alone, which stops its own children, and waits for it. */
  public void terminateLeader(Duration grace) {
    process.toHandle().destroy();
    awaitEnd(Set.of(process.toHandle()), grace);
  }

  @Override
  public void close() {
    // A process may fork just before it is killed, so this takes several rounds.
    for (int round = 0; round < 5; round++) {
      Set<ProcessHandle> members = members();
      if (members.isEmpty()) {
        break;
      }
      members.forEach(ProcessHandle::destroyForcibly);
      awaitEnd(members, Duration.ofMillis(200));
    }
    cpu.settle();
    DaemonThreads.join(pump.stream().toList(), Duration.ofSeconds(2));
    pipes.ifPresent(OutputPipes::close);
  }

  /** The process and its descendants, as far as they still run. */
  Set<ProcessHandle> members() {
    if (process.isAlive()) {
      seen.add(process.toHandle());
      process.descendants().forEach(seen::add);
    }
    seen.addAll(processes.marked(family));
    return seen.stream().filter(processes::isRunning).collect(toSet());
  }

  ProcessTable processes() {
    return processes;
  }

  private void awaitEnd(Set<ProcessHandle> members, Duration limit) {
    long start = System.nanoTime();
    while (members.stream().anyMatch(processes::isRunning)
        && System.nanoTime() - start < limit.toNanos()) {
      if (!StoreRetry.sleep(Duration.ofMillis(20))) {
        return;
      }
    }
  }

  private void pump() {
    try (InputStream output = process.getInputStream()) {
      output.transferTo(System.err);
    } catch (IOException e) {
      // The process has gone, and so has the rest of its output.
    }
  }
}
