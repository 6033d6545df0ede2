package dev.penstock.controlplane.internal.jdbc.openlineage;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.controlplane.internal.jdbc.asset.DatasetNameSpelling;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignEvent.ReportedDataset;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides what one event changes about its job. A run's datasets show at once, and those of earlier
 * runs go only when it ends. So a job that does the same each time changes nothing, however its
 * datasets are spread over its events.
 *
 * @param named each name by which the event knows a dataset, with that dataset's own name
 */
record ForeignJobUpdate(
    ForeignEvent event, String jobId, String jobName, Map<EdgeKey, String> named) {
  static final int MAX_NAMES = 10_000;
  private static final int MAX_RUNS = 32;

  /** One name of a dataset, among a job's outputs or its inputs. */
  record EdgeKey(boolean written, String name) {}

  /** A dataset, with the rank of the latest run that named it. */
  record RankedDataset(String dataset, long rank) {}

  /**
   * What the store knows of a job. A run's rank is the time of its first event.
   *
   * @param lowestRank the rank below which an event is late, and is ignored
   */
  record KnownJob(Map<String, Long> runRanks, long lowestRank, Map<EdgeKey, RankedDataset> edges) {
    static final KnownJob NEW = new KnownJob(Map.of(), Long.MIN_VALUE, Map.of());

    Map<EdgeKey, String> datasets() {
      return edges.entrySet().stream()
          .collect(toMap(Map.Entry::getKey, each -> each.getValue().dataset()));
    }

    String summary() {
      return "reads " + count(false) + ", and writes " + count(true);
    }

    private String count(boolean written) {
      Map<EdgeKey, String> side = new HashMap<>(datasets());
      side.keySet().removeIf(key -> key.written() != written);
      return SafeText.count(Set.copyOf(side.values()).size(), "dataset");
    }
  }

  static ForeignJobUpdate of(ForeignEvent event) {
    Map<EdgeKey, String> named = new HashMap<>();
    event.inputs().forEach(dataset -> addNames(named, false, dataset));
    event.outputs().forEach(dataset -> addNames(named, true, dataset));
    String name = DatasetNameSpelling.job(event.namespace(), event.job());
    // The id covers the job's own name, so no namespace can lead to a job outside a token's scope.
    String id =
        UniqueIds.digest(
            JsonCodec.write(List.of(name, SecretRedactor.PATTERNS.apply(event.job()))));
    return new ForeignJobUpdate(event, id, name, named);
  }

  KnownJob applyTo(KnownJob job) {
    long rank = event.runId().map(job.runRanks()::get).orElse(EpochMicros.of(event.time()));
    if (rank < job.lowestRank()) {
      return job;
    }
    Map<EdgeKey, RankedDataset> edges = new HashMap<>(job.edges());
    named.forEach(
        (key, dataset) ->
            edges.merge(
                key,
                new RankedDataset(dataset, rank),
                (old, next) -> old.rank() < rank ? next : old));
    Set<Boolean> replaced = replacedSides(edges, rank);
    edges
        .entrySet()
        .removeIf(
            each -> each.getValue().rank() < rank && replaced.contains(each.getKey().written()));
    keepWithinLimit(edges, rank);
    return new KnownJob(
        withRun(job.runRanks(), rank), replaced.isEmpty() ? job.lowestRank() : rank, edges);
  }

  /**
   * The sides on which earlier runs' datasets go: false for inputs, true for outputs. A run that
   * named no dataset says nothing about the job.
   */
  private Set<Boolean> replacedSides(Map<EdgeKey, RankedDataset> edges, long rank) {
    Set<Boolean> sides =
        edges.entrySet().stream()
            .filter(each -> each.getValue().rank() >= rank)
            .map(each -> each.getKey().written())
            .collect(toSet());
    return switch (event.stage()) {
      case UNDER_WAY -> Set.of();
      case CUT_SHORT -> sides;
      case COMPLETE -> sides.isEmpty() ? sides : Set.of(false, true);
      case DECLARED -> Set.of(false, true);
    };
  }

  /** Runs that never end would otherwise pile up their datasets. */
  private void keepWithinLimit(Map<EdgeKey, RankedDataset> edges, long rank) {
    if (edges.size() > MAX_NAMES) {
      edges.values().removeIf(edge -> edge.rank() < rank);
    }
    if (edges.size() > MAX_NAMES) {
      throw PipelineException.invalid(
          "Cannot take that event: with its 'inputs' and 'outputs', the job %s would have more than %s of datasets. Report folders or tables, not their files."
              .formatted(SafeText.quote(jobName), SafeText.count(MAX_NAMES, "name")));
    }
  }

  private Map<String, Long> withRun(Map<String, Long> ranks, long rank) {
    Map<String, Long> all = new HashMap<>(ranks);
    event.runId().ifPresent(runId -> all.put(runId, rank));
    return all.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(MAX_RUNS)
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static void addNames(
      Map<EdgeKey, String> named, boolean written, ReportedDataset dataset) {
    String own = DatasetNameSpelling.dataset(dataset.name());
    named.put(new EdgeKey(written, own), own);
    Stream.concat(
            dataset.aliases().stream().map(DatasetNameSpelling::dataset),
            Stream.concat(Stream.of(dataset.name()), dataset.aliases().stream())
                .flatMap(DatasetNameSpelling::tables))
        .forEach(name -> named.putIfAbsent(new EdgeKey(written, name), own));
  }
}
