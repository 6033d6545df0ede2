package dev.penstock.runtime.internal.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.IntStream;

/** Suggests what a misspelt word was meant to be. */
public final class SpellingHint {
  private static final int MAX_LENGTH = 200;
  private static final int MAX_LISTED = 12;

  private SpellingHint() {}

  /** " (closest: x)" if a candidate is near, else all of a few candidates, else nothing. */
  public static String hint(String word, Collection<String> known) {
    Set<String> candidates = new LinkedHashSet<>(known);
    String typed = word.substring(0, Math.min(word.length(), MAX_LENGTH));
    return candidates.stream()
        .min(Comparator.comparingInt(candidate -> distance(typed, candidate)))
        .filter(best -> distance(typed, best) <= Math.max(2, best.length() / 2))
        .map(best -> " (closest: " + best + ")")
        .orElseGet(
            () ->
                candidates.isEmpty() || candidates.size() > MAX_LISTED
                    ? ""
                    : " (known: " + String.join(", ", candidates) + ")");
  }

  private static int distance(String left, String right) {
    int[] row = IntStream.rangeClosed(0, right.length()).toArray();
    for (int i = 0; i < left.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < right.length(); j++) {
        int replace = diagonal + (left.regionMatches(true, i, right, j, 1) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replace, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[right.length()];
  }
}
