package dev.penstock.runtime.internal.recovery;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.Adoption;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.internal.publish.LocationGuard;
import dev.penstock.runtime.internal.publish.SinkHousekeeping;
import dev.penstock.runtime.internal.publish.TableCursor;
import dev.penstock.runtime.internal.sink.SinkFailures;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Takes over the slots whose markers the store does not know. The store records each slot first,
 * and the slot stays stopped until the sink has the new marker too. That marker names this store
 * and a higher generation, so a worker that decided under the old one can no longer publish.
 */
public final class AssetAdopter {
  private static final int TRIES = 3;

  private record AdoptionResult(List<Adoption.Version> versions, List<String> warnings)
      implements Adoption {}

  private final PublicationStore upkeep;
  private final WorkerPlugins plugins;
  private final DefaultAdoptionRequest request;
  private final boolean dryRun;
  private final AssetLayout layout;

  public AssetAdopter(
      PublicationStore upkeep,
      WorkerPlugins plugins,
      DefaultAdoptionRequest request,
      boolean dryRun) {
    this.upkeep = upkeep;
    this.plugins = plugins;
    this.request = request;
    this.dryRun = dryRun;
    layout = StoreRetry.briefly(() -> upkeep.adoptable(request.asset(), request.partition()));
  }

  public Adoption adopt() {
    if (layout.isStreamed()) {
      throw refused(
          ExitCode.INVALID,
          "a stream writes it. To go on from what its sink has, use 'pipeline streams reset PIPELINE --to committed'");
    }
    Sink sink = plugins.findSink(layout).orElseThrow(this::noSink);
    SortedMap<AssetSlot, MarkerTakeover.FoundMarker> adopted = new TreeMap<>();
    boolean cursorIsLost;
    try {
      // Each try is followed by another look, which also shows whether the sink took the markers.
      for (int tries = 0; ; tries++) {
        List<MarkerTakeover.FoundMarker> unknown = findUnknown(sink);
        unknown.forEach(found -> adopted.put(found.slot(), found));
        if (unknown.isEmpty() || dryRun) {
          break;
        }
        if (tries == TRIES) {
          throw refused(
              ExitCode.RETRYABLE,
              "its markers keep changing. Stop whatever else publishes there, and adopt it again");
        }
        take(sink, unknown);
      }
      if (!dryRun) {
        new LocationGuard(upkeep, plugins).takeRegardless(layout);
        TableCursor.align(upkeep, plugins, layout, false);
      }
      cursorIsLost =
          layout.isIncremental()
              && !adopted.isEmpty()
              && plugins.incrementalSink(layout).checkpoint(layout).isEmpty();
    } catch (IOException e) {
      throw refused(SinkFailures.exitCode(e), IoErrors.describe(e));
    }
    List<String> warnings = warnings(adopted.values(), cursorIsLost);
    if (!dryRun) {
      relink(warnings);
    }
    return new AdoptionResult(List.copyOf(adopted.values()), List.copyOf(warnings));
  }

  private List<MarkerTakeover.FoundMarker> findUnknown(Sink sink) throws IOException {
    Map<String, Long> generations = StoreRetry.briefly(() -> upkeep.generations(layout.asset()));
    List<AssetSlot> slots =
        request.partition().isPresent()
            ? List.of(AssetSlot.of(layout.asset(), request.partition().get()))
            : sink.markedPartitions(layout).stream()
                .flatMap(name -> layout.slot(name).stream())
                .toList();
    SortedMap<AssetSlot, Sink.Marker> markers = new TreeMap<>(sink.markers(layout, slots));
    if (markers.isEmpty()) {
      throw refused(
          ExitCode.FAILED,
          "%s has no marker%s. Check that this machine reaches it; what no sink has published cannot be adopted"
              .formatted(layout.place(), request.partition().map(one -> " for " + one).orElse("")));
    }
    markers
        .entrySet()
        .removeIf(each -> StoreRetry.briefly(() -> upkeep.knows(each.getKey(), each.getValue())));
    Set<AssetSlot> voided =
        sink instanceof InPlaceSink table
            ? table.voidSlots(layout, List.copyOf(markers.keySet()))
            : Set.of();
    boolean formatOne = layout.partitionKey().isPresent() || sink.owner(layout).isEmpty();
    List<MarkerTakeover.FoundMarker> unknown = new ArrayList<>();
    for (Map.Entry<AssetSlot, Sink.Marker> each : markers.entrySet()) {
      AssetSlot slot = each.getKey();
      unknown.add(
          new MarkerTakeover.FoundMarker(
              data(sink, slot, each.getValue()),
              each.getValue(),
              voided.contains(slot),
              generations.getOrDefault(slot.partitionName(), 0L),
              each.getValue()
                  .reach()
                  .or(() -> formatOne ? claimedAt(each.getValue()) : Optional.empty())));
    }
    return unknown;
  }

  /**
   * Estimates the reach of a marker of format 1, which has none: its data cannot be newer than the
   * time in its version's id.
   */
  private static Optional<Long> claimedAt(Sink.Marker marker) {
    return UniqueIds.time(marker.version())
        .map(time -> ChronoUnit.MICROS.between(Instant.EPOCH, time));
  }

