package dev.penstock.runtime.internal.publish;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.sink.SinkFailures;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.worker.TableCatalog;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the sinks show the store's current versions, and deletes what the store has given up. Any
 * process may do this at any time. A failure in one slot or version does not hold up the others.
 */
public final class SinkHousekeeping {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private final PublicationStore upkeep;
  private final WorkerPlugins plugins;
  private final MarkerGuard markers;
  private final LocationGuard locations;
  private final Set<String> verified = new HashSet<>();

  public SinkHousekeeping(PublicationStore upkeep, WorkerPlugins plugins) {
    this.upkeep = upkeep;
    this.plugins = plugins;
    markers = new MarkerGuard(upkeep, plugins);
    locations = new LocationGuard(upkeep, plugins);
  }

  /**
   * Shows and cleans up a run's outputs, and returns the failure that keeps readers from seeing its
   * publication, if there is one.
   *
   * @param placed see {@link AttemptStore.LaunchReply}
   * @param justVerified whether the caller has only just sealed or verified the run's output
   */
  public Optional<PipelineException> afterLaunch(
      List<AssetLayout> layouts, List<String> placed, StoredRun run, boolean justVerified) {
    if (justVerified) {
      run.outputs().forEach(version -> verified.add(version.version()));
    }
    Set<AssetSlot> own =
        run.outputs().stream()
            .filter(version -> version.isCurrent() && version.isFenced())
            .map(AssetSlot::of)
            .collect(toSet());
    List<PipelineException> problems = new ArrayList<>();
    Consumer<PipelineException> warn = problem -> LOG.warn("{}", problem.getMessage());
    Consumer<PipelineException> fail = problems::add;
    for (AssetLayout layout : layouts) {
      if (layout.isStreamed()) {
        continue;
      }
      if (!placed.contains(layout.asset())
          && run.outputs().stream()
              .anyMatch(each -> !each.isFenced() && each.asset().equals(layout.asset()))) {
        // The asset has only ever been reported, so no sink holds a version of it.
        int unused = cleanUp(layout, warn, false);
        continue;
      }
      try {
        relink(layout, (slot, problem) -> (own.contains(slot) ? fail : warn).accept(problem));
        requireMarkers(
            layout,
            own.stream().filter(slot -> slot.asset().equals(layout.asset())).toList(),
            false);
        cleanUp(layout, warn);
      } catch (PipelineException e) {
        (own.isEmpty() ? warn : fail).accept(e);
      }
    }
    return problems.stream().findFirst();
  }

  /** Shows the current version in each dirty slot, and returns for how many that worked. */
  public int relink(AssetLayout layout, BiConsumer<AssetSlot, PipelineException> problems) {
    Optional<VersionedSink> sink = plugins.findVersioned(layout);
    List<AssetSlot> dirty =
        sink.isEmpty() ? List.of() : StoreRetry.briefly(() -> upkeep.dirtySlots(layout.asset()));
    if (dirty.isEmpty()) {
      return 0;
    }
    int linked = 0;
    try (Closeable lock = sink.get().lock(layout)) {
      // Runs that end together all see the same dirty slots. The first shows them all, so the list
      // is read again under the lock.
      for (AssetSlot slot :
          dirty.size() > 1 ? StoreRetry.briefly(() -> upkeep.dirtySlots(layout.asset())) : dirty) {
        try {
          show(sink.get(), layout, slot, false);
          linked++;
        } catch (IOException e) {
          problems.accept(slot, unlinked(slot, e));
        } catch (StoreUnavailable e) {
          throw e;
        } catch (PipelineException e) {
          problems.accept(slot, e);
        }
      }
    } catch (IOException e) {
      dirty.forEach(slot -> problems.accept(slot, unlinked(slot, e)));
    }
    return linked;
  }

  /** Deletes what the store records as dead, and returns how many versions that was. */
  public int cleanUp(AssetLayout layout, Consumer<PipelineException> problems) {
    return cleanUp(layout, problems, true);
  }

  private int cleanUp(AssetLayout layout, Consumer<PipelineException> problems, boolean retiring) {
    Deque<CleanupStep> steps = new ArrayDeque<>();
    plugins
        .findSink(layout)
        .ifPresent(sink -> steps.add(() -> plan(sink, layout, retiring, steps)));
    return work(steps, layout, problems);
  }

