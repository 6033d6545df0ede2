package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkMessages;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.MarkerProperties;
import dev.penstock.spark.internal.sink.iceberg.table.PartitionSlices;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;

/**
 * Compares a version with its snapshot, whose id stands for its content, and that snapshot's files
 * with the sizes that Iceberg has recorded.
 */
final class SnapshotDamage {
  private final IcebergTarget target;
  private final TableMetadata state;
  private final Table table;
  private final Set<String> seen = new HashSet<>();
  private final List<String> clauses = new ArrayList<>();

  private SnapshotDamage(IcebergTarget target) {
    this.target = target;
    state = target.current();
    table = target.at(state);
  }

  static List<String> of(IcebergTarget target, Sink.Sealed sealed) throws IOException {
    SnapshotDamage damage = new SnapshotDamage(target);
    String tags = target.destination().location() + ".tag_";
    String tag =
        sealed.storageRef().startsWith(tags) ? sealed.storageRef().substring(tags.length()) : "";
    try {
      if (tag.startsWith(SinkRefs.SEALED)) {
        damage.checkWaiting(sealed, tag);
      } else {
        damage.checkPublished(sealed, tag);
      }
    } catch (NotFoundException e) {
      damage.clauses.add("a manifest of its snapshot is missing");
    }
    return damage.clauses;
  }

  private void checkWaiting(Sink.Sealed sealed, String tag) throws IOException {
    String published = SinkRefs.name(SinkRefs.PUBLISHED, SinkRefs.version(SinkRefs.SEALED, tag));
    if (BranchSealer.isIntact(target, sealed)) {
      SnapshotFiles staged = SnapshotFiles.of(table, Long.parseLong(sealed.fingerprint()));
      staged.data().forEach(this::check);
      staged.deletes().forEach(this::check);
      if (target.destination().isIncremental()
          && SealedIncrement.read(target, table, Long.parseLong(sealed.fingerprint()))
              .missesRollback(MarkerProperties.of(target))) {
        clauses.add(SealedIncrement.ROLLED_BACK);
      }
    } else if (state.ref(published) != null) {
      // The table has applied the publication, and the store has yet to confirm it.
      checkPublished(sealed, published);
    } else {
      clauses.add("the tag " + tag + " was dropped or moved");
    }
  }

  private void checkPublished(Sink.Sealed sealed, String tag) throws IOException {
    if (MarkerProperties.of(target).undone().contains(sealed.slot())) {
      clauses.add("main was rolled back to before it");
    }
    // Retention may have released the tag of a partition that is still current. Main is checked
    // then.
    SnapshotRef ref = state.ref(tag);
    Snapshot snapshot = ref == null ? state.currentSnapshot() : state.snapshot(ref.snapshotId());
    if (snapshot == null) {
      return;
    }
    TableScan scan = table.newScan().useSnapshot(snapshot.snapshotId());
    if (target.destination().partitionKey().isPresent()) {
      scan =
          scan.filter(
              PartitionSlices.of(target.destination(), scan.schema())
                  .filter(List.of(sealed.slot())));
    }
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      for (FileScanTask task : tasks) {
        check(task.file());
        task.deletes().forEach(this::check);
      }
    }
  }

  private void check(ContentFile<?> file) {
    if (!seen.add(file.location())) {
      return;
    }
    InputFile found = table.io().newInputFile(file.location());
    // Only the file's name is shown, since the folders' names hold cell values.
    String name = SinkMessages.printable(file.location().replaceFirst(".*/", ""));
    if (!found.exists()) {
      clauses.add(name + " is missing");
    } else if (found.getLength() != file.fileSizeInBytes()) {
      clauses.add(name + " has changed");
    }
  }
}
