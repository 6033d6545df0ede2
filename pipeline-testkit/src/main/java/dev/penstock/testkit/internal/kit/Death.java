package dev.penstock.testkit.internal.kit;

/**
 * Thrown by an {@link Interference} to kill the worker, and then by all that the worker touches.
 */
public final class Death extends Error {
  public Death() {
    super("The testkit has killed this worker.", null, false, false);
  }
}
