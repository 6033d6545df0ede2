package dev.penstock.quality.internal.measure;

import dev.penstock.quality.internal.rows.RowNumber;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * How many rows a metric matched, and where the first few are.
 *
 * @param first where the first few are; empty where rows have no order
 */
public record MatchedRows(long count, List<RowNumber> first) {
  public static final int MAX_SHOWN = 5;
  public static final MatchedRows NONE = new MatchedRows(0, List.of());

  /** Such as "7 rows (rows 2, 3, 5, 8, 13 and 2 more)". */
  public String describe() {
    if (first.isEmpty()) {
      return rows(count);
    }
    StringJoiner places = new StringJoiner("; ");
    Map<String, List<String>> byPart = new LinkedHashMap<>();
    for (RowNumber it : first) {
      byPart.computeIfAbsent(it.part(), part -> new ArrayList<>()).add(Long.toString(it.row()));
    }
    byPart.forEach(
        (part, numbers) -> {
          String rows = (numbers.size() == 1 ? "row " : "rows ") + String.join(", ", numbers);
          places.add(part.isEmpty() ? rows : rows + " of " + part);
        });
    String more = count > first.size() ? " and " + (count - first.size()) + " more" : "";
    return rows(count) + " (" + places + more + ")";
  }

  /** A count whose rows cannot be located. */
  public static MatchedRows of(long count) {
    return new MatchedRows(count, List.of());
  }

  MatchedRows plus(MatchedRows other) {
    return of(count + other.count);
  }

  MatchedRows withoutRowNumbers() {
    return of(count);
  }

  public static String rows(long count) {
    return count + (count == 1 ? " row" : " rows");
  }
}
