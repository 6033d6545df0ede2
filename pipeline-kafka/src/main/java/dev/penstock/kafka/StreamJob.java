package dev.penstock.kafka;

/** The logic of a stream on plain Kafka. */
@FunctionalInterface
public interface StreamJob {
  /**
   * Gives each input that is a topic its handler. It is called once for each attempt, before any
   * record is read.
   */
  void define(StreamInputs stream) throws Exception;
}
