package dev.penstock.testkit.internal.kit;

import org.jspecify.annotations.Nullable;

/** What is done to a launch. It may be used from any of the job's threads. */
public interface Interference {
  Interference NONE = new Interference() {};

  /** Throws to keep the try from being made. */
  default void before(Try call) throws Exception {}

  /** Throws to keep the result of a try that succeeded from the job. */
  default void after(Try call, @Nullable Object result) throws Exception {}

  /** Follows a try that failed by itself. */
  default void failed(Try call) {}

  /** Throws {@link Death} to end the worker there. */
  default void at(Step step) {}

  /** Whether the ledger is to say of every effect, and of a delivery, that it has landed. */
  default boolean skipsEffects() {
    return false;
  }
}
