package dev.penstock.controlplane.internal.jdbc.lineage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.penstock.controlplane.internal.jdbc.asset.AssetNameIndex;
import dev.penstock.controlplane.internal.jdbc.catalog.AssetStewardship;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.internal.model.asset.StoredConsumer;
import dev.penstock.runtime.internal.model.asset.StoredGraph;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetConsumer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Which assets are made from which, by what is deployed, by what last published each, and by what
 * other producers have reported.
 */
public final class AssetDependencies {
  private static final Comparator<StoredGraph.StoredEdge> BY_NAME =
      Comparator.comparing(StoredGraph.StoredEdge::from)
          .thenComparing(StoredGraph.StoredEdge::to)
          .thenComparing(StoredGraph.StoredEdge::producer);

  private final StoreTx tx;
  private final AssetUsage uses;
  private final ForeignGraph foreign;
  private final Set<StoredGraph.StoredEdge> links = new TreeSet<>(BY_NAME);

  /** Leaves out the assets of isolated backfills, unless one is the subject. */
  public AssetDependencies(StoreTx tx, String subject) {
    this.tx = tx;
    uses = new AssetUsage(tx, subject);
    foreign = new ForeignGraph(tx, new AssetNameIndex(tx, uses));
  }

  public static boolean isIsolated(String asset) {
    return !BackfillIsolation.declared(asset).equals(asset);
  }

  /** Whether a definition has it as an input, which it may be without being in the store. */
  boolean isRead(String asset) {
    return !uses.readers(asset).isEmpty();
  }

  /** Registered ones first, and other producers' jobs last. */
  public List<StoredConsumer> consumers(String asset) {
    return Stream.of(
            AssetStewardship.registered(tx, asset).stream(),
            uses.readers(asset).stream()
                .filter(spec -> !uses.producer(asset).equals(Optional.of(spec.pipelineId())))
                .map(
                    spec ->
                        new StoredConsumer(
                            spec.pipelineId(), AssetConsumer.Kind.PIPELINE, spec.owner())),
            foreign.readers(asset).stream())
        .flatMap(Function.identity())
        .toList();
  }

  public StoredGraph upstream(String asset, AssetStates states) {
    walk(
        asset,
        StoredGraph.StoredEdge::to,
        StoredGraph.StoredEdge::from,
        node -> Stream.concat(into(node), foreign.into(node).stream()));
    List<String> assets = order(asset, StoredGraph.StoredEdge::to, StoredGraph.StoredEdge::from);
    return graph(assets, StoredGraph.StoredEdge::to, states, unused -> List.of());
  }

  public StoredGraph downstream(DownstreamPartitions descendants, AssetStates states) {
    links.addAll(descendants.links());
    walk(
        descendants.asset(),
        StoredGraph.StoredEdge::from,
        StoredGraph.StoredEdge::to,
        node -> Stream.concat(outOf(node), foreign.outOf(node).stream()));
    List<String> assets = order(descendants.asset(), StoredGraph.StoredEdge::from, StoredGraph.StoredEdge::to);
    return graph(assets, StoredGraph.StoredEdge::from, states, descendants::of);
  }

  /** Upstream first. What is published counts too, though its pipeline has dropped the input. */
  List<String> downstream(DownstreamPartitions descendants) {
    links.addAll(descendants.links());
    walk(descendants.asset(), StoredGraph.StoredEdge::from, StoredGraph.StoredEdge::to, this::outOf);
    return order(descendants.asset(), StoredGraph.StoredEdge::from, StoredGraph.StoredEdge::to);
  }

  /**
   * Adds the links of all that can be reached. Nearest first, so that a limit cuts off what is
   * farthest.
   */
  private void walk(
      String start,
      Function<StoredGraph.StoredEdge, String> near,
      Function<StoredGraph.StoredEdge, String> far,
      Function<String, Stream<StoredGraph.StoredEdge>> next) {
    Map<String, List<StoredGraph.StoredEdge>> own = links.stream().collect(groupingBy(near));
    Set<String> seen = new HashSet<>(Set.of(start));
    Deque<String> queue = new ArrayDeque<>(seen);
    while (!queue.isEmpty()) {
      String node = queue.remove();
      List<StoredGraph.StoredEdge> found = next.apply(node).toList();
      links.addAll(found);
      Stream.concat(own.getOrDefault(node, List.of()).stream(), found.stream())
          .map(far)
          .filter(seen::add)
          .forEach(queue::add);
    }
  }

  private StoredGraph graph(
      List<String> assets,
      Function<StoredGraph.StoredEdge, String> near,
      AssetStates states,
      Function<String, List<AssetSlot>> affected) {
    Set<String> included = Set.copyOf(assets);
    List<StoredGraph.StoredNode> vertices = new ArrayList<>();
    for (String asset : assets) {

      vertices.add(
          new StoredGraph.StoredNode(
              ForeignGraph.status(asset).orElseGet(() -> states.ofAsset(asset)),
              uses.producer(asset).or(() -> foreign.writer(asset)),
              uses.owner(asset),
              consumers(asset),
              affected.apply(asset).stream().map(states::of).toList()));
    }
    return new StoredGraph(
        List.copyOf(vertices),
        links.stream().filter(link -> included.contains(near.apply(link))).toList());
  }

  /** What can be reached, each after all that lead to it. Undeployed pipelines can make cycles. */
  private List<String> order(
      String start,
      Function<StoredGraph.StoredEdge, String> near,
      Function<StoredGraph.StoredEdge, String> far) {
    Map<String, List<String>> next =
        links.stream()
            .filter(link -> !link.from().equals(link.to()))
            .collect(groupingBy(near, mapping(far, toList())));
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

  private Stream<StoredGraph.StoredEdge> into(String asset) {
    return uses.writers(asset).stream()
        .flatMap(
            spec ->
                spec.inputs().stream()
                    .map(input -> new StoredGraph.StoredEdge(input.asset(), asset, spec.pipelineId())));
  }

  private Stream<StoredGraph.StoredEdge> outOf(String asset) {
    return uses.readings(asset).stream()
        .flatMap(
            reading ->
                reading
                    .output()
                    .map(output -> new StoredGraph.StoredEdge(asset, output, reading.by().pipelineId()))
                    .stream());
  }
}
