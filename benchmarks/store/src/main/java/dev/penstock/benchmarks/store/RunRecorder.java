package dev.penstock.benchmarks.store;

/** One way to record a whole run. Thread-safe. */
interface RunRecorder extends AutoCloseable {
  /**
   * Returns whether it succeeded.
   *
   * @param key new at each call
   */
  boolean launch(int thread, long key) throws Exception;

  @Override
  void close();
}
