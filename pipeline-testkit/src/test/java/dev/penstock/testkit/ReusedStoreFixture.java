package dev.penstock.testkit;

import dev.penstock.runtime.store.ControlPlane;
import java.time.Instant;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * A PostgreSQL store that is reset and used again, since most cases are quicker than its set-up.
 */
public abstract class ReusedStoreFixture implements StoreFixture {
  private record Spare(PostgresFixture store, Runnable reset) {}

  private static final Map<Class<?>, Queue<Spare>> SPARES = new ConcurrentHashMap<>();

  final PostgresFixture store;
  private final Runnable reset;
  private final Queue<Spare> spares =
      SPARES.computeIfAbsent(getClass(), kind -> new ConcurrentLinkedQueue<>());
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Takes a store that a fixture of the same class has left, or else sets one up. */
  ReusedStoreFixture(Supplier<PostgresFixture> setUp) {
    Spare spare = spares.poll();
    store = spare == null ? setUp.get() : spare.store();
    reset = spare == null ? store.mark() : spare.reset();
  }

  /** Checks what a case has left in the store. */
  void beforeReset() {}

  @Override
  public ControlPlane connect(String actor) {
    return store.connect(actor);
  }

  @Override
  public Map<String, String> variables() {
    return store.variables();
  }

  @Override
  public void setTime(Instant time) {
    store.setTime(time);
  }

  @Override
  public Runnable backUp() {
    return store.backUp();
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      beforeReset();
      reset.run();
      spares.add(new Spare(store, reset));
    }
  }
}
