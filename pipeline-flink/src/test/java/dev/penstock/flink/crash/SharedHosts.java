package dev.penstock.flink.crash;

import java.util.Objects;
import java.util.concurrent.Phaser;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The JVMs in which all lanes run their jobs. A signal is sent once every lane has arrived, and so
 * has its job held at a stage.
 */
final class SharedHosts extends Phaser implements AutoCloseable {
  private final FlinkCrashCase.CrashKind kind;
  private final Supplier<HostProcess> starter;
  private volatile HostProcess current;
  private volatile @Nullable HostProcess other;

  SharedHosts(FlinkCrashCase.CrashKind kind, int lanes, Supplier<HostProcess> starter) {
    super(lanes);
    this.kind = kind;
    this.starter = starter;
    current = starter.get();
    other = kind == FlinkCrashCase.CrashKind.FREEZE ? starter.get() : null;
  }

  HostProcess current() {
    return current;
  }

  /** Whether the next signal wakes a JVM. */
  boolean isFrozen() {
    return kind == FlinkCrashCase.CrashKind.FREEZE && getPhase() % 2 == 1;
  }

  @Override
  protected boolean onAdvance(int phase, int lanes) {
    if (lanes == 0) {
      return true;
    } else if (kind == FlinkCrashCase.CrashKind.KILL) {
      current.kill();
      current = starter.get();
    } else if (isFrozen()) {
      other.signal("CONT");
    } else {
      HostProcess victim = current;
      victim.signal("STOP");
      current = other;
      other = victim;
    }
    return false;
  }

  @Override
  public void close() {
    Stream.of(current, other).filter(Objects::nonNull).forEach(HostProcess::close);
  }
}
