package dev.penstock.spark.internal.iceberg;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.check.UniqueKey;
import dev.penstock.runtime.internal.model.asset.AssetSlot;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.internal.sink.SinkException;
import dev.penstock.runtime.internal.sink.SnapshotSink;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.spark.internal.session.SparkSessions;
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
    return Availability.lack(layout).isEmpty();
  }

  @Override
  public DatasetName inspect(AssetLayout layout) throws IOException {
    return on(layout, target -> Fitness.inspect(target));
  }

  @Override
  public String stage(AssetLayout layout, String version) throws IOException {
    return on(layout, target -> new Staging(target, version).create());
  }

  @Override
  public List<Sealed> seal(AssetLayout layout, String version, List<AssetSlot> slots, boolean copy)
      throws IOException {
    return on(layout, target -> new Sealer(target, version).seal(slots));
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
    if (!on(layout, target -> Sealer.isIntact(target, sealed.get(0)))) {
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
    return on(layout, target -> MarkerBook.of(target).markers(slots));
  }

  @Override
  public Set<String> marked(AssetLayout layout) throws IOException {
    return on(layout, target -> MarkerBook.of(target).marked());
  }

  @Override
  public Set<AssetSlot> undone(AssetLayout layout) throws IOException {
    return on(layout, target -> MarkerBook.of(target).undone());
  }

  @Override
  public Optional<String> owner(AssetLayout layout) throws IOException {
    return on(layout, target -> Stamping.owner(target.current()));
  }

  @Override
  public void own(AssetLayout layout, String owner) throws IOException {
    on(layout, target -> Stamping.own(target, owner));
  }

  @Override
  public Optional<String> checkpoint(AssetLayout layout) throws IOException {
    return on(layout, target -> Checkpoints.read(target));
  }

  @Override
  public List<StoredCheckResult> conflicts(
      AssetLayout layout, Sealed sealed, List<UniqueKey> keys, boolean outOfOrder) throws IOException {
    return on(layout, target -> Conflicts.find(target, sealed, keys, outOfOrder));
  }

  @Override
  public Set<AssetSlot> voided(AssetLayout layout, List<AssetSlot> slots) throws IOException {
    return on(
        layout, target -> slots.stream().filter(MarkerBook.of(target)::isVoid).collect(toSet()));
  }

  @Override
  public void stamp(AssetLayout layout, List<MarkerTakeover.MarkerUpdate> stamps) throws IOException {
    on(layout, target -> Stamping.stamp(target, stamps));
  }

  @Override
  public void keep(AssetLayout layout, String version) throws IOException {
    on(layout, target -> Stamping.keep(target, version));
  }

  @Override
  public Set<String> staged(AssetLayout layout) throws IOException {
    return on(layout, target -> Staging.versions(target));
  }

  @Override
  public boolean tidy(AssetLayout layout, String version, PublicationStore.StagingState standing) throws IOException {
    if (standing == PublicationStore.StagingState.LIVE || standing == PublicationStore.StagingState.HELD) {
      return false;
    }
    return on(layout, target -> new Staging(target, version).drop())
        && standing == PublicationStore.StagingState.DEAD;
  }

  @Override
  public boolean release(AssetLayout layout, Set<String> versions) throws IOException {
    return on(layout, target -> Refs.release(target, versions));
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
    return on(change.layout(), target -> new Application(target, change).end(withData));
  }

  private static <T> T on(AssetLayout layout, Step<T> step) throws IOException {
    Availability.require(layout);
    return Catalogs.on(SparkSessions.running(), layout, step);
  }
}
