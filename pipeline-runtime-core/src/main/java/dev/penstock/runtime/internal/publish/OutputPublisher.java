package dev.penstock.runtime.internal.publish;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.internal.sink.InstalledSinks;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Finishes a publication that the store has decided on, and that is not yet in the sink. Any
 * process may do this at any time.
 */
public final class OutputPublisher {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final int TRIES = 3;

  private final PublicationStore upkeep;
  private final WorkerPlugins plugins;

  public OutputPublisher(PublicationStore upkeep, WorkerPlugins plugins) {
    this.upkeep = upkeep;
    this.plugins = plugins;
  }

  /**
   * Returns the run once it is no longer PUBLISHING, or empty if it was not.
   *
   * @throws PipelineException if it has to stay so for now
   */
  public Optional<StoredRun> finish(String runId) {
    return finish(runId, true, false);
  }

  /**
   * As {@link #finish(String)}, but approved folders that are missing count as lost, and their
   * publication is given up.
   */
  public Optional<StoredRun> finishOrGiveUp(String runId) {
    return finish(runId, true, true);
  }

  /** As {@link #finish(String)}, for a caller that has only just sealed or verified the output. */
  public Optional<StoredRun> finishVerified(String runId) {
    return finish(runId, false, false);
  }

  private Optional<StoredRun> finish(String runId, boolean waited, boolean givingUp) {
    Optional<UnappliedPublication> found = StoreRetry.repeat(PATIENCE, () -> upkeep.pending(runId));
    if (found.isEmpty()) {
      return Optional.empty();
    }
    UnappliedPublication pending = found.get();
    AssetLayout first = pending.changes().get(0).layout();
    if (!first.isInPlace()) {
      return finishFolders(pending, givingUp);
    }
    if (first.needsSpark() && plugins.findSink(first).isEmpty()) {
      throw new PipelineException(
          ExitCode.RETRYABLE,
          "Cannot finish publishing run %s to %s: this process has no Spark to reach %s with. Its output is kept; launch the pipeline's Spark job again, which finishes it."
              .formatted(runId, first.place(), InstalledSinks.noun(first.sink())));
    }
    InPlaceSink sink = plugins.inPlaceSink(first);
    StoredFailure cause =
        StoredFailure.of(FailureClass.UNCLASSIFIED, "Another worker could not apply it.");
    InPlaceSink.Outcome outcome;
    try {
      try {
        Optional<StoredFailure> unfit = waited ? objection(pending) : Optional.empty();
        cause = unfit.orElse(cause);
        // If the publication was applied after all, abandon finds that in the markers.
        outcome = unfit.isPresent() ? abandon(sink, pending) : apply(sink, pending);
      } catch (SinkException e) {
        if (!e.isHopeless()) {
          throw e;
        }
        cause =
            StoredFailure.of(
                e.failureClass(),
                "Cannot publish to " + first.place() + ": " + e.getMessage() + ".");
        outcome = abandon(sink, pending);
      }
    } catch (IOException e) {
      throw new PipelineException(
          ExitCode.RETRYABLE,
          "Cannot finish publishing run %s to %s: %s. Its output is kept; launch again%s."
              .formatted(
                  runId,
                  first.place(),
                  IoErrors.describe(e),
                  first.needsSpark() ? "" : " or run 'pipeline recover'"));
    }
    StoredFailure why = cause;
    return switch (outcome) {
      case APPLIED -> Optional.of(StoreRetry.repeat(PATIENCE, () -> upkeep.confirm(runId)));
      case VOID -> Optional.of(StoreRetry.repeat(PATIENCE, () -> upkeep.abandon(runId, why)));
      case PASSED_BY -> passedBy(pending);
    };
  }

