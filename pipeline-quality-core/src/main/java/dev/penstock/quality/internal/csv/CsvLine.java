package dev.penstock.quality.internal.csv;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One CSV record.
 *
 * @param number the line of the file on which it starts
 * @param fields null for an unquoted empty field
 * @param quoted the fields that are in quotes
 * @param length of all fields together
 */
record CsvLine(long number, List<@Nullable String> fields, BitSet quoted, int length) {
  int width() {
    return fields.size();
  }

  /** The field's text, which is empty for a null. */
  String text(int index) {
    String field = fields.get(index);
    return field == null ? "" : field;
  }

  boolean allQuoted() {
    return quoted.nextClearBit(0) >= width();
  }

  /** Whether the field holds more than white space. */
  boolean hasText(int index) {
    return !text(index).isBlank();
  }

  int textCount() {
    return (int) IntStream.range(0, width()).filter(this::hasText).count();
  }

  /** Whether the line has nothing but separators, quotes and white space. */
  boolean isBlank() {
    for (int i = 0; i < width(); i++) {
      if (hasText(i)) {
        return false;
      }
    }
    return true;
  }

  List<String> texts() {
    return IntStream.range(0, width()).mapToObj(this::text).toList();
  }
}