  /**
   * Queues the deletions for an asset. Only the location's owner deletes, since a version that is
   * dead in a copy of the store may be alive in the original.
   */
  private boolean plan(Sink sink, AssetLayout layout, boolean retiring, Deque<CleanupStep> steps)
      throws IOException {
    if (!locations.isOurs(layout)) {
      return false;
    }
    if (retiring) {
      // This comes before any deletion, since the catalog may point at a version that retention
      // gives up.
      boolean catalogIsRight = repairCatalog(layout);
      List<PublicationStore.RetiredVersion> retired =
          StoreRetry.briefly(() -> upkeep.retire(layout.asset()));
      if (sink instanceof VersionedSink folders && catalogIsRight) {
        retired.forEach(dead -> steps.add(() -> delete(folders, layout, dead)));
      }
      plugins
          .findSnapshots(layout)
          .ifPresent(snapshots -> steps.add(() -> release(snapshots, layout)));
    }
    steps.addFirst(() -> findStaged(sink, layout, steps));
    return false;
  }

  /**
   * Points a registered table at the current versions. No marker guards a catalog, so a worker that
   * woke late and then died may have set it back. Returns false if this process cannot check the
   * table.
   */
  private boolean repairCatalog(AssetLayout layout) throws IOException {
    Optional<VersionedSink> sink = plugins.findVersioned(layout);
    if (layout.registerTable().isEmpty() || sink.isEmpty()) {
      return true;
    }
    Optional<TableCatalog> catalog = ServiceLookup.load(TableCatalog.class).stream().findFirst();
    if (catalog.isEmpty()) {
      return false;
    }
    Map<AssetSlot, String> folders =
        StoreRetry.briefly(() -> upkeep.pointers(layout.asset())).stream()
            .filter(pointer -> !pointer.dirty())
            .collect(
                toMap(
                    PublicationStore.SlotPointer::slot,
                    pointer ->
                        sink.get().storageRef(layout, pointer.slot(), pointer.marker().version())));
    Set<AssetSlot> astray;
    try {
      astray = catalog.get().astray(layout, folders);
    } catch (IOException e) {
      LOG.info(
          "Cannot check {} now, so old versions stay: {}.",
          layout.registerTable().get(),
          IoErrors.describe(e));
      return false;
    }
    for (AssetSlot slot : astray) {
      try (Closeable lock = sink.get().lock(layout)) {
        show(sink.get(), layout, slot, true);
      }
    }
    return true;
  }

  private static int work(
      Deque<CleanupStep> steps, AssetLayout layout, Consumer<PipelineException> problems) {
    int deleted = 0;
    while (!steps.isEmpty()) {
      try {
        deleted += steps.remove().deletes() ? 1 : 0;
      } catch (IOException e) {
        problems.accept(
            new PipelineException(
                ExitCode.RETRYABLE,
                "Cannot clean up %s: %s. The next launch tries again."
                    .formatted(layout.asset(), IoErrors.describe(e))));
      } catch (PipelineException e) {
        problems.accept(e);
        break;
      }
    }
    return deleted;
  }

  private void requireMarkers(AssetLayout layout, List<AssetSlot> slots, boolean rebuilding) {
    Optional<String> objection;
    try {
      objection = markers.objection(layout, slots, rebuilding);
    } catch (IOException e) {
      throw new PipelineException(
          SinkFailures.exitCode(e),
          "Cannot use " + layout.asset() + ": " + IoErrors.describe(e) + ".");
    }
    if (objection.isPresent()) {
      throw new PipelineException(ExitCode.FAILED, objection.get());
    }
  }

  // The pointer is read under the lock, so a process that froze earlier cannot link an old version.
  private void show(VersionedSink sink, AssetLayout layout, AssetSlot slot, boolean astray)
      throws IOException {
    requireMarkers(layout, List.of(slot), true);
    // No marker guards a catalog. If the slot has moved on meanwhile, this worker may have set the
    // table back, and so registers it again.
    for (boolean setBack = astray; ; setBack = layout.registerTable().isPresent()) {
      Optional<PublicationStore.SlotPointer> pointer =
          StoreRetry.briefly(() -> upkeep.pointer(slot));
      if (pointer.isEmpty() || !(pointer.get().dirty() || setBack)) {
        return;
      }
      Sink.Marker marker = pointer.get().marker();
      if (pointer.get().dirty()) {
        requireWhole(sink, layout, slot, marker.version());
      }
      sink.show(layout, slot, marker);
      if (layout.registerTable().isPresent()) {
        WorkerPlugins.catalog(layout)
            .register(layout, slot, sink.storageRef(layout, slot, marker.version()));
      }
      if (StoreRetry.briefly(() -> upkeep.shown(slot, marker.generation()))) {
        return;
      }
    }
  }

