package dev.penstock.testkit.internal.sandbox;

/**
 * Thrown by an {@link LaunchInterceptor} to kill the worker, and then by all that the worker touches.
 */
public final class WorkerDeath extends Error {
  public WorkerDeath() {
    super("The testkit has killed this worker.", null, false, false);
  }
}
