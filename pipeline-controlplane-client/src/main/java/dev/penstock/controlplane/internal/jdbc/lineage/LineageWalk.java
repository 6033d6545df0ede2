package dev.penstock.controlplane.internal.jdbc.lineage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.penstock.runtime.internal.model.asset.StoredGraph.StoredEdge;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The part of a graph that can be reached from one asset.
 *
 * @param assets the start first, and each other asset after all that lead to it
 * @param edges sorted by name
 */
record LineageWalk(List<String> assets, List<StoredEdge> edges) {
  private static final Comparator<StoredEdge> BY_NAME =
      Comparator.comparing(StoredEdge::from)
          .thenComparing(StoredEdge::to)
          .thenComparing(StoredEdge::producer);

  enum WalkDirection {
    UPSTREAM,
    DOWNSTREAM;

    String near(StoredEdge edge) {
      return this == UPSTREAM ? edge.to() : edge.from();
    }

    String far(StoredEdge edge) {
      return this == UPSTREAM ? edge.from() : edge.to();
    }
  }

  /** Asks once for the edges of each node, nearest first, so a limit cuts off what is farthest. */
  static LineageWalk from(
      String start, WalkDirection direction, Function<String, Stream<StoredEdge>> edgesOf) {
    Set<StoredEdge> edges = new TreeSet<>(BY_NAME);
    Set<String> seen = new HashSet<>(Set.of(start));
    Deque<String> queue = new ArrayDeque<>(seen);
    while (!queue.isEmpty()) {
      List<StoredEdge> found = edgesOf.apply(queue.remove()).toList();
      edges.addAll(found);
      found.stream().map(direction::far).filter(seen::add).forEach(queue::add);
    }
    Map<String, List<String>> next =
        edges.stream()
            .filter(edge -> !edge.from().equals(edge.to()))
            .collect(groupingBy(direction::near, mapping(direction::far, toList())));
    return new LineageWalk(order(start, next), List.copyOf(edges));
  }

  /**
   * Sorts topologically. Undeployed pipelines can make a cycle, which is cut at its nearest node.
   */
  private static List<String> order(String start, Map<String, List<String>> next) {
    Map<String, Integer> awaited = new LinkedHashMap<>(Map.of(start, 0));
    Deque<String> queue = new ArrayDeque<>(List.of(start));
    while (!queue.isEmpty()) {
      for (String asset : next.getOrDefault(queue.remove(), List.of())) {
        if (!awaited.containsKey(asset)) {
          queue.add(asset);
        }
        awaited.merge(asset, 1, Integer::sum);
      }
    }
    List<String> order = new ArrayList<>();
    while (!awaited.isEmpty()) {
      String asset = queue.isEmpty() ? awaited.keySet().iterator().next() : queue.remove();
      awaited.remove(asset);
      order.add(asset);
      for (String after : next.getOrDefault(asset, List.of())) {
        if (awaited.containsKey(after) && awaited.merge(after, -1, Integer::sum) == 0) {
          queue.add(after);
        }
      }
    }
    return order;
  }
}
