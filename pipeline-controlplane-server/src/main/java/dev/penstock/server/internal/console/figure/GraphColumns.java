package dev.penstock.server.internal.console.figure;

import dev.penstock.runtime.store.AssetGraph;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sorts a small directed graph into columns, so that its edges all run from left to right. */
final class GraphColumns {
  private final Map<String, Set<String>> next = new LinkedHashMap<>();
  private final Map<String, Integer> columns = new HashMap<>();

  /** Ignores any edge that would close a cycle. */
  GraphColumns(List<String> names, List<AssetGraph.Edge> edges) {
    for (AssetGraph.Edge edge : edges) {
      if (!reaches(edge.to(), edge.from(), new HashSet<>())) {
        next.computeIfAbsent(edge.from(), unused -> new LinkedHashSet<>()).add(edge.to());
      }
    }
    names.forEach(name -> columns.put(name, 0));
    for (int round = 1; round < names.size(); round++) {
      next.forEach(
          (from, targets) -> targets.forEach(to -> columns.merge(to, column(from) + 1, Math::max)));
    }
    // Each node then moves right, next to its nearest reader, which keeps edges short.
    names.stream()
        .sorted(Comparator.comparing(this::column).reversed())
        .forEachOrdered(
            name ->
                after(name).stream()
                    .mapToInt(this::column)
                    .min()
                    .ifPresent(reader -> columns.put(name, reader - 1)));
  }

  int column(String name) {
    return columns.getOrDefault(name, 0);
  }

  Set<String> after(String name) {
    return next.getOrDefault(name, Set.of());
  }

  private boolean reaches(String from, String to, Set<String> seen) {
    return from.equals(to)
        || (seen.add(from) && after(from).stream().anyMatch(each -> reaches(each, to, seen)));
  }
}
