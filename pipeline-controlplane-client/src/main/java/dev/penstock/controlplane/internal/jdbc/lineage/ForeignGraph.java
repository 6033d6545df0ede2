package dev.penstock.controlplane.internal.jdbc.lineage;

import dev.penstock.controlplane.internal.jdbc.asset.AssetNameIndex;
import dev.penstock.controlplane.internal.jdbc.asset.DatasetNameSpelling;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignJobUpdate;
import dev.penstock.runtime.internal.model.asset.StoredConsumer;
import dev.penstock.runtime.internal.model.asset.StoredGraph;
import dev.penstock.runtime.internal.model.asset.StoredStatus;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.AssetState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;

/**
 * Reads other producers' edges, one node at a time. A dataset is matched to our assets only now, so
 * it does not matter which of them the store heard of first.
 */
public final class ForeignGraph {
  private static final int MAX_LINKS = 2_000;
  private static final int MAX_JOBS = 1_000;
  private static final int MAX_READERS = 10_000;

  /** The node that stands for all that is past those limits. */
  private static final String MORE = ".../...";

  /** After a slash, the next character is a zero. */
  private static final String AT_OR_BELOW =
      """
      SELECT e.job_id, e.name, j.job, j.reported_by FROM (
        SELECT job_id, name FROM pipeline_foreign_edge WHERE written = :written AND name = :name
        UNION ALL
        SELECT job_id, name FROM pipeline_foreign_edge
        WHERE :below AND written = :written AND name >= :first AND name < :last
        LIMIT :limit) e
      JOIN pipeline_foreign_job j USING (job_id)
      """;

  private static final String SIDE =
      """
      SELECT dataset, name FROM pipeline_foreign_edge WHERE job_id = :id AND written = :written
      ORDER BY dataset, name
      """;

  private record Job(String id, String name, String reportedBy) {}

  private final StoreTx tx;
  private final AssetNameIndex places;
  private final boolean empty;

  /** For the datasets that are none of ours: the node of each name, and the names of each node. */
  private final Map<String, String> nodes = new HashMap<>();

  private final Map<String, Set<String>> names = new HashMap<>();
  private final Map<String, String> writers = new HashMap<>();
  private final Map<Job, Set<String>> farSides = new HashMap<>();
  private int room = MAX_LINKS;
  private int roomForReaders = MAX_READERS;

  public ForeignGraph(StoreTx tx, AssetNameIndex places) {
    this.tx = tx;
    this.places = places;
    empty =
        tx.query("SELECT 1 FROM pipeline_foreign_job LIMIT 1")
            .mapTo(Integer.class)
            .findOne()
            .isEmpty();
  }

  /** Empty for an asset. */
  public static Optional<StoredStatus> status(String node) {
    String cause =
        node.equals(MORE)
            ? "more is left out: a graph has at most %s of other producers, and %s at one dataset"
                .formatted(SafeText.count(MAX_LINKS, "edge"), SafeText.count(MAX_JOBS, "job"))
            : "known from OpenLineage events";
    return Optional.of(node)
        .filter(DatasetNameSpelling::isForeign)
        .map(
            name ->
                new StoredStatus(AssetSlot.whole(name), AssetState.UNKNOWN, cause, Optional.empty()));
  }

  public List<StoredConsumer> readers(String node) {
    List<Job> jobs = roomForReaders == 0 ? List.of() : jobs(node, false);
    int shown = Math.min(jobs.size(), Math.min(MAX_JOBS, roomForReaders));
    roomForReaders -= shown;
    return jobs.stream()
        .limit(shown)
        .map(job -> new StoredConsumer(job.name(), AssetConsumer.Kind.JOB, job.reportedBy()))
        .toList();
  }

  /** The first that the walk has met. */
  public Optional<String> writer(String node) {
    return Optional.ofNullable(writers.get(node));
  }

