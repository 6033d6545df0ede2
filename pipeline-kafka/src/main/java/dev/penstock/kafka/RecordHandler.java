package dev.penstock.kafka;

/** Turns one input record into any number of rows. */
@FunctionalInterface
public interface RecordHandler<T> {
  /**
   * Handles a record. Calls come on the job's thread, in the order of each partition. A record may
   * be handled again after a fault, so its rows appear once but other effects may repeat.
   *
   * <p>After a transient exception the record is tried again, for about a window. A refused
   * credential or an exhausted resource ends the job. Any other exception makes the record a dead
   * letter.
   */
  void handle(T input, StreamOutputs out) throws Exception;
}
