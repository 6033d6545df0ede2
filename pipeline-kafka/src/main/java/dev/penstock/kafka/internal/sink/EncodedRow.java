package dev.penstock.kafka.internal.sink;

/** A row or a deletion that waits for its step's commit. */
public interface EncodedRow {
  /** About how much of the heap it takes. */
  int bytes();

  /** Called on the first row of each input record, whose rows are taken or refused together. */
  default void beginsRecord() {}
}
