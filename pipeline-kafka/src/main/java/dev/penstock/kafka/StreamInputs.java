package dev.penstock.kafka;

import dev.penstock.runtime.Run;

/**
 * Where a {@link StreamJob} says what to do with each input. Only Penstock implements it.
 *
 * <p>Values are read as a record, a bean or {@code Map}. On a JSON topic, {@code String} and {@code
 * byte[]} get them as they are.
 */
public interface StreamInputs {
  /** The attempt, through which a job reads the inputs that are not topics. */
  Run run();

  /**
   * Handles the value of each record of an input. A tombstone, which has no value, becomes a dead
   * letter.
   *
   * @throws PipelineException if the input is not a topic of this stream, or has a handler already
   */
  <T> void each(String asset, Class<T> type, RecordHandler<T> handler);

  /** As {@link #each}, for a handler that also needs keys, headers, positions or tombstones. */
  <T> void eachRecord(String asset, Class<T> type, RecordHandler<InputRecord<T>> handler);

  /**
   * Handles each change of an input with {@code mode: read_changes}: first the rows that its table
   * has, and then what is committed to it, in the order of the commits.
   *
   * @throws PipelineException if the input does not have that mode, or has a handler already
   */
  <T> void eachChange(String asset, Class<T> type, RecordHandler<RowChange<T>> handler);
}
