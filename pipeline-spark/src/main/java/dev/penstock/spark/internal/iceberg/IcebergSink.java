package dev.penstock.spark.internal.iceberg;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.check.Place;
import dev.penstock.runtime.internal.check.UniqueKey;
import dev.penstock.runtime.internal.model.Check;
import dev.penstock.runtime.internal.model.DatasetName;
import dev.penstock.runtime.internal.model.Pin;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Pending;
import dev.penstock.runtime.internal.protocol.Takeover;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.sink.SinkException;
import dev.penstock.runtime.internal.sink.SnapshotSink;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.spark.internal.Sessions;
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
  public boolean reaches(Layout layout) {
    return Availability.lack(layout).isEmpty();
  }

  @Override
  public DatasetName inspect(Layout layout) throws IOException {
    return on(layout, target -> Fitness.inspect(target));
  }

  @Override
  public String stage(Layout layout, String version) throws IOException {
    return on(layout, target -> new Staging(target, version).create());
  }

  @Override
  public List<Sealed> seal(Layout layout, String version, List<Slot> slots, boolean copy)
      throws IOException {
    return on(layout, target -> new Sealer(target, version).seal(slots));
  }

  @Override
  public Place place(Layout layout, Sealed sealed) {
    return new SnapshotRows(layout, "snapshot_id_" + sealed.fingerprint(), List.of(sealed.slot()));
  }

  @Override
  public Place pinned(List<Pin> pins, Layout layout) {
    return new PinnedRows(layout, List.copyOf(pins));
  }

  @Override
  public void verify(Layout layout, List<Sealed> sealed) throws IOException {
    if (!on(layout, target -> Sealer.isIntact(target, sealed.get(0)))) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG, "its staged rows changed after the job returned");
    }
  }

  @Override
  public List<String> damage(Layout layout, Sealed sealed) throws IOException {
    return on(layout, target -> SnapshotDamage.of(target, sealed));
  }

  @Override
  public Map<Slot, Marker> markers(Layout layout, List<Slot> slots) throws IOException {
    return on(layout, target -> MarkerBook.of(target).markers(slots));
  }

  @Override
  public Set<String> marked(Layout layout) throws IOException {
    return on(layout, target -> MarkerBook.of(target).marked());
  }

  @Override
  public Set<Slot> undone(Layout layout) throws IOException {
    return on(layout, target -> MarkerBook.of(target).undone());
  }

  @Override
  public Optional<String> owner(Layout layout) throws IOException {
    return on(layout, target -> Stamping.owner(target.current()));
  }

  @Override
  public void own(Layout layout, String owner) throws IOException {
    on(layout, target -> Stamping.own(target, owner));
  }

  @Override
  public Optional<String> checkpoint(Layout layout) throws IOException {
    return on(layout, target -> Checkpoints.read(target));
  }

  @Override
  public List<Check> conflicts(
      Layout layout, Sealed sealed, List<UniqueKey> keys, boolean outOfOrder) throws IOException {
    return on(layout, target -> Conflicts.find(target, sealed, keys, outOfOrder));
  }

  @Override
  public Set<Slot> voided(Layout layout, List<Slot> slots) throws IOException {
    return on(
        layout, target -> slots.stream().filter(MarkerBook.of(target)::isVoid).collect(toSet()));
  }

  @Override
  public void stamp(Layout layout, List<Takeover.Stamp> stamps) throws IOException {
    on(layout, target -> Stamping.stamp(target, stamps));
  }

  @Override
  public void keep(Layout layout, String version) throws IOException {
    on(layout, target -> Stamping.keep(target, version));
  }

  @Override
  public Set<String> staged(Layout layout) throws IOException {
    return on(layout, target -> Staging.versions(target));
  }

  @Override
  public boolean tidy(Layout layout, String version, Upkeep.Standing standing) throws IOException {
    if (standing == Upkeep.Standing.LIVE || standing == Upkeep.Standing.HELD) {
      return false;
    }
    return on(layout, target -> new Staging(target, version).drop())
        && standing == Upkeep.Standing.DEAD;
  }

  @Override
  public boolean release(Layout layout, Set<String> versions) throws IOException {
    return on(layout, target -> Refs.release(target, versions));
  }

  @Override
  public Outcome apply(Pending publication) throws IOException {
    return end(publication.changes().get(0), true);
  }

  @Override
  public Outcome abandon(Pending publication) throws IOException {
    return end(publication.changes().get(0), false);
  }

  private static Outcome end(Pending.Change change, boolean withData) throws IOException {
    return on(change.layout(), target -> new Application(target, change).end(withData));
  }

  private static <T> T on(Layout layout, Step<T> step) throws IOException {
    Availability.require(layout);
    return Catalogs.on(Sessions.running(), layout, step);
  }
}