  private boolean findStaged(Sink sink, AssetLayout layout, Deque<CleanupStep> steps)
      throws IOException {
    Set<String> staged = sink.stagedVersions(layout);
    if (!staged.isEmpty()) {
      StoreRetry.briefly(() -> upkeep.standings(staged))
          .forEach((id, standing) -> steps.add(() -> tidy(sink, layout, id, standing)));
    }
    return false;
  }

  /** Deletes what an attempt no longer needs, and returns whether that was unpublished data. */
  private static boolean tidy(
      Sink sink, AssetLayout layout, String version, PublicationStore.StagingState state)
      throws IOException {
    boolean dead = state == PublicationStore.StagingState.DEAD;
    if (state == PublicationStore.StagingState.LIVE) {
      return false;
    }
    if (!dead && sink instanceof VersionedSink folders) {
      folders.unstage(layout, version);
    } else if (state != PublicationStore.StagingState.HELD) {
      sink.discard(layout, version);
    }
    return dead;
  }

  /**
   * Invalidates a version that has changed since its checks, as it may have if its own worker died
   * before showing it.
   */
  private void requireWhole(VersionedSink sink, AssetLayout layout, AssetSlot slot, String version)
      throws IOException {
    if (verified.contains(version)
        || (!sink.hasVersion(layout, slot, version) && !locations.isOurs(layout))) {
      return;
    }
    Optional<Sink.Sealed> sealed = StoreRetry.briefly(() -> upkeep.sealed(slot, version));
    Optional<String> damage =
        sealed.isEmpty() ? Optional.empty() : HeldOutputCheck.damage(sink, layout, sealed.get());
    if (damage.isPresent()) {
      String why = "Cannot show version %s: %s".formatted(version, damage.get());
      boolean unused = StoreRetry.briefly(() -> upkeep.damaged(slot, version, why));
      throw new PipelineException(
          ExitCode.FAILED,
          why + " It has been invalidated, and readers keep what they had. Launch its run again.");
    }
  }

  private boolean release(SnapshotSink sink, AssetLayout layout) throws IOException {
    Set<String> unneeded = StoreRetry.briefly(() -> upkeep.unneededSnapshots(layout.asset()));
    if (unneeded.isEmpty()) {
      return false;
    }
    boolean anyWasKept = sink.releaseSnapshots(layout, unneeded);
    // The store is told even if none was kept, since whoever released them may have died before
    // telling it.
    return StoreRetry.briefly(() -> upkeep.released(layout.asset(), unneeded)) && anyWasKept;
  }

  // Nothing is deleted on a machine that has neither the marker nor the version, since it lacks the
  // asset's disk; nor under a marker that the store does not know, since the store may be out of
  // date.
  private boolean delete(
      VersionedSink sink, AssetLayout layout, PublicationStore.RetiredVersion dead)
      throws IOException {
    // Until the slot is shown anew, its registered table may point at any older version.
    if (layout.registerTable().isPresent()
        && StoreRetry.briefly(() -> upkeep.pointer(dead.slot()))
            .filter(PublicationStore.SlotPointer::dirty)
            .isPresent()) {
      return false;
    }
    Sink.Marker marker = sink.markers(layout, List.of(dead.slot())).get(dead.slot());
    boolean trusted =
        marker == null
            ? sink.hasVersion(layout, dead.slot(), dead.version())
            : StoreRetry.briefly(() -> upkeep.knows(dead.slot(), marker));
    return trusted
        && sink.delete(layout, dead.slot(), dead.version())
        && StoreRetry.briefly(() -> upkeep.deleted(dead));
  }

  private static PipelineException unlinked(AssetSlot slot, IOException e) {
    return new PipelineException(
        ExitCode.RETRYABLE,
        "Cannot update the current link of %s: %s. The store has the publication; launch again or run 'pipeline recover' to link it."
            .formatted(slot, IoErrors.describe(e)));
  }

  private interface CleanupStep {
    boolean deletes() throws IOException;
  }
}
