package dev.penstock.runtime.internal.stream;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.IncrementalSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fences the tables of a stream, and keeps track of the marker that each shows. It is for one
 * thread.
 */
public final class TableFence implements StepFence {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private final String pipelineId;
  private final List<AssetLayout> tables;
  private final WorkerPlugins plugins;
  private final Map<AssetLayout, Sink.Marker> shown = new HashMap<>();
  private final Map<AssetLayout, Set<String>> leftovers = new HashMap<>();

  private final Set<String> lastVersions = new HashSet<>();
  private boolean ownsTables;
  private boolean checked;

  public TableFence(String pipelineId, List<AssetLayout> tables, WorkerPlugins plugins) {
    this.pipelineId = pipelineId;
    this.tables = tables;
    this.plugins = plugins;
  }

  /**
   * Abandons the decided steps that are staged. One that is not staged can no longer be applied.
   */
  @Override
  public Optional<StepMarker> fence(String storeId, StreamState state) {
    ownsTables =
        state
            .latest()
            .filter(
                step ->
                    tables.stream().allMatch(table -> step.outputs().containsKey(table.asset())))
            .isPresent();
    for (AssetLayout table : tables) {
      leftovers.put(table, on(table, sink -> sink.stagedVersions(table)));
    }
    for (DecidedStep step : state.decided()) {
      abandon(step.marker(storeId, Map.of()));
    }
    shown.clear();
    lastVersions.clear();
    Map<String, StepMarker> steps = new HashMap<>();
    for (AssetLayout table : tables) {
      // The marker is read first, so that a commit between the two reads cannot go unnoticed.
      AssetSlot slot = AssetSlot.whole(table.asset());
      Optional.ofNullable(on(table, sink -> sink.markers(table, List.of(slot))).get(slot))
          .ifPresent(marker -> shown.put(table, marker));
      on(table, sink -> sink.checkpoint(table))
          .flatMap(TableStepChange::markerIn)
          .ifPresent(marker -> steps.put(table.asset(), marker));
    }
    steps.values().forEach(marker -> lastVersions.add(marker.version()));
    return common(steps, state);
  }

  /**
   * Checks the tables' set-up, takes over their markers for a reset, and drops what dead jobs
   * staged. Call it once the store has settled the steps, which shows that the caller still held
   * the lease after the fence, so that nothing which the fence found is a successor's.
   */
  public void settled(String storeId, StreamState state) {
    for (AssetLayout table : tables) {
      if (!checked) {
        prepare(table, storeId);
      }
      takeMarker(table, storeId, state);
    }
    checked = true;
    if (ownsTables) {
      dropLeftovers();
    }
  }

  /** What a step does to the tables. It applies only to the markers that were last seen. */
  public List<PendingChange> changes(StepMarker step) {
    List<PendingChange> changes = new ArrayList<>();
    for (AssetLayout table : tables) {
      Sink.Marker expected = shown.get(table);
      changes.add(
          new TableStepChange(
              table,
              step,
              found ->
                  expected == null
                      ? found.isEmpty()
                      : found.filter(expected::isSameDecision).isPresent()));
    }
    return changes;
  }

  /** What a decided step would do to the tables, whichever markers it follows. */
  public List<PendingChange> pending(StepMarker step) {
    return tables.stream()
        .<PendingChange>map(table -> new TableStepChange(table, step, any -> true))
        .toList();
  }

  /** Notes that the {@link #changes} of a step have been committed. */
  public void committed(StepMarker step) {
    tables.forEach(table -> shown.put(table, TableStepChange.markerOf(step)));
    // Until the store has decided a step, what is staged may belong to another pipeline's live run.
    dropLeftovers();
  }

  /** Drops what a version staged, and the tag that Iceberg keeps of it. */
  void discard(AssetLayout table, String version) {
    try {
      plugins.sink(table).discard(table, version);
      if (plugins.sink(table) instanceof SnapshotSink snapshots) {
        boolean unused = snapshots.releaseSnapshots(table, Set.of(version));
      }
    } catch (IOException e) {
      leftovers.merge(
          table,
          Set.of(version),
          (some, more) -> Stream.concat(some.stream(), more.stream()).collect(toSet()));
      LOG.warn("Cannot clean up {} yet: {}.", table.place(), IoErrors.describe(e));
    }
  }