  /** One graph uses either this or {@link #outOf}. */
  public List<StoredGraph.StoredEdge> into(String node) {
    if (places.isProduced(node)) {
      return List.of();
    }
    List<Job> jobs = jobs(node, true);
    jobs.stream().findFirst().ifPresent(job -> writers.put(node, job.name()));
    return links(jobs, false, (job, far) -> new StoredGraph.StoredEdge(far, node, job.name()));
  }

  public List<StoredGraph.StoredEdge> outOf(String node) {
    List<StoredGraph.StoredEdge> links =
        links(jobs(node, false), true, (job, far) -> new StoredGraph.StoredEdge(node, far, job.name()));
    links.stream()
        .filter(link -> !link.to().equals(MORE))
        .forEach(link -> writers.putIfAbsent(link.to(), link.producer()));
    return links;
  }

  private List<StoredGraph.StoredEdge> links(
      List<Job> jobs, boolean written, BiFunction<Job, String, StoredGraph.StoredEdge> link) {
    List<StoredGraph.StoredEdge> links = new ArrayList<>();
    for (int i = 0; i < jobs.size(); i++) {
      Job job = jobs.get(i);
      boolean full = room == 0 || i == MAX_JOBS;
      Set<String> far = full ? Set.of() : farSides.computeIfAbsent(job, key -> side(key, written));
      far.stream().limit(room).forEach(node -> links.add(link.apply(job, node)));
      full |= far.size() > room;
      room -= Math.min(room, far.size());
      if (full) {
        links.add(link.apply(job, MORE));
        break;
      }
    }
    return links;
  }

  /** An asset has one producer, so a job that says it writes a pipeline's makes no edge to it. */
  private Set<String> side(Job job, boolean written) {
    Map<String, List<String>> datasets = new LinkedHashMap<>();
    tx.query(SIDE)
        .bind("id", job.id())
        .bind("written", written)
        .map((row, context) -> Map.entry(row.getString("dataset"), row.getString("name")))
        .forEach(
            row ->
                datasets
                    .computeIfAbsent(row.getKey(), unused -> new ArrayList<>())
                    .add(row.getValue()));
    Set<String> side = new LinkedHashSet<>();
    datasets.forEach((dataset, all) -> side.addAll(nodesOf(dataset, all)));
    side.removeIf(node -> written && places.isProduced(node));
    return side;
  }

  private List<String> nodesOf(String dataset, List<String> all) {
    List<String> ours = all.stream().flatMap(name -> places.assetsAt(name).stream()).toList();
    if (!ours.isEmpty()) {
      return ours;
    }
    List<String> exact = all.stream().filter(name -> !DatasetNameSpelling.isTable(name)).toList();
    String node =
        exact.stream().map(nodes::get).filter(Objects::nonNull).findFirst().orElse(dataset);
    exact.forEach(name -> nodes.putIfAbsent(name, node));
    names.computeIfAbsent(node, unused -> new TreeSet<>()).addAll(exact);
    return List.of(node);
  }

  /** By name. */
  private List<Job> jobs(String node, boolean written) {
    if (empty) {
      return List.of();
    }
    boolean ours = !DatasetNameSpelling.isForeign(node);
    Set<Job> jobs = new TreeSet<>(Comparator.comparing(Job::name).thenComparing(Job::id));
    for (String name : ours ? places.namesOf(node) : names.getOrDefault(node, Set.of())) {
      tx.query(AT_OR_BELOW)
          .bind("written", written)
          .bind("name", name)
          .bind("below", ours)
          .bind("first", name + "/")
          .bind("last", name + "0")
          .bind("limit", ForeignJobUpdate.MAX_NAMES + MAX_JOBS + 1)
          .map(
              (row, context) ->
                  Map.entry(
                      row.getString("name"),
                      new Job(
                          row.getString("job_id"),
                          row.getString("job"),
                          row.getString("reported_by"))))
          .filter(found -> !ours || places.assetsAt(found.getKey()).contains(node))
          .forEach(found -> jobs.add(found.getValue()));
    }
    return List.copyOf(jobs);
  }
}
