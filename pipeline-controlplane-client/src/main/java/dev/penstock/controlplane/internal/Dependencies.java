package dev.penstock.controlplane.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.StoredConsumer;
import dev.penstock.runtime.internal.model.StoredDeployment;
import dev.penstock.runtime.internal.model.StoredGraph;
import dev.penstock.runtime.internal.spec.Isolation;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.AssetConsumer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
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
final class Dependencies {
  private static final Comparator<StoredGraph.Link> BY_NAME =
      Comparator.comparing(StoredGraph.Link::from)
          .thenComparing(StoredGraph.Link::to)
          .thenComparing(StoredGraph.Link::pipelineId);

  private final Tx tx;
  private final Places places;
  private final ForeignGraph foreign;
  private final Set<StoredGraph.Link> links = new TreeSet<>(BY_NAME);
  private final Map<String, String> producers = new HashMap<>();
  private final Map<String, String> owners = new HashMap<>();

  /** The pipelines that read each asset. */
  private final Map<String, Set<String>> readers = new HashMap<>();

  /** Leaves out the assets of isolated backfills, unless one is the subject. */
  Dependencies(Tx tx, RunRecords records, String subject) {
    this.tx = tx;
    places = new Places(tx);
    foreign = new ForeignGraph(tx, places);
    Set<String> deployed = new HashSet<>();
    for (StoredDeployment deployment : DeploymentRows.all(tx, records)) {
      PipelineSpec spec = deployment.spec();
      deployed.add(spec.pipelineId());
      addReader(spec);
      spec.outputs().forEach(output -> addLinks(spec, output.asset()));
    }
    for (AssetRow asset : AssetRow.all(tx)) {
      if (isIsolated(asset.name()) && !asset.name().equals(subject)) {
        continue;
      }
      places.add(asset);
      asset.producer().ifPresent(producer -> producers.put(asset.name(), producer));
      asset
          .definitionDigest()
          .map(digest -> records.definition(tx, digest))
          .ifPresent(
              spec -> {
                addLinks(spec, asset.name());
                if (!deployed.contains(spec.pipelineId())) {
                  addReader(spec);
                }
              });
    }
  }

  static boolean isIsolated(String asset) {
    return !Isolation.declared(asset).equals(asset);
  }

  /** Whether a definition has it as an input, which it may be without being in the store. */
  boolean isRead(String asset) {
    return readers.containsKey(asset);
  }

  /** Registered ones first, and other producers' jobs last. */
  List<StoredConsumer> consumers(String asset) {
    return Stream.of(
            Stewardship.registered(tx, asset).stream(),
            readers.getOrDefault(asset, Set.of()).stream()
                .filter(id -> !id.equals(producers.get(asset)))
                .map(
                    id ->
                        new StoredConsumer(
                            id, AssetConsumer.Kind.PIPELINE, requireNonNull(owners.get(id)))),
            foreign.readers(asset).stream())
        .flatMap(Function.identity())
        .toList();
  }

  StoredGraph upstream(String asset, AssetStates states) {
    addForeign(asset, StoredGraph.Link::to, StoredGraph.Link::from, foreign::into);
    List<String> assets = order(asset, StoredGraph.Link::to, StoredGraph.Link::from);
    return graph(assets, StoredGraph.Link::to, states, unused -> List.of());
  }

  StoredGraph downstream(Descendants descendants, AssetStates states) {
    links.addAll(descendants.links());
    addForeign(descendants.asset(), StoredGraph.Link::from, StoredGraph.Link::to, foreign::outOf);
    List<String> assets = order(descendants.asset(), StoredGraph.Link::from, StoredGraph.Link::to);
    return graph(assets, StoredGraph.Link::from, states, descendants::of);
  }

  /** Upstream first. What is published counts too, though its pipeline has dropped the input. */
  List<String> downstream(Descendants descendants) {
    links.addAll(descendants.links());
    return order(descendants.asset(), StoredGraph.Link::from, StoredGraph.Link::to);
  }

  /** Nearest first, so that a limit cuts off what is farthest. */
  private void addForeign(
      String start,
      Function<StoredGraph.Link, String> near,
      Function<StoredGraph.Link, String> far,
      Function<String, List<StoredGraph.Link>> reported) {
    Map<String, List<StoredGraph.Link>> own = links.stream().collect(groupingBy(near));
    Set<String> seen = new HashSet<>(Set.of(start));
    Deque<String> queue = new ArrayDeque<>(seen);
    while (!queue.isEmpty()) {
      String node = queue.remove();
      List<StoredGraph.Link> found = reported.apply(node);
      links.addAll(found);
      Stream.concat(own.getOrDefault(node, List.of()).stream(), found.stream())
          .map(far)
          .filter(seen::add)
          .forEach(queue::add);
    }
  }

  private StoredGraph graph(
      List<String> assets,
      Function<StoredGraph.Link, String> near,
      AssetStates states,
      Function<String, List<Slot>> affected) {
    Set<String> included = Set.copyOf(assets);
    List<StoredGraph.Vertex> vertices = new ArrayList<>();
    for (String asset : assets) {
      Optional<String> producer = Optional.ofNullable(producers.get(asset));
      vertices.add(
          new StoredGraph.Vertex(
              ForeignGraph.status(asset).orElseGet(() -> states.ofAsset(asset)),
              producer.or(() -> foreign.writer(asset)),
              producer.map(owners::get),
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
      Function<StoredGraph.Link, String> near,
      Function<StoredGraph.Link, String> far) {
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

  private void addReader(PipelineSpec spec) {
    spec.inputs().forEach(places::add);
    owners.putIfAbsent(spec.pipelineId(), spec.owner());
    spec.inputs()
        .forEach(
            input ->
                readers
                    .computeIfAbsent(input.asset(), unused -> new TreeSet<>())
                    .add(spec.pipelineId()));
  }

  private void addLinks(PipelineSpec spec, String output) {
    spec.inputs()
        .forEach(
            input -> links.add(new StoredGraph.Link(input.asset(), output, spec.pipelineId())));
  }
}