  /**
   * Verifies folders that were approved on a machine that could not see them, and only then lets
   * the store publish them.
   */
  private Optional<StoredRun> finishFolders(UnappliedPublication pending, boolean givingUp) {
    String runId = pending.runId();
    Optional<StoredFailure> unfit;
    try {
      for (UnappliedPublication.AssetChange change : pending.changes()) {
        if (!isMounted(change) && !(givingUp && plugins.findSink(change.layout()).isPresent())) {
          throw new IOException("this process does not reach " + change.layout().place());
        }
      }
      unfit = objection(pending);
    } catch (IOException e) {
      throw new PipelineException(
          ExitCode.RETRYABLE,
          "Cannot finish publishing run %s: %s. Its output is kept; launch it again, or run 'pipeline recover', where its files are. If they are lost, a launch with --reprocess gives it up."
              .formatted(runId, IoErrors.describe(e)));
    }
    return Optional.of(
        StoreRetry.repeat(
            PATIENCE,
            () -> unfit.isPresent() ? upkeep.abandon(runId, unfit.get()) : upkeep.confirm(runId)));
  }

  /** Whether the asset's disk is here. If it is not, its missing files do not count as damage. */
  private boolean isMounted(UnappliedPublication.AssetChange change) throws IOException {
    Optional<VersionedSink> sink = plugins.findVersioned(change.layout());
    return sink.isPresent()
        && (sink.get().owner(change.layout()).isPresent()
            || sink.get()
                .hasVersion(change.layout(), change.markers().firstKey(), change.version()));
  }

  private Optional<StoredFailure> objection(UnappliedPublication pending) throws IOException {
    Optional<PublicationStore.HeldOutput> held =
        StoreRetry.repeat(PATIENCE, () -> upkeep.held(pending.runId()));
    for (UnappliedPublication.AssetChange change : pending.changes()) {
      Optional<String> objection =
          held.isEmpty()
              ? Optional.empty()
              : HeldOutputCheck.objection(plugins, change.layout(), held.get());
      if (objection.isPresent()) {
        return Optional.of(
            StoredFailure.of(
                FailureClass.BAD_DATA,
                "Cannot publish run %s: %s Launch it again."
                    .formatted(pending.runId(), objection.get())));
      }
    }
    return Optional.empty();
  }

  /**
   * A void publication changes no rows, so its markers keep the reach of those that they replace.
   */
  private static InPlaceSink.Outcome abandon(InPlaceSink sink, UnappliedPublication pending)
      throws IOException {
    List<PendingChange> changes = new ArrayList<>();
    for (UnappliedPublication.AssetChange change : pending.changes()) {
      Map<AssetSlot, Sink.Marker> shown =
          sink.markers(change.layout(), List.copyOf(change.markers().keySet()));
      SortedMap<AssetSlot, Sink.Marker> markers = new TreeMap<>();
      change
          .markers()
          .forEach(
              (slot, marker) ->
                  markers.put(
                      slot,
                      new Sink.Marker(
                          marker.storeId(),
                          marker.generation(),
                          marker.version(),
                          Optional.ofNullable(shown.get(slot)).flatMap(Sink.Marker::reach))));
      changes.add(new UnappliedPublication.AssetChange(change.layout(), markers, Optional.empty()));
    }
    return sink.abandon(changes);
  }

  private static InPlaceSink.Outcome apply(InPlaceSink sink, UnappliedPublication pending)
      throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        return sink.apply(List.copyOf(pending.changes()));
      } catch (SinkException e) {
        if (!e.failureClass().isRetryable()
            || tries == TRIES
            || !StoreRetry.sleep(Duration.ofMillis(200L * tries))) {
          throw e;
        }
      }
    }
  }

  /**
   * Handles markers that are ahead of a publication. That is normal if another process has ended it
   * meanwhile; otherwise the markers are not this store's.
   */
  private Optional<StoredRun> passedBy(UnappliedPublication pending) {
    if (StoreRetry.repeat(PATIENCE, () -> upkeep.pending(pending.runId())).isEmpty()) {
      return Optional.empty();
    }
    throw new PipelineException(
        ExitCode.FAILED,
        "Cannot finish publishing run %s: %s has moved on without this store. Either another store writes there, or this one was restored from an older backup. Nothing was deleted."
            .formatted(pending.runId(), pending.changes().get(0).layout().place()));
  }
}
