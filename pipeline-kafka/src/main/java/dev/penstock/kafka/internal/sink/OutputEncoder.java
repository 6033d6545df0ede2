package dev.penstock.kafka.internal.sink;

import java.util.List;

/**
 * Puts what a handler writes into its sink's form, with no I/O. It copies what it needs, since the
 * job may change the row afterwards. Each method throws a {@link BadRecordException} for what the
 * sink could not take, and the input record then becomes a dead letter.
 */
public interface OutputEncoder {
  /** Encodes a record, a bean or a map. */
  EncodedRow write(Object row);

  /**
   * Encodes the deletion of a key.
   *
   * @param key the values of the output's key columns, in the order of the definition
   */
  EncodedRow delete(List<Object> key);

  /**
   * The row that was just encoded, as readers will find it: with the sink's names, defaults and
   * precision. This is what the contract judges. It no longer changes with the job's object.
   */
  Object asStored(Object row, EncodedRow encoded);
}
