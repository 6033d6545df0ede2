package dev.penstock.runtime.internal.attempt;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.cost.MeasuredUsage;
import dev.penstock.runtime.internal.model.cost.UsageFigures;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Gathers what an attempt uses: CPU time, the size of its output, and the job's own figures.
 * Thread-safe.
 */
public final class UsageRecorder implements AutoCloseable {
  /** A heartbeat with usage writes a second row, so the CPU time alone is sent only this often. */
  private static final Duration REPORT_PAUSE = Duration.ofSeconds(30);

  private final SharedCpuMeter cpu = new SharedCpuMeter();
  private final Map<String, BigDecimal> figures = new TreeMap<>();
  private Supplier<Map<String, BigDecimal>> currentFigures = () -> figures;
  private Supplier<Duration> commandCpu = () -> Duration.ZERO;
  private Duration remoteCpu = Duration.ZERO;
  private List<GateSubmission.SubmittedVersion> outputs = List.of();
  private Map<String, BigDecimal> reportedFigures = Map.of();
  private long reportedAt = System.nanoTime();

  UsageRecorder() {}

  /**
   * Adds to one of the job's figures.
   *
   * @throws PipelineException for a bad name or amount, or too many names
   */
  public synchronized void add(String name, BigDecimal amount) {
    try {
      UsageFigures.add(figures, name, amount);
    } catch (IllegalArgumentException e) {
      throw PipelineException.invalid("Cannot record that usage: " + e.getMessage() + ".");
    }
  }

  /** Takes the figures from a command's file, each time that they are needed. */
  public synchronized void readFiguresFrom(Supplier<Map<String, BigDecimal>> file) {
    currentFigures = file;
  }

  /** Counts the CPU time of the attempt's command, which is no part of this JVM's. */
  public synchronized void include(Supplier<Duration> cpuOfCommand) {
    commandCpu = cpuOfCommand;
  }

  synchronized void addRemoteCpu(Duration time) {
    remoteCpu = remoteCpu.plus(time);
  }

  synchronized void wrote(List<GateSubmission.SubmittedVersion> versions) {
    outputs = versions;
  }

  /** The job's own count of written records goes before that of its outputs. */
  synchronized MeasuredUsage soFar(Map<String, Long> progress) {
    long bytes = 0;
    long rows = 0;
    for (GateSubmission.SubmittedVersion output : outputs) {
      bytes += output.files().bytes();
      rows += output.recordCount().orElse(0L);
    }
    return new MeasuredUsage(
        cpu.used().plus(commandCpu.get()).plus(remoteCpu).toMillis(),
        UsageFigures.bounded(bytes),
        UsageFigures.bounded(progress.getOrDefault(AttemptProgress.WRITTEN, rows)),
        currentFigures.get());
  }

  /** Whether the next heartbeat should carry the usage, which would be lost if the worker died. */
  synchronized boolean isWorthReporting() {
    return !currentFigures.get().equals(reportedFigures)
        || System.nanoTime() - reportedAt > REPORT_PAUSE.toNanos();
  }

  synchronized void reported(MeasuredUsage usage) {
    reportedFigures = usage.figures();
    reportedAt = System.nanoTime();
  }

  @Override
  public void close() {
    cpu.close();
  }
}
