package dev.penstock.quality.internal.rows;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Finds the wanted columns among the names that a source has. */
public final class HeaderIndex {
  private static final Pattern ODD_SPACE = Pattern.compile("[\\u00a0\\u200b\\ufeff]");
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");

  private final int[] positions;
  private final Map<String, ColumnGap> gaps = new HashMap<>();

  /**
   * Matches names. An exact match wins; then letter case and surrounding space are ignored.
   *
   * @param source such as "the header of a.csv"
   * @param lenient whether {@code orderId} will do for {@code order_id}
   */
  public HeaderIndex(String source, List<String> names, List<String> columns, boolean lenient) {
    UnaryOperator<String> loose =
        name -> lenient && !letters(name).isEmpty() ? letters(name) : fold(name);
    Map<String, List<Integer>> exact = new HashMap<>();
    Map<String, List<Integer>> folded = new HashMap<>();
    Map<String, String> similar = new HashMap<>();
    Set<String> wanted = Set.copyOf(columns);
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      exact.computeIfAbsent(name, unused -> new ArrayList<>()).add(i);
      if (!wanted.contains(name)) {
        folded.computeIfAbsent(loose.apply(name), unused -> new ArrayList<>()).add(i);
        similar.putIfAbsent(letters(name), name);
      }
    }
    Map<String, Long> rivals =
        wanted.stream()
            .filter(column -> !exact.containsKey(column))
            .collect(groupingBy(loose, counting()));
    positions = new int[columns.size()];
    for (int i = 0; i < positions.length; i++) {
      String column = columns.get(i);
      List<Integer> found =
          exact.getOrDefault(column, folded.getOrDefault(loose.apply(column), List.of()));
      boolean contested =
          !exact.containsKey(column) && rivals.getOrDefault(loose.apply(column), 0L) > 1;
      positions[i] = found.size() == 1 && !contested ? found.get(0) : -1;
      if (found.isEmpty()) {
        // In a file without a header these names are cells, so only a near match is quoted.
        String near = letters(column).isEmpty() ? null : similar.get(letters(column));

        String hint = near == null ? "" : " (names are literal, and it has '" + near + "')";
        ColumnGap.Kind kind = near == null ? ColumnGap.Kind.ABSENT : ColumnGap.Kind.AMBIGUOUS;
        gaps.put(column, new ColumnGap(kind, source + " has no column " + column + hint));
      } else if (positions[i] < 0) {
        String cause =
            source + " does not tell the column " + column + " from another of that name";
        gaps.put(column, new ColumnGap(ColumnGap.Kind.AMBIGUOUS, cause));
      }
    }
  }

  /** The field that holds a wanted column, or -1 if the column is among the {@link #gaps}. */
  public int position(int column) {
    return positions[column];
  }

  public Map<String, ColumnGap> gaps() {
    return gaps;
  }

  /** A name in lower case and without the space around it. */
  public static String fold(String name) {
    String spaced = ODD_SPACE.matcher(name).replaceAll(" ");
    return Normalizer.normalize(spaced.strip(), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }

  public static String letters(String name) {
    return PUNCTUATION.matcher(fold(name)).replaceAll("");
  }
}
