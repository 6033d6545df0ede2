package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.RowBatch;
import java.util.Arrays;
import java.util.List;

/** The bytes of one row's key. Two keys have the same bytes exactly if their values are equal. */
final class KeyBytes {
  private byte[] bytes = new byte[64];
  private int length;
  private int nulls;
  private boolean oversized;

  /** Reads the key whose values are at this index in each of the columns. */
  void read(CellVector[] columns, int index) {
    length = 0;
    nulls = 0;
    oversized = false;
    for (CellVector cells : columns) {
      byte state = cells.state(index);
      reserve(1 + Long.BYTES);
      if (cells.isNull(index)) {
        nulls++;
        bytes[length++] = CellVector.NULL;
      } else if (state == CellVector.DOUBLE) {
        bytes[length++] = state;
        KeyLog.LONGS.set(bytes, length, Double.doubleToLongBits(cells.number(index)));
        length += Long.BYTES;
      } else {
        oversized |= state == CellVector.OVERSIZED;
        bytes[length++] = state;
        append(
            state == CellVector.DECIMAL
                ? cells.decimal(index).stripTrailingZeros().toString()
                : cells.text(index));
      }
    }
  }

  byte[] bytes() {
    return bytes;
  }

  int length() {
    return length;
  }

  int nulls() {
    return nulls;
  }

  boolean isOversized() {
    return oversized;
  }

  static CellVector[] columns(RowBatch batch, List<DataColumn> columns) {
    return columns.stream().map(batch::cells).toArray(CellVector[]::new);
  }

  /**
   * Encodes text and ends it with 0xff. UTF-8 is not used, as it makes all lone surrogates alike.
   */
  private void append(String text) {
    reserve(3 * text.length() + 1);
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next >= 0x80) {
        bytes[length++] = (byte) 0x80;
        bytes[length++] = (byte) (next >> 8);
      }
      bytes[length++] = (byte) next;
    }
    bytes[length++] = (byte) 0xff;
  }

  private void reserve(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, length + more));
    }
  }
}
