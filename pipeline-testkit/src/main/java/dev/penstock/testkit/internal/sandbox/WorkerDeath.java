package dev.penstock.testkit.internal.sandbox;

/**
 * Kills a worker in a test. After a {@link LaunchInterceptor} has thrown it, so does each of the
 * worker's calls to the store or a boundary.
 */
public final class WorkerDeath extends Error {
  public WorkerDeath() {
    super("The testkit has killed this worker.", null, false, false);
  }
}
