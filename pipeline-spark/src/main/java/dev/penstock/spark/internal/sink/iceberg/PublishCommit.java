package dev.penstock.spark.internal.sink.iceberg;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.sink.iceberg.merge.IcebergTombstones;
import dev.penstock.spark.internal.sink.iceberg.merge.MergeColumns;
import dev.penstock.spark.internal.sink.iceberg.merge.MergeFiles;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergFailures;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.MarkerProperties;
import dev.penstock.spark.internal.sink.iceberg.table.PartitionSlices;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * One commit that applies or abandons a publication: it compares the markers, puts the files on
 * main if it applies, and sets the markers.
 */
final class PublishCommit {
  private final IcebergTarget target;
  private final PendingChange change;
  private final StagingBranch staging;

  /**
   * The files that were written for a merge. A further try reuses them unless the table has changed
   * in a way that concerns them.
   */
  private @Nullable MergeFiles draft;

  private InPlaceSink.Outcome outcome = InPlaceSink.Outcome.PASSED_BY;

  PublishCommit(IcebergTarget target, PendingChange change) {
    this.target = target;
    this.change = change;
    staging = new StagingBranch(target, change.version());
  }

  InPlaceSink.Outcome end(boolean withData) throws IOException {
    target.commit(
        base -> {
          Optional<InPlaceSink.Outcome> earlier =
              new MarkerProperties(target.destination(), base).ending(change);
          outcome =
              earlier.orElse(withData ? InPlaceSink.Outcome.APPLIED : InPlaceSink.Outcome.VOID);
          return earlier.isPresent() ? Optional.empty() : Optional.of(next(base, withData));
        });
    return outcome;
  }

  private TableMetadata.Builder next(TableMetadata base, boolean withData) throws IOException {
    // A marker set in the wrong table would not stop the data landing in the right one.
    if (!staging.wasSealed(base)) {
      throw new SinkException(
          FailureClass.CONFLICT,
          "its output was not staged in the table that the catalog leads to here");
    }
    TableMetadata.Builder next = TableMetadata.buildFrom(base);
    MarkerProperties markerProperties = new MarkerProperties(target.destination(), base);
    Snapshot snapshot;
    if (withData) {
      snapshot = publish(base, markerProperties, next);
      next.setRef(
              SinkRefs.name(SinkRefs.PUBLISHED, change.version()),
              SinkRefs.tag(snapshot.snapshotId()))
          .setProperties(markerProperties.published(change.markers(), snapshot));
      IcebergCheckpoints.setProperty(next, change.checkpoint());
    } else {
      snapshot = SnapshotFiles.NONE.alone(target, base);
      next.addSnapshot(snapshot)
          .setProperties(markerProperties.withNewMarkers(change.markers(), true));
    }
    return staging.remove(next).setRef(SinkRefs.FENCE, SinkRefs.tag(snapshot.snapshotId()));
  }

  /** Puts the sealed files on main, and returns main's new snapshot. */
  private Snapshot publish(
      TableMetadata base, MarkerProperties markerProperties, TableMetadata.Builder next)
      throws IOException {
    Table table = target.at(base);
    long sealed =
        staging
            .sealed(base)
            .orElseThrow(
                () ->
                    IcebergFailures.unfit(
                        "its tag " + staging.tag() + " was dropped or moved. Launch it again"));
    if (!target.destination().isIncremental()) {
      return putOnMain(next, replacement(table, SnapshotFiles.of(table, sealed)));
    }
    SealedIncrement increment = SealedIncrement.read(target, table, sealed);
    if (increment.missesRollback(markerProperties)) {
      throw IcebergFailures.unfit(SealedIncrement.ROLLED_BACK + ". Launch it again");
    }
    if (increment.merge().isEmpty()) {
      return putOnMain(next, increment.files().addedTo(table));
    }
    MergeColumns merge = increment.merge().get();
    if (draft == null || !draft.areValidFor(target, base)) {
      draft = MergeFiles.write(target, base, increment.files(), merge);
    }
    Snapshot snapshot = putOnMain(next, draft.changes().update(table));
    if (merge.version().isPresent()) {
      new IcebergTombstones(target, base, merge).record(next, snapshot, draft.staged());
    }
    return snapshot;
  }

  private Snapshot putOnMain(TableMetadata.Builder next, SnapshotUpdate<?> update)
      throws SinkException {
    update.set(MarkerProperties.VERSION, change.version());
    IcebergCheckpoints.addToSummary(update, change.checkpoint());
    try {
      Snapshot snapshot = update.apply();
      next.setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH);
      return snapshot;
    } catch (ValidationException e) {
      throw IcebergFailures.because(
          e,
          FailureClass.CONFIG_OR_BUG,
          "Iceberg refuses the change, as when a file from an earlier partitioning also holds rows of other partitions. Rewrite the table's data files, and launch it again");
    }
  }

  /**
   * The update that replaces the slots' rows. It leaves out the files of slots that the store has
   * given to a newer run.
   */
  private SnapshotUpdate<?> replacement(Table table, SnapshotFiles staged) throws SinkException {
    if (target.destination().partitionKey().isEmpty()) {
      return staged.replacing(table, Expressions.alwaysTrue());
    }
    PartitionSlices slices = PartitionSlices.of(target.destination(), table.schema());
    List<AssetSlot> slots = List.copyOf(change.markers().keySet());
    List<DataFile> taken =
        staged.data().stream()
            .filter(
                file ->
                    slices
                        .holder(requireNonNull(table.specs().get(file.specId())), file, slots)
                        .isPresent())
            .toList();
    return new SnapshotFiles(taken, List.of()).replacing(table, slices.filter(slots));
  }
}
