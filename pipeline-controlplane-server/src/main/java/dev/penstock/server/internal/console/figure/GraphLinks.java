package dev.penstock.server.internal.console.figure;

import dev.penstock.runtime.store.AssetGraph;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Follows the edges of a graph in both directions, in time that grows with its size. */
public final class GraphLinks {
  private final Map<String, Set<String>> inputs = new HashMap<>();
  private final Map<String, Set<String>> readers = new HashMap<>();

  public GraphLinks(List<AssetGraph.Edge> edges) {
    for (AssetGraph.Edge edge : edges) {
      inputs.computeIfAbsent(edge.to(), unused -> new TreeSet<>()).add(edge.from());
      readers.computeIfAbsent(edge.from(), unused -> new TreeSet<>()).add(edge.to());
    }
  }

  /** The nodes that one edge joins to this one. */
  public Stream<String> neighbours(String name) {
    return Stream.concat(next(inputs, name), next(readers, name)).distinct();
  }

  /** A node with all that it is made from, and all that is made from it. */
  public Set<String> lineageOf(String name) {
    Set<String> found = reach(name, each -> next(inputs, each));
    found.addAll(reach(name, each -> next(readers, each)));
    return found;
  }

  /** Splits some nodes into the parts that edges among them join, largest first. */
  public List<List<String>> parts(Set<String> names) {
    Set<String> placed = new HashSet<>();
    List<List<String>> parts = new ArrayList<>();
    for (String name : names) {
      if (!placed.contains(name)) {
        Set<String> part = reach(name, each -> neighbours(each).filter(names::contains));
        placed.addAll(part);
        parts.add(List.copyOf(part));
      }
    }
    parts.sort(Comparator.comparingInt(part -> -part.size()));
    return parts;
  }

  private static Stream<String> next(Map<String, Set<String>> links, String name) {
    return links.getOrDefault(name, Set.of()).stream();
  }

  /** Goes depth first, so that the nodes of one branch stay together when the result is cut up. */
  private static Set<String> reach(String start, Function<String, Stream<String>> step) {
    Set<String> found = new LinkedHashSet<>();
    Deque<String> ahead = new ArrayDeque<>(List.of(start));
    while (!ahead.isEmpty()) {
      String name = ahead.pop();
      if (found.add(name)) {
        step.apply(name).filter(each -> !found.contains(each)).forEach(ahead::push);
      }
    }
    return found;
  }
}
