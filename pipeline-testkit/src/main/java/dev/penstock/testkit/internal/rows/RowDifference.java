package dev.penstock.testkit.internal.rows;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How two lists of rows differ. Order is ignored, and repeated rows count. */
public record RowDifference<T>(List<T> missing, List<T> extra) {
  private static final int SHOWN = 5;
  private static final int LONGEST = 300;

  public static <T> RowDifference<T> between(List<T> expected, List<T> actual) {
    return new RowDifference<>(without(expected, actual), without(actual, expected));
  }

  public boolean isNone() {
    return missing.isEmpty() && extra.isEmpty();
  }

  /** Lists the first few rows, each on a line of its own. */
  public static String list(String label, List<?> rows) {
    String shown =
        rows.stream()
            .limit(SHOWN)
            .map(String::valueOf)
            .map(row -> row.length() > LONGEST ? row.substring(0, LONGEST) + "..." : row)
            .map(row -> "\n  " + label + " " + row)
            .collect(joining());
    return rows.size() > SHOWN ? shown + "\n  and " + (rows.size() - SHOWN) + " more" : shown;
  }

  @Override
  public String toString() {
    return list("missing", missing) + list("extra  ", extra);
  }

  private static <T> List<T> without(List<T> rows, List<T> others) {
    Map<T, Integer> counts = new HashMap<>();
    others.forEach(row -> counts.merge(row, 1, Integer::sum));
    List<T> left = new ArrayList<>();
    for (T row : rows) {
      if (counts.merge(row, -1, Integer::sum) < 0) {
        left.add(row);
      }
    }
    return left;
  }
}
