package dev.penstock.spark.internal.iceberg;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.asset.AssetSlot;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.internal.sink.InPlaceSink;
import dev.penstock.runtime.internal.sink.SinkException;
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

/** Ends a publication: the markers' compare-and-set, with or without the data, in one commit. */
final class Application {
  private final Target target;
  private final UnappliedPublication.AssetChange change;
  private final Staging staging;

  /** A merge's files, which serve each further try that they still hold for. */
  private @Nullable MergeFiles draft;

  private InPlaceSink.Outcome outcome = InPlaceSink.Outcome.PASSED_BY;

  Application(Target target, UnappliedPublication.AssetChange change) {
    this.target = target;
    this.change = change;
    staging = new Staging(target, change.version());
  }

  InPlaceSink.Outcome end(boolean withData) throws IOException {
    target.commit(
        base -> {
          Optional<InPlaceSink.Outcome> earlier =
              new MarkerBook(target.layout(), base).ending(change);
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
    MarkerBook book = new MarkerBook(target.layout(), base);
    Snapshot snapshot;
    if (withData) {
      snapshot = publish(base, book, next);
      next.setRef(Refs.name(AssetLayout.SNAPSHOT_TAG, change.version()), Refs.tag(snapshot.snapshotId()))
          .setProperties(book.published(change.markers(), snapshot));
      Checkpoints.setProperty(next, change.checkpoint());
    } else {
      snapshot = Contents.NONE.alone(target, base);
      next.addSnapshot(snapshot).setProperties(book.restamped(change.markers(), true));
    }
    return staging.remove(next).setRef(Refs.FENCE, Refs.tag(snapshot.snapshotId()));
  }

  /** Returns main's new snapshot. */
  private Snapshot publish(TableMetadata base, MarkerBook book, TableMetadata.Builder next)
      throws IOException {
    Table table = target.at(base);
    long sealed =
        staging
            .sealed(base)
            .orElseThrow(
                () ->
                    Fitness.unfit(
                        "its tag " + staging.tag() + " was dropped or moved. Launch it again"));
    if (!target.layout().isIncremental()) {
      return putOnMain(next, replacement(table, Contents.of(table, sealed)));
    }
    Increment increment = Increment.read(target, table, sealed);
    if (increment.missesRollback(book)) {
      throw Fitness.unfit(Increment.ROLLED_BACK + ". Launch it again");
    }
    if (increment.merge().isEmpty()) {
      return putOnMain(next, increment.files().addedTo(table));
    }
    MergeColumns merge = increment.merge().get();
    if (draft == null || !draft.holdFor(target, base)) {
      draft = MergeFiles.write(target, base, increment.files(), merge);
    }
    Snapshot snapshot = putOnMain(next, draft.changes().update(table));
    if (merge.version().isPresent()) {
      new Tombstones(target, base, merge).record(next, snapshot, draft.staged());
    }
    return snapshot;
  }

  private Snapshot putOnMain(TableMetadata.Builder next, SnapshotUpdate<?> update)
      throws SinkException {
    update.set(MarkerBook.VERSION, change.version());
    Checkpoints.addToSummary(update, change.checkpoint());
    try {
      Snapshot snapshot = update.apply();
      next.setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH);
      return snapshot;
    } catch (ValidationException e) {
      throw Troubles.because(
          e,
          FailureClass.CONFIG_OR_BUG,
          "Iceberg refuses the change, as when a file from an earlier partitioning also holds rows of other partitions. Rewrite the table's data files, and launch it again");
    }
  }

  /** Leaves out the files of slots that the store has given to a newer run. */
  private SnapshotUpdate<?> replacement(Table table, Contents staged) throws SinkException {
    if (target.layout().partitionKey().isEmpty()) {
      return staged.replacing(table, Expressions.alwaysTrue());
    }
    Slices slices = Slices.of(target.layout(), table.schema());
    List<AssetSlot> slots = List.copyOf(change.markers().keySet());
    List<DataFile> taken =
        staged.data().stream()
            .filter(
                file ->
                    slices
                        .holder(requireNonNull(table.specs().get(file.specId())), file, slots)
                        .isPresent())
            .toList();
    return new Contents(taken, List.of()).replacing(table, slices.filter(slots));
  }
}
