package dev.penstock.runtime.internal.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Finds any number of strings in one pass over a text. A table of their first three characters
 * rules out almost every position. Thread-safe.
 */
public final class SubstringFinder {
  private static final int PREFIX = 3;

  private final boolean ignoreCase;
  private final boolean[] prefixes = new boolean[1 << 16];
  private final Map<Integer, List<String>> byPrefix = new HashMap<>();

  /** Each string must have three characters or more. Case is ignored only for ASCII letters. */
  public SubstringFinder(Collection<String> wanted, boolean ignoreCase) {
    this.ignoreCase = ignoreCase;
    for (String each : wanted) {
      int slot = slot(shift(shift(shift(0, each.charAt(0)), each.charAt(1)), each.charAt(2)));
      prefixes[slot] = true;
      byPrefix.computeIfAbsent(slot, unused -> new ArrayList<>()).add(each);
    }
  }

  /** Reports the start and end of every occurrence, overlapping ones too, in order of start. */
  public void find(String text, BiConsumer<Integer, Integer> found) {
    int window = 0;
    for (int i = 0; i < text.length(); i++) {
      window = shift(window, text.charAt(i));
      if (prefixes[slot(window)]) {
        compare(text, i + 1 - PREFIX, slot(window), found);
      }
    }
  }

  private void compare(String text, int start, int slot, BiConsumer<Integer, Integer> found) {
    for (String each : byPrefix.getOrDefault(slot, List.of())) {
      if (text.regionMatches(ignoreCase, start, each, 0, each.length())) {
        found.accept(start, start + each.length());
      }
    }
  }

  private static int shift(int window, char next) {
    return window << 8 | ((next | 0x20) & 0xff);
  }

  private static int slot(int window) {
    return ((window << 8) * 0x9E3779B1) >>> 16;
  }
}
