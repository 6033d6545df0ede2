package dev.penstock.quality.internal.csv;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.penstock.quality.internal.rows.Gap;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the wanted columns in a file's header. */
final class Header {
  private static final Pattern ODD_SPACE = Pattern.compile("[\\u00a0\\u200b\\ufeff]");
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");

  private final int[] positions;
  private final Map<String, Gap> gaps = new HashMap<>();

  Header(String file, Line line, List<String> columns) {
    Map<String, List<Integer>> exact = new HashMap<>();
    Map<String, List<Integer>> folded = new HashMap<>();
    Map<String, String> similar = new HashMap<>();
    Set<String> wanted = Set.copyOf(columns);
    for (int i = 0; i < line.width(); i++) {
      String name = line.text(i);
      exact.computeIfAbsent(name, unused -> new ArrayList<>()).add(i);
      if (!wanted.contains(name)) {
        folded.computeIfAbsent(fold(name), unused -> new ArrayList<>()).add(i);
        similar.putIfAbsent(letters(name), name);
      }
    }
    Map<String, Long> rivals =
        columns.stream()
            .filter(column -> !exact.containsKey(column))
            .collect(groupingBy(Header::fold, counting()));
    positions = new int[columns.size()];
    for (int i = 0; i < positions.length; i++) {
      String column = columns.get(i);
      List<Integer> found =
          exact.getOrDefault(column, folded.getOrDefault(fold(column), List.of()));
      boolean contested = !exact.containsKey(column) && rivals.getOrDefault(fold(column), 0L) > 1;
      positions[i] = found.size() == 1 && !contested ? found.get(0) : -1;
      if (found.isEmpty()) {
        // A file without a header has cells here, so only a respelling of the name is quoted.
        String near = letters(column).isEmpty() ? null : similar.get(letters(column));
        String cause = "the header of " + file + " has no column " + column;
        gaps.put(
            column,
            near == null
                ? new Gap(true, cause)
                : new Gap(false, cause + " (names are literal, and it has '" + near + "')"));
      } else if (positions[i] < 0) {
        String cause = "the header of %s does not tell the column %s from another of that name";
        gaps.put(column, new Gap(false, cause.formatted(file, column)));
      }
    }
  }

  /** The field that holds a wanted column, or -1 if the column is among the {@link #gaps}. */
  int position(int column) {
    return positions[column];
  }

  Map<String, Gap> gaps() {
    return gaps;
  }

  /** A name without its letter case and the space around it. */
  static String fold(String name) {
    String spaced = ODD_SPACE.matcher(name).replaceAll(" ");
    return Normalizer.normalize(spaced.strip(), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }

  private static String letters(String name) {
    return PUNCTUATION.matcher(fold(name)).replaceAll("");
  }
}
