package dev.penstock.kafka;

/**
 * Takes the rows of one input record. If one of them breaks a row rule or cannot be written, none
 * is written and the input record becomes a dead letter. It is valid only during the handler's
 * call. Only Penstock implements it.
 */
public interface StreamOutputs {
  /**
   * Adds a record, a bean or a map to an output.
   *
   * @throws PipelineException if the definition has no such output, which ends the stream
   */
  void write(String asset, Object row);

  /**
   * Deletes a key: a topic gets a tombstone, and a table with {@code mode: merge} loses the row. No
   * rule on values applies.
   *
   * @param key the values of the output's key columns, in the order of the definition. A table with
   *     a {@code version_column} takes the version as one more value
   */
  void delete(String asset, Object... key);
}
