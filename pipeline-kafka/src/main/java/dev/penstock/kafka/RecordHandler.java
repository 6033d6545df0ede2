package dev.penstock.kafka;

/** Turns one input record into any number of rows. */
@FunctionalInterface
public interface RecordHandler<T> {
  /**
   * Handles a record. Calls come on the job's thread, in the order of each partition. A record may
   * be handled again after a fault, so its rows appear once but other effects may repeat.
   *
   * <p>After an exception that is classified as transient, the record is tried again. After any
   * other, it becomes a dead letter.
   */
  void handle(T input, StreamOutputs out) throws Exception;
}