  private Sink.Sealed data(Sink sink, AssetSlot slot, Sink.Marker marker) throws IOException {
    String which = "the marker of " + AssetSlot.range(List.of(slot));
    if (!NameRules.isValid(marker.version()) || !NameRules.isValid(marker.storeId())) {
      throw refused(ExitCode.FAILED, which + " is damaged. Restore it or delete it");
    }
    if (!(sink instanceof VersionedSink folders)) {
      return new Sink.Sealed(slot, layout.location(), new TreeMap<>(), Optional.empty(), "");
    }
    if (!folders.hasVersion(layout, slot, marker.version())) {
      throw refused(
          ExitCode.FAILED,
          "%s names %s, which is missing. Restore that folder, or delete the marker and reprocess"
              .formatted(which, folders.storageRef(layout, slot, marker.version())));
    }
    return folders.describe(layout, slot, marker.version());
  }

  private void take(Sink sink, List<MarkerTakeover.FoundMarker> unknown) throws IOException {
    if (sink instanceof VersionedSink folders) {
      try (Closeable lock = folders.lock(layout)) {
        for (MarkerTakeover.MarkerUpdate stamp : record(unknown, Optional.empty())) {
          if (stamp
              .found()
              .equals(folders.markers(layout, List.of(stamp.slot())).get(stamp.slot()))) {
            folders.show(layout, stamp.slot(), stamp.next());
          }
        }
      }
      return;
    }
    InPlaceSink table = (InPlaceSink) sink;
    endPending(table);
    Optional<String> snapshot = Optional.empty();
    if (table instanceof SnapshotSink snapshots
        && unknown.stream()
            .anyMatch(found -> !found.isVoid() || found.marker().reach().isPresent())) {
      snapshot = Optional.of(UniqueIds.next());
      snapshots.keepSnapshot(layout, snapshot.get());
    }
    table.swapMarkers(layout, List.copyOf(record(unknown, snapshot)));
  }

  private List<MarkerTakeover.MarkerUpdate> record(
      List<MarkerTakeover.FoundMarker> unknown, Optional<String> snapshot) {
    return StoreRetry.briefly(
        () -> upkeep.adopt(new MarkerTakeover(layout, unknown, snapshot, request.reason())));
  }

  /**
   * Confirms the pending publications that the table has applied. Each is applied whole, so one
   * slot that still has its marker is proof.
   */
  private void endPending(InPlaceSink sink) throws IOException {
    for (String runId : StoreRetry.briefly(upkeep::publishing)) {
      List<UnappliedPublication.AssetChange> changes =
          StoreRetry.briefly(() -> upkeep.pending(runId))
              .map(UnappliedPublication::changes)
              .orElse(List.of());
      if (changes.stream().anyMatch(change -> change.layout().asset().equals(layout.asset()))
          && wasApplied(sink, changes)) {
        StoredRun unused = StoreRetry.briefly(() -> upkeep.confirm(runId));
      }
    }
  }

  private static boolean wasApplied(
      InPlaceSink sink, List<UnappliedPublication.AssetChange> changes) throws IOException {
    for (UnappliedPublication.AssetChange change : changes) {
      List<AssetSlot> slots = List.copyOf(change.markers().keySet());
      Map<AssetSlot, Sink.Marker> shown = new HashMap<>(sink.markers(change.layout(), slots));
      shown.keySet().removeAll(sink.voidSlots(change.layout(), slots));
      if (shown.entrySet().stream()
          .anyMatch(
              each ->
                  each.getValue()
                      .isSameDecision(requireNonNull(change.markers().get(each.getKey()))))) {
        return true;
      }
    }
    return false;
  }

  private void relink(List<String> warnings) {
    Set<String> problems = new LinkedHashSet<>();
    new SinkHousekeeping(upkeep, plugins)
        .relink(
            layout,
            (slot, problem) -> {
              if (request.partition().isEmpty() || request.partition().equals(slot.partition())) {
                problems.add(String.valueOf(problem.getMessage()));
              }
            });
    warnings.addAll(problems);
  }

  private List<String> warnings(
      Collection<MarkerTakeover.FoundMarker> adopted, boolean cursorIsLost) {
    List<String> warnings = new ArrayList<>();
    if (cursorIsLost) {
      warnings.add(
          "An earlier Penstock published these increments, and kept no cursor in the table. The next run starts from the state that this store has, and so may read their rows again: an append would add them twice. Before you launch it, have the job skip the rows that "
              + layout.location()
              + " has, or delete those from it.");
    }
    List<AssetSlot> voided =
        adopted.stream()
            .filter(MarkerTakeover.FoundMarker::isVoid)
            .map(MarkerTakeover.FoundMarker::slot)
            .toList();
    if (!voided.isEmpty()) {
      warnings.add(
          "The last publication of %s was void, so its marker does not say whose rows the table has. Publish it again to be sure."
              .formatted(AssetSlot.range(voided)));
    }
    return warnings;
  }

  private PipelineException noSink() {

    return refused(
        ExitCode.INVALID,
        layout.needsSpark()
            ? "this process has no Spark to reach "
                + layout.place()
                + " with. Call PipelineRuntime.adopt from a Spark job"
            : "its sink is not on the classpath. Add " + WorkerPlugins.jarOf(layout));
  }

  private PipelineException refused(ExitCode code, String cause) {
    String message = "Cannot adopt " + layout.asset() + ": " + cause + ".";
    PipelineException refusal = new PipelineException(code, message);
    try {
      boolean unused = upkeep.adoptionRefused(layout.asset(), message);
    } catch (PipelineException e) {
      refusal.addSuppressed(e);
    }
    return refusal;
  }
}
