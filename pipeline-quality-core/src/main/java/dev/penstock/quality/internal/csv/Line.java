package dev.penstock.quality.internal.csv;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One CSV record.
 *
 * @param number the line of the file on which it starts
 * @param fields null for an unquoted empty field
 * @param allQuoted whether every field is in quotes
 * @param length of all fields together
 */
record Line(long number, List<@Nullable String> fields, boolean allQuoted, int length) {
  int width() {
    return fields.size();
  }

  /** The field, with null as an empty string. */
  String text(int index) {
    String field = fields.get(index);
    return field == null ? "" : field;
  }

  /** How many fields hold more than white space. */
  int filled() {
    return (int) fields.stream().filter(field -> field != null && !field.isBlank()).count();
  }

  /** Whether the line has nothing but separators. */
  boolean isEmpty() {
    for (String field : fields) {
      if (field != null) {
        return false;
      }
    }
    return true;
  }

  List<String> texts() {
    return IntStream.range(0, width()).mapToObj(this::text).toList();
  }
}
