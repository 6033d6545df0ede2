package dev.penstock.spark.internal.sink.iceberg;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.IncrementalSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import dev.penstock.runtime.spi.sink.UniqueKey;
import dev.penstock.spark.internal.session.SparkSessions;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergAvailability;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergCatalogs;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergWork;
import dev.penstock.spark.internal.sink.iceberg.table.MarkerProperties;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Publishes to an Iceberg table. An attempt stages on a branch; one commit then checks the markers,
 * puts the staged files on main and sets the markers. Nothing here starts a Spark job.
 *
 * <p>This class names no type of Iceberg's, so that it loads where Iceberg is absent.
 */
public final class IcebergSink implements SnapshotSink, IncrementalSink {

  @Override
  public boolean isReachable(Destination destination) {
    return IcebergAvailability.findMissing(destination).isEmpty();
  }

  @Override
  public Optional<String> inspect(Destination destination) throws IOException {
    return Optional.of(on(destination, target -> TableRequirements.inspect(target)));
  }

  @Override
  public String stage(Destination destination, String version) throws IOException {
    return on(destination, target -> new StagingBranch(target, version).create());
  }

  @Override
  public List<Sealed> seal(
      Destination destination, String version, List<AssetSlot> slots, boolean copy)
      throws IOException {
    return on(destination, target -> new BranchSealer(target, version).seal(slots));
  }

  @Override
  public DataLocation locate(Destination destination, Sealed sealed) {
    return new SnapshotRows(
        destination, "snapshot_id_" + sealed.fingerprint(), List.of(sealed.slot()));
  }

  @Override
  public DataLocation locatePinned(Destination destination, List<InputAsset> pins) {
    return new PinnedRows(destination, pins);
  }

  @Override
  public void requireUnchanged(Destination destination, List<Sealed> sealed) throws IOException {
    if (!on(destination, target -> BranchSealer.isIntact(target, sealed.get(0)))) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG, "its staged rows changed after the job returned");
    }
  }

  @Override
  public List<String> findDamage(Destination destination, Sealed sealed) throws IOException {
    return on(destination, target -> SnapshotDamage.of(target, sealed));
  }

  @Override
  public Map<AssetSlot, Marker> markers(Destination destination, List<AssetSlot> slots)
      throws IOException {
    return on(destination, target -> MarkerProperties.of(target).markers(slots));
  }

  @Override
  public Set<String> markedPartitions(Destination destination) throws IOException {
    return on(destination, target -> MarkerProperties.of(target).marked());
  }

  @Override
  public Set<AssetSlot> rolledBackSlots(Destination destination) throws IOException {
    return on(destination, target -> MarkerProperties.of(target).undone());
  }

  @Override
  public Optional<String> owner(Destination destination) throws IOException {
    return on(destination, target -> TakeoverCommits.owner(target.current()));
  }

  @Override
  public void setOwner(Destination destination, String owner) throws IOException {
    on(destination, target -> TakeoverCommits.own(target, owner));
  }

  @Override
  public Optional<String> checkpoint(Destination destination) throws IOException {
    return on(destination, target -> IcebergCheckpoints.read(target));
  }

  @Override
  public List<CheckResult> findConflicts(
      Destination destination, Sealed sealed, List<UniqueKey> keys, boolean outOfOrder)
      throws IOException {
    return on(destination, target -> IcebergConflicts.find(target, sealed, keys, outOfOrder));
  }

  @Override
  public Set<AssetSlot> voidSlots(Destination destination, List<AssetSlot> slots)
      throws IOException {
    return on(
        destination,
        target -> slots.stream().filter(MarkerProperties.of(target)::isVoid).collect(toSet()));
  }

  @Override
  public void swapMarkers(Destination destination, List<InPlaceSink.MarkerSwap> swaps)
      throws IOException {
    on(destination, target -> TakeoverCommits.swapMarkers(target, swaps));
  }

  @Override
  public void keepSnapshot(Destination destination, String version) throws IOException {
    on(destination, target -> TakeoverCommits.keep(target, version));
  }

  @Override
  public Set<String> stagedVersions(Destination destination) throws IOException {
    return on(destination, target -> StagingBranch.versions(target));
  }

  @Override
  public void discard(Destination destination, String version) throws IOException {
    on(destination, target -> new StagingBranch(target, version).drop());
  }

  @Override
  public boolean releaseSnapshots(Destination destination, Set<String> versions)
      throws IOException {
    return on(destination, target -> SinkRefs.release(target, versions));
  }

  @Override
  public Outcome apply(List<PendingChange> changes) throws IOException {
    return end(changes.get(0), true);
  }

  @Override
  public Outcome abandon(List<PendingChange> changes) throws IOException {
    return end(changes.get(0), false);
  }

  private static Outcome end(PendingChange change, boolean withData) throws IOException {
    return on(change.destination(), target -> new PublishCommit(target, change).end(withData));
  }

  private static <T> T on(Destination destination, IcebergWork<T> step) throws IOException {
    IcebergAvailability.require(destination);
    return IcebergCatalogs.on(SparkSessions.running(), destination, step);
  }
}
