package dev.penstock.quality.internal.engine;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Counts rows, and remembers where the first few are. */
final class Hits {
  private static final int MAX_SHOWN = 5;

  private final Map<String, List<String>> firstByPart = new LinkedHashMap<>();
  private long count;

  void add(Cells row) {
    if (count++ < MAX_SHOWN) {
      firstByPart
          .computeIfAbsent(row.part(), part -> new ArrayList<>())
          .add(Long.toString(row.number()));
    }
  }

  long count() {
    return count;
  }

  /** Such as "7 rows (rows 2, 3, 5, 8, 13 and 2 more)". */
  String describe() {
    if (count == 0) {
      return rows(0);
    }
    StringJoiner places = new StringJoiner("; ");
    firstByPart.forEach(
        (part, numbers) ->
            places.add(
                (numbers.size() == 1 ? "row " : "rows ")
                    + String.join(", ", numbers)
                    + (part.isEmpty() ? "" : " of " + part)));
    String more = count > MAX_SHOWN ? " and " + (count - MAX_SHOWN) + " more" : "";
    return rows(count) + " (" + places + more + ")";
  }

  static String rows(long count) {
    return count + (count == 1 ? " row" : " rows");
  }
}
