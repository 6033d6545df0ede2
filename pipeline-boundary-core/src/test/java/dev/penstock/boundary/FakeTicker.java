package dev.penstock.boundary;

import dev.penstock.runtime.internal.attempt.RunServices;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Time that passes only when someone sleeps. */
final class FakeTicker implements TimeSource {
  final List<Duration> pauses = new CopyOnWriteArrayList<>();
  private final AtomicLong now = new AtomicLong();
  volatile Runnable onSleep = () -> {};

  Boundary.Builder boundary(String name) {
    return Boundary.builder(name).ticker(this);
  }

  void advance(Duration time) {
    now.addAndGet(time.toNanos());
  }

  @Override
  public long nanos() {
    return now.get();
  }

  @Override
  public boolean sleep(Duration time, RunServices run) {
    pauses.add(time);
    advance(time);
    onSleep.run();
    return true;
  }
}
