package dev.penstock.testkit.internal.sandbox;

import org.jspecify.annotations.Nullable;

/** What is done to a launch. It may be used from any of the job's threads. */
public interface LaunchInterceptor {
  LaunchInterceptor NONE = new LaunchInterceptor() {};

  /** Throws to keep the try from being made. */
  default void before(BoundaryTry call) throws Exception {}

  /** Throws to keep the result of a try that succeeded from the job. */
  default void after(BoundaryTry call, @Nullable Object result) throws Exception {}

  /** Follows a try that failed by itself. */
  default void failed(BoundaryTry call) {}

  /** Throws {@link WorkerDeath} to end the worker there. */
  default void at(PublishStep step) {}

  /** Whether the ledger is to say of every effect, and of a delivery, that it has landed. */
  default boolean skipsEffects() {
    return false;
  }
}
