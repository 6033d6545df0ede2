package dev.penstock.benchmarks.stream;

/** A running stream. */
interface Contender extends AutoCloseable {
  /** How many input records its commits cover. */
  long committed() throws Exception;

  @Override
  void close();
}
