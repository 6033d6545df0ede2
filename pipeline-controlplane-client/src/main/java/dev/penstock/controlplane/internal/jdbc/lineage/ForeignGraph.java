package dev.penstock.controlplane.internal.jdbc.lineage;

import dev.penstock.controlplane.internal.jdbc.asset.DatasetNameSpelling;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignJobRepository;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignJobRepository.ReportedJob;
import dev.penstock.runtime.internal.model.asset.StoredConsumer;
import dev.penstock.runtime.internal.model.asset.StoredGraph.StoredEdge;
import dev.penstock.runtime.internal.model.asset.StoredStatus;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.AssetState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Adds other producers' jobs to one graph, a node at a time. Their datasets are matched to our
 * assets only here, so it does not matter which of the two the store heard of first.
 */
final class ForeignGraph {
  private static final int MAX_EDGES = 2_000;
  private static final int MAX_JOBS = 1_000;
  private static final int MAX_READERS = 10_000;

  /** The node that stands for all that is past those limits. */
  private static final String MORE = ".../...";

  private final StoreTx tx;
  private final AssetUsage usage;
  private final boolean anyJobs;

  /** A dataset that is not one of our assets may have several names, which share one node. */
  private final Map<String, String> nodeByName = new HashMap<>();

  private final Map<String, Set<String>> namesByNode = new HashMap<>();
  private final Map<String, String> writers = new HashMap<>();
  private final Map<ReportedJob, Set<String>> farSides = new HashMap<>();
  private int edgesLeft = MAX_EDGES;
  private int readersLeft = MAX_READERS;

  ForeignGraph(StoreTx tx, AssetUsage usage) {
    this.tx = tx;
    this.usage = usage;
    anyJobs = ForeignJobRepository.anyJobs(tx);
  }

  static StoredStatus status(String node) {
    String cause =
        node.equals(MORE)
            ? "more is left out: a graph has at most %s of other producers, and %s at one dataset"
                .formatted(SafeText.count(MAX_EDGES, "edge"), SafeText.count(MAX_JOBS, "job"))
            : "known from OpenLineage events";
    return new StoredStatus(AssetSlot.whole(node), AssetState.UNKNOWN, cause, Optional.empty());
  }

  List<StoredConsumer> readers(String node) {
    List<ReportedJob> jobs = readersLeft == 0 ? List.of() : jobs(node, false);
    int shown = Math.min(jobs.size(), Math.min(MAX_JOBS, readersLeft));
    readersLeft -= shown;
    return jobs.stream()
        .limit(shown)
        .map(job -> new StoredConsumer(job.name(), AssetConsumer.Kind.JOB, job.reportedBy()))
        .toList();
  }

  /** The first job that the walk has met which writes the node. */
  Optional<String> writer(String node) {
    return Optional.ofNullable(writers.get(node));
  }

  /** One instance serves either this method or {@link #edgesOutOf}, and never both. */
  Stream<StoredEdge> edgesInto(String node) {
    List<ReportedJob> jobs = usage.producer(node).isPresent() ? List.of() : jobs(node, true);
    jobs.stream().findFirst().ifPresent(job -> writers.put(node, job.name()));
    return edges(jobs, false, (job, far) -> new StoredEdge(far, node, job.name())).stream();
  }

  Stream<StoredEdge> edgesOutOf(String node) {
    List<StoredEdge> edges =
        edges(jobs(node, false), true, (job, far) -> new StoredEdge(node, far, job.name()));
    edges.stream()
        .filter(edge -> !edge.to().equals(MORE))
        .forEach(edge -> writers.putIfAbsent(edge.to(), edge.producer()));
    return edges.stream();
  }

  private List<StoredEdge> edges(
      List<ReportedJob> jobs, boolean written, BiFunction<ReportedJob, String, StoredEdge> edge) {
    List<StoredEdge> edges = new ArrayList<>();
    for (int i = 0; i < jobs.size(); i++) {
      ReportedJob job = jobs.get(i);
      boolean full = edgesLeft == 0 || i == MAX_JOBS;
      Set<String> far = full ? Set.of() : farSides.computeIfAbsent(job, key -> side(key, written));
      far.stream().limit(edgesLeft).forEach(node -> edges.add(edge.apply(job, node)));
      full |= far.size() > edgesLeft;
      edgesLeft -= Math.min(edgesLeft, far.size());
      if (full) {
        edges.add(edge.apply(job, MORE));
        break;
      }
    }
    return edges;
  }

  /** An asset has one producer, so a job that claims to write a pipeline's asset gets no edge. */
  private Set<String> side(ReportedJob job, boolean written) {
    Set<String> nodes = new LinkedHashSet<>();
    ForeignJobRepository.namesByDataset(tx, job.id(), written)
        .forEach((dataset, names) -> nodes.addAll(nodesOf(dataset, names)));
    nodes.removeIf(node -> written && usage.producer(node).isPresent());
    return nodes;
  }

  /** A bare table name has no server, so it does not join the datasets of two other producers. */
  private List<String> nodesOf(String dataset, List<String> names) {
    List<String> ours = names.stream().flatMap(name -> usage.assetsAt(name).stream()).toList();
    if (!ours.isEmpty()) {
      return ours;
    }
    List<String> exact = names.stream().filter(DatasetNameSpelling::isForeign).toList();
    String node =
        exact.stream().map(nodeByName::get).filter(Objects::nonNull).findFirst().orElse(dataset);
    exact.forEach(name -> nodeByName.putIfAbsent(name, node));
    namesByNode.computeIfAbsent(node, unused -> new TreeSet<>()).addAll(exact);
    return List.of(node);
  }

  /** The jobs that write or read the node, by name. */
  private List<ReportedJob> jobs(String node, boolean written) {
    if (!anyJobs) {
      return List.of();
    }
    boolean ours = !DatasetNameSpelling.isForeign(node);
    Set<ReportedJob> jobs =
        new TreeSet<>(Comparator.comparing(ReportedJob::name).thenComparing(ReportedJob::id));
    for (String name : ours ? usage.namesOf(node) : namesByNode.getOrDefault(node, Set.of())) {
      ForeignJobRepository.jobsAt(tx, name, written, ours, MAX_JOBS + 1).stream()
          .filter(found -> !ours || usage.assetsAt(found.getKey()).contains(node))
          .forEach(found -> jobs.add(found.getValue()));
    }
    return List.copyOf(jobs);
  }
}
