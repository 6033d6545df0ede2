package dev.penstock.kafka.internal.codec;

/** Reads the values of a topic's records as one class. It is not thread-safe. */
public interface RecordDecoder<T> {
  /** The time of a record whose decoder was given no field for it. */
  long NO_TIME = Long.MIN_VALUE;

  /**
   * Decodes a value.
   *
   * @throws BadRecordException if the record is at fault. Any other exception says that the job or
   *     the registry is
   */
  Decoded<T> decode(byte[] value);

  /** A value with its event time, in milliseconds since 1970. */
  record Decoded<T>(T value, long eventTime) {}
}
