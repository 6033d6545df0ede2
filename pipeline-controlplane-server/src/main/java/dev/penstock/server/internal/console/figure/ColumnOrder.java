package dev.penstock.server.internal.console.figure;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Orders the columns of a layered graph so that fewer edges cross. It sweeps right and left in
 * turn, and each time moves every item toward the mean place of its neighbours in the column
 * before.
 */
final class ColumnOrder {
  private static final int ROUNDS = 6;

  private ColumnOrder() {}

  /**
   * Sorts each column in place.
   *
   * @param sources for each item, those in the previous column that lead to it
   */
  static <T> void untangle(List<List<T>> columns, Map<T, Set<T>> sources) {
    Map<T, Set<T>> targets = new HashMap<>();
    sources.forEach(
        (item, from) ->
            from.forEach(
                source ->
                    targets.computeIfAbsent(source, unused -> new LinkedHashSet<>()).add(item)));
    List<List<T>> backwards = new ArrayList<>(columns);
    Collections.reverse(backwards);
    sweep(columns, sources);
    for (int round = 0; round < ROUNDS; round++) {
      sweep(backwards, targets);
      sweep(columns, sources);
    }
  }

  /** A place is a fraction of its column's height. An item with no such neighbour keeps its own. */
  private static <T> void sweep(List<List<T>> columns, Map<T, Set<T>> neighbours) {
    Map<T, Double> places = new HashMap<>();
    for (List<T> column : columns) {
      notePlaces(column, places);
      Map<T, Double> wanted = new HashMap<>();
      for (T item : column) {
        wanted.put(
            item,
            neighbours.getOrDefault(item, Set.of()).stream()
                .mapToDouble(other -> places.getOrDefault(other, 0.0))
                .average()
                .orElse(places.getOrDefault(item, 0.0)));
      }
      column.sort(Comparator.comparingDouble(item -> wanted.getOrDefault(item, 0.0)));
      notePlaces(column, places);
    }
  }

  private static <T> void notePlaces(List<T> column, Map<T, Double> places) {
    for (int i = 0; i < column.size(); i++) {
      places.put(column.get(i), (i + 0.5) / column.size());
    }
  }
}
