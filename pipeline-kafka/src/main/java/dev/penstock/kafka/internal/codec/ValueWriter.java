package dev.penstock.kafka.internal.codec;

/** Writes rows in one format. */
interface ValueWriter {
  byte[] write(Object row);

  /** What a reader finds in the value that {@link #write} has just returned for a row. */
  Object readBack(Object row, byte[] value);
}
