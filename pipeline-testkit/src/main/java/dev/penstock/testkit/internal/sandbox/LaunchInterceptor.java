package dev.penstock.testkit.internal.sandbox;

import org.jspecify.annotations.Nullable;

/** Injects faults into a launch, or observes it. Any of the job's threads may call it. */
public interface LaunchInterceptor {
  LaunchInterceptor NONE = new LaunchInterceptor() {};

  /** Is called before each try. If it throws, the try is not made. */
  default void before(BoundaryTry call) throws Exception {}

  /** Is called after a try has succeeded. If it throws, the job does not get the result. */
  default void after(BoundaryTry call, @Nullable Object result) throws Exception {}

  /** Is called after a try has failed with no injected fault. */
  default void failed(BoundaryTry call) {}

  /** Is called at each step of publishing. It may throw {@link WorkerDeath} to kill the worker. */
  default void at(PublishStep step) {}

  /** Whether every effect and delivery is to be skipped, as if it had already landed. */
  default boolean skipsEffects() {
    return false;
  }
}
