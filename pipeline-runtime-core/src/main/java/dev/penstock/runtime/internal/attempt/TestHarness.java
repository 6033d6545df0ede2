package dev.penstock.runtime.internal.attempt;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What the testkit puts between one launch and the outside. It is lent to the launching thread, so
 * that it also reaches boundaries that are in no run. Thread-safe.
 */
public abstract class TestHarness {
  private static final ThreadLocal<@Nullable TestHarness> LENT = new ThreadLocal<>();

  /** The one that this thread's launch is under; null outside the testkit. */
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

  /** Counts a pause as taken. */
  public abstract void skip(Duration pause);

  public abstract Duration skipped();

  /** This launch's own stand-in for something that outlives launches. */
  public abstract <T> T own(T shared, UnaryOperator<T> fresh);

  public abstract DataSource connection(String name);

  /** Has the last word on a child's variables and streams. */
  public abstract void prepare(ProcessBuilder child);
}
