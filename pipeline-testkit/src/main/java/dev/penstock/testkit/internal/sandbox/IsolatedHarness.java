package dev.penstock.testkit.internal.sandbox;

import dev.penstock.runtime.internal.attempt.TestHarness;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.function.UnaryOperator;

/** A harness that adds up the pauses it skips, and keeps its own copy of what a JVM would share. */
public abstract class IsolatedHarness extends TestHarness {
  private final IdentityHashMap<Object, Object> owned = new IdentityHashMap<>();
  private Duration skipped = Duration.ZERO;

  @Override
  public synchronized void skip(Duration pause) {
    skipped = skipped.plus(pause);
  }

  @Override
  public synchronized Duration skipped() {
    return skipped;
  }

  @Override
  @SuppressWarnings("unchecked") // A value has the type of its key.
  public synchronized <T> T own(T shared, UnaryOperator<T> fresh) {
    return (T) owned.computeIfAbsent(shared, key -> fresh.apply(shared));
  }
}
