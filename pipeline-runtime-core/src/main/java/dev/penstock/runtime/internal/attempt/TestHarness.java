package dev.penstock.runtime.internal.attempt;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The hooks by which the testkit intercepts a launch's calls, pauses and processes. It is bound to
 * the launching thread, so that it also reaches boundaries outside a run. Thread-safe.
 */
public abstract class TestHarness {
  private static final ThreadLocal<@Nullable TestHarness> LENT = new ThreadLocal<>();

  /** The harness of this thread's launch, or null outside the testkit. */
  public static @Nullable TestHarness current() {
    return LENT.get();
  }

  /** Makes this the thread's harness during a launch. */
  protected final <T> T lend(Supplier<T> launch) {
    TestHarness outer = LENT.get();
    LENT.set(this);
    try {
      return launch.get();
    } finally {
      LENT.set(outer);
    }
  }

  /**
   * Makes one try of a call through a boundary.
   *
   * @param once whether it is a write that must not be made twice
   */
  public abstract <T extends @Nullable Object> T intercept(
      String boundary, boolean once, Optional<String> effect, Callable<T> call) throws Exception;

  /** Counts a pause as taken, without sleeping. */
  public abstract void skip(Duration pause);

  public abstract Duration skipped();

  /** Returns this launch's own copy of state that launches otherwise share. */
  public abstract <T> T own(T shared, UnaryOperator<T> fresh);

  public abstract DataSource connection(String name);

  /** Lets the harness watch a stream's calls to a client, such as Kafka's producer. */
  public <T> T client(Class<T> type, T real) {
    return real;
  }

  /** Adjusts a child process's variables and streams just before it starts. */
  public abstract void prepare(ProcessBuilder child);
}