  /** A call of a table's sink. */
  interface SinkCall<T> {
    T on(IncrementalSink sink) throws IOException;
  }

  <T> T on(AssetLayout table, SinkCall<T> call) {
    try {
      return call.on(plugins.incrementalSink(table));
    } catch (IOException e) {
      throw failure(table, e);
    }
  }

  /** The failure with which a job ends if a table's sink has failed. */
  public static JobFailure failure(AssetLayout table, IOException e) {
    return new JobFailure(
        e instanceof SinkException known ? known.failureClass() : FailureClass.TRANSIENT,
        "Cannot publish %s to %s: %s."
            .formatted(table.asset(), table.place(), IoErrors.describe(e)),
        e);
  }

  private void abandon(StepMarker step) {
    for (AssetLayout table : tables) {
      if (!leftovers.getOrDefault(table, Set.of()).contains(step.version())) {
        continue;
      }
      // A table that was made anew has no owner, and a void marker would hide that its rows are
      // gone.
      if (on(table, sink -> sink.owner(table)).isPresent()) {
        InPlaceSink.Outcome unused =
            on(table, sink -> sink.abandon(List.of(new TableStepChange(table, step, any -> true))));
      } else {
        boolean unused =
            on(
                table,
                sink -> {
                  sink.discard(table, step.version());
                  return true;
                });
      }
    }
  }

  /**
   * The tables commit together, so one that differs from the others is what the store must hear of.
   */
  private Optional<StepMarker> common(Map<String, StepMarker> steps, StreamState state) {
    Set<String> written =
        state.head().map(head -> head.submission().outputs().keySet()).orElse(Set.of());
    List<String> expected =
        tables.stream().map(AssetLayout::asset).filter(written::contains).toList();
    if (!steps.keySet().containsAll(expected) && state.orders().approvedReset().isEmpty()) {
      return Optional.empty();
    }
    return expected.stream()
        .flatMap(asset -> Stream.ofNullable(steps.get(asset)))
        .filter(marker -> state.find(marker.version()).isEmpty())
        .min(Comparator.comparingLong(StepMarker::step))
        .or(
            () ->
                steps.values().stream()
                    .max(
                        Comparator.comparing(
                                (StepMarker marker) -> state.find(marker.version()).isPresent())
                            .thenComparingLong(StepMarker::step)));
  }

  private void prepare(AssetLayout table, String storeId) {
    boolean unused =
        on(
            table,
            sink -> {
              sink.checkSetup(table, List.copyOf(tables));
              if (sink.owner(table).isEmpty()) {
                sink.setOwner(table, storeId);
              }
              return true;
            });
  }

  /** Replaces a marker that would turn the next step away, if that loses nothing or is approved. */
  private void takeMarker(AssetLayout table, String storeId, StreamState state) {
    Sink.Marker found = shown.get(table);
    if (found == null
        || (found.storeId().equals(storeId) && found.generation() < state.nextStep())) {
      return;
    }
    AssetSlot slot = AssetSlot.whole(table.asset());
    boolean isVoid = on(table, sink -> sink.voidSlots(table, List.of(slot))).contains(slot);
    if (state.orders().approvedReset().isEmpty()
        && !(isVoid && found.storeId().equals(storeId) && state.head().isPresent())) {
      throw new JobFailure(
          FailureClass.CONFLICT,
          "Cannot go on with %s: %s shows version %s, which this store did not publish. Either another store writes there, or this one was restored from an older backup. To take the table over: pipeline streams reset %1$s --to earliest|latest|TIME --reason TEXT"
              .formatted(pipelineId, table.place(), found.version()));
    }
    // This generation still turns away every step that was decided before.
    Sink.Marker next =
        new Sink.Marker(storeId, state.nextStep() - 1, found.version(), found.reach());
    shown.put(
        table,
        on(
            table,
            sink -> {
              sink.swapMarkers(
                  table, List.of(new MarkerTakeover.MarkerUpdate(slot, found, next, isVoid)));
              return next;
            }));
  }

  private void dropLeftovers() {
    Map<AssetLayout, Set<String>> found = Map.copyOf(leftovers);
    leftovers.clear();
    found.forEach(
        (table, versions) ->
            Stream.concat(versions.stream(), lastVersions.stream())
                .distinct()
                .forEach(version -> discard(table, version)));
    lastVersions.clear();
  }
}
