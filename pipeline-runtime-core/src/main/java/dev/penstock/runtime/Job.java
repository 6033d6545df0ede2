package dev.penstock.runtime;

/** The work of one run. */
@FunctionalInterface
public interface Job {
  /**
   * Does the work, on the thread that launched the run. Returning submits the outputs to the gate;
   * throwing fails the attempt and publishes nothing. A later attempt starts from the beginning.
   *
   * <p>On a cancel, a timeout, SIGTERM or a lost lease the thread is interrupted, and nothing is
   * published whether or not the job then returns.
   */
  void run(Run run) throws Exception;
}
