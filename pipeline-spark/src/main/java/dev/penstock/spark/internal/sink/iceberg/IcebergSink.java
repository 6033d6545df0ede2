package dev.penstock.spark.internal.sink.iceberg;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.sink.AssetSlot;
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
public final class IcebergSink implements SnapshotSink {
  @Override
  public String name() {
    return OutputSpec.ICEBERG_SINK;
  }

  @Override
  public boolean reaches(AssetLayout layout) {
    return IcebergAvailability.lack(layout).isEmpty();
  }

  @Override
  public DatasetName inspect(AssetLayout layout) throws IOException {
    return on(layout, target -> TableRequirements.inspect(target));
  }

  @Override
  public String stage(AssetLayout layout, String version) throws IOException {
    return on(layout, target -> new StagingBranch(target, version).create());
  }

  @Override
  public List<Sealed> seal(AssetLayout layout, String version, List<AssetSlot> slots, boolean copy)
      throws IOException {
    return on(layout, target -> new BranchSealer(target, version).seal(slots));
  }

  @Override
  public DataLocation place(AssetLayout layout, Sealed sealed) {
    return new SnapshotRows(layout, "snapshot_id_" + sealed.fingerprint(), List.of(sealed.slot()));
  }

  @Override
  public DataLocation pinned(List<PinnedInput> pins, AssetLayout layout) {
    return new PinnedRows(layout, List.copyOf(pins));
  }

  @Override
  public void verify(AssetLayout layout, List<Sealed> sealed) throws IOException {
    if (!on(layout, target -> BranchSealer.isIntact(target, sealed.get(0)))) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG, "its staged rows changed after the job returned");
    }
  }

  @Override
  public List<String> damage(AssetLayout layout, Sealed sealed) throws IOException {
    return on(layout, target -> SnapshotDamage.of(target, sealed));
  }

  @Override
  public Map<AssetSlot, Marker> markers(AssetLayout layout, List<AssetSlot> slots) throws IOException {
    return on(layout, target -> MarkerProperties.of(target).markers(slots));
  }

  @Override
  public Set<String> marked(AssetLayout layout) throws IOException {
    return on(layout, target -> MarkerProperties.of(target).marked());
  }

  @Override
  public Set<AssetSlot> undone(AssetLayout layout) throws IOException {
    return on(layout, target -> MarkerProperties.of(target).undone());
  }

  @Override
  public Optional<String> owner(AssetLayout layout) throws IOException {
    return on(layout, target -> TakeoverCommits.owner(target.current()));
  }

  @Override
  public void own(AssetLayout layout, String owner) throws IOException {
    on(layout, target -> TakeoverCommits.own(target, owner));
  }

  @Override
  public Optional<String> checkpoint(AssetLayout layout) throws IOException {
    return on(layout, target -> IcebergCheckpoints.read(target));
  }

  @Override
  public List<StoredCheckResult> conflicts(
      AssetLayout layout, Sealed sealed, List<UniqueKey> keys, boolean outOfOrder) throws IOException {
    return on(layout, target -> IcebergConflicts.find(target, sealed, keys, outOfOrder));
  }

  @Override
  public Set<AssetSlot> voided(AssetLayout layout, List<AssetSlot> slots) throws IOException {
    return on(
        layout, target -> slots.stream().filter(MarkerProperties.of(target)::isVoid).collect(toSet()));
  }

  @Override
  public void stamp(AssetLayout layout, List<MarkerTakeover.MarkerUpdate> stamps) throws IOException {
    on(layout, target -> TakeoverCommits.stamp(target, stamps));
  }

  @Override
  public void keep(AssetLayout layout, String version) throws IOException {
    on(layout, target -> TakeoverCommits.keep(target, version));
  }

  @Override
  public Set<String> staged(AssetLayout layout) throws IOException {
    return on(layout, target -> StagingBranch.versions(target));
  }

  @Override
  public boolean tidy(AssetLayout layout, String version, PublicationStore.StagingState standing) throws IOException {
    if (standing == PublicationStore.StagingState.LIVE || standing == PublicationStore.StagingState.HELD) {
      return false;
    }
    return on(layout, target -> new StagingBranch(target, version).drop())
        && standing == PublicationStore.StagingState.DEAD;
  }

  @Override
  public boolean release(AssetLayout layout, Set<String> versions) throws IOException {
    return on(layout, target -> SinkRefs.release(target, versions));
  }

  @Override
  public Outcome apply(UnappliedPublication publication) throws IOException {
    return end(publication.changes().get(0), true);
  }

  @Override
  public Outcome abandon(UnappliedPublication publication) throws IOException {
    return end(publication.changes().get(0), false);
  }

  private static Outcome end(UnappliedPublication.AssetChange change, boolean withData) throws IOException {
    return on(change.layout(), target -> new PublishCommit(target, change).end(withData));
  }

  private static <T> T on(AssetLayout layout, IcebergWork<T> step) throws IOException {
    IcebergAvailability.require(layout);
    return IcebergCatalogs.on(SparkSessions.running(), layout, step);
  }
}
