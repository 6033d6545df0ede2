package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergCatalogs;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.MarkerProperties;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/**
 * What one attempt keeps in a table: a branch that starts empty, and once that is sealed a tag in
 * its place. A property repeats the tag, so that a lost or moved tag can be told from a wrong
 * table.
 */
public record StagingBranch(IcebergTarget target, String version) {
  private static final String RECORD = "penstock.sealed.";

  static Set<String> versions(IcebergTarget target) {
    Set<String> versions = new HashSet<>();
    for (String ref : target.current().refs().keySet()) {
      if (ref.startsWith(SinkRefs.STAGE)) {
        versions.add(SinkRefs.version(SinkRefs.STAGE, ref));
      }
    }
    for (String key : target.current().properties().keySet()) {
      if (key.startsWith(RECORD)) {
        versions.add(key.substring(RECORD.length()));
      }
    }
    return versions;
  }

  public String branch() {
    return SinkRefs.name(SinkRefs.STAGE, version);
  }

  String tag() {
    return SinkRefs.name(SinkRefs.SEALED, version);
  }

  /** Makes the branch, and returns the name by which Spark writes to it. */
  String create() throws IOException {
    target.commit(
        base -> {
          if (base.ref(branch()) != null) {
            return Optional.empty();
          }
          Snapshot empty =
              SnapshotFiles.NONE.alone(
                  target,
                  base,
                  Map.of(
                      BranchHistory.ROOT,
                      Boolean.toString(
                          !new MarkerProperties(target.destination(), base).undone().isEmpty())));
          return Optional.of(
              TableMetadata.buildFrom(base)
                  .addSnapshot(empty)
                  .setRef(
                      branch(),
                      SnapshotRef.branchBuilder(empty.snapshotId())
                          .maxRefAgeMs(SinkRefs.FOREVER)
                          .minSnapshotsToKeep(Integer.MAX_VALUE)
                          .build()));
        });
    return IcebergCatalogs.quoted(target.destination().location() + ".branch_" + branch());
  }

  /** The snapshot at the head of the branch. */
  public long head(TableMetadata state) throws SinkException {
    SnapshotRef ref = state.ref(branch());
    // A write to a dropped branch makes it anew, with all of main's rows and without our setting.
    if (ref == null || !Objects.equals(ref.maxRefAgeMs(), SinkRefs.FOREVER)) {
      throw dropped();
    }
    return ref.snapshotId();
  }

  SinkException dropped() {
    return new SinkException(
        FailureClass.TRANSIENT, "its branch " + branch() + " was dropped during the run");
  }

  TableMetadata.Builder seal(TableMetadata.Builder next, long snapshotId) {
    return next.removeRef(branch())
        .setRef(tag(), SinkRefs.tag(snapshotId))
        .setProperties(Map.of(RECORD + version, Long.toString(snapshotId)));
  }

  boolean wasSealed(TableMetadata state) {
    return state.properties().containsKey(RECORD + version);
  }

  /** The sealed snapshot, if its tag still keeps it. */
  Optional<Long> sealed(TableMetadata state) {
    return Optional.ofNullable(state.ref(tag()))
        .map(SnapshotRef::snapshotId)
        .filter(id -> id.toString().equals(state.properties().get(RECORD + version)));
  }

  TableMetadata.Builder remove(TableMetadata.Builder next) {
    return next.removeRef(branch()).removeRef(tag()).removeProperties(Set.of(RECORD + version));
  }

  /**
   * Removes the branch or the tag. The files are left to snapshot expiry, which alone knows whether
   * main has them too.
   */
  boolean drop() throws IOException {
    return target.commit(
        base ->
            base.ref(branch()) == null && !wasSealed(base)
                ? Optional.empty()
                : Optional.of(remove(TableMetadata.buildFrom(base))));
  }
}
