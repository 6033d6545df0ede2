package dev.penstock.boundary.internal.sink.jdbc;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.IncrementalSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.UniqueKey;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import javax.sql.DataSource;

/**
 * Publishes to a PostgreSQL table. An attempt stages in a table beside it; one transaction then
 * checks the markers, changes the rows and sets the markers.
 */
public final class TableSink implements IncrementalSink {
  private interface TableWork<T> {
    T run(SinkTransaction sql, TargetTable target) throws SQLException, IOException;
  }

  private static final String DROPPED = "its sealed table has been dropped";

  private final SinkEnvironment environment;

  public TableSink(SinkEnvironment environment) {
    this.environment = environment;
  }

  @Override
  public void checkSetup(Destination destination, List<Destination> outputs) throws IOException {
    on(
        destination,
        (sql, target) -> {
          List<TargetTable> targets = new ArrayList<>();
          for (Destination output : outputs) {
            targets.add(
                output.equals(destination)
                    ? target
                    : TargetTable.resolve(sql, environment, output));
          }
          new SetupCheck(sql, target).run(targets);
          return targets;
        });
  }

  @Override
  public String stage(Destination destination, String version) throws IOException {
    return on(destination, (sql, target) -> new StagingTable(sql, target, version).create());
  }

  @Override
  public List<Sealed> seal(
      Destination destination, String version, List<AssetSlot> slots, boolean copy)
      throws IOException {
    return on(destination, (sql, target) -> new StagingTable(sql, target, version).seal(slots));
  }

  @Override
  public DataLocation locate(Destination destination, Sealed sealed) {
    return new DataLocation.JdbcTable(
        database(destination),
        sealed.storageRef(),
        RowFingerprint.parse(sealed.fingerprint()).filter());
  }

  @Override
  public void requireUnchanged(Destination destination, List<Sealed> sealed) throws IOException {
    on(
        destination,
        (sql, target) -> {
          Optional<String> attempt =
              new SinkMetadataTables(sql, target).versionOf(sealed.get(0).storageRef());
          if (attempt.isPresent()) {
            new StagingTable(sql, target, attempt.get()).requireNoCrash();
          }
          for (Sealed version : sealed) {
            if (!damage(sql, target, version, false).isEmpty()) {
              throw new SinkException(
                  FailureClass.CONFIG_OR_BUG, "its sealed table changed after the job returned");
            }
          }
          return sealed;
        });
  }

  @Override
  public List<String> findDamage(Destination destination, Sealed sealed) throws IOException {
    return on(destination, (sql, target) -> damage(sql, target, sealed, true));
  }

  @Override
  public List<CheckResult> findConflicts(
      Destination destination, Sealed sealed, List<UniqueKey> keys, boolean outOfOrder)
      throws IOException {
    return on(
        destination,
        (sql, target) -> {
          String version =
              new SinkMetadataTables(sql, target)
                  .versionOf(sealed.storageRef())
                  .orElseThrow(() -> new SinkException(FailureClass.CONFIG_OR_BUG, DROPPED));
          return new TableConflicts(sql, target, version).find(keys, outOfOrder);
        });
  }

  @Override
  public OptionalLong stagingChecksum(Destination destination, String version) throws IOException {
    return on(
        destination,
        (sql, target) -> OptionalLong.of(new StagingTable(sql, target, version).checksum()));
  }

  @Override
  public Optional<String> deletionsTable(Destination destination, String version)
      throws IOException {
    return on(destination, (sql, target) -> Optional.of(target.deletions(version)));
  }

  @Override
  public void nameColumns(Destination destination, String version, List<String> columns)
      throws IOException {
    on(
        destination,
        (sql, target) -> {
          new MergeStaging(sql, target, version).nameColumns(columns);
          return columns;
        });
  }

  @Override
  public Map<AssetSlot, Marker> markers(Destination destination, List<AssetSlot> slots)
      throws IOException {
    return on(destination, (sql, target) -> new SinkMetadataTables(sql, target).markers(slots))
        .stream()
        .collect(toMap(SinkMetadataTables.MarkerRow::slot, SinkMetadataTables.MarkerRow::marker));
  }

  @Override
  public Optional<String> owner(Destination destination) throws IOException {
    return on(destination, (sql, target) -> new SinkMetadataTables(sql, target).owner());
  }

  @Override
  public void setOwner(Destination destination, String owner) throws IOException {
    on(
        destination,
        (sql, target) -> {
          List<TargetTable.TableColumn> unused = target.requireColumns(sql);
          new SinkMetadataSchema(sql, target).create();
          new SinkMetadataTables(sql, target).own(owner);
          return owner;
        });
  }

  @Override
  public Optional<String> checkpoint(Destination destination) throws IOException {
    return on(destination, (sql, target) -> new SinkMetadataTables(sql, target).checkpoint());
  }

  @Override
  public Set<String> markedPartitions(Destination destination) throws IOException {
    return on(destination, (sql, target) -> new SinkMetadataTables(sql, target).marked());
  }

  @Override
  public Set<AssetSlot> voidSlots(Destination destination, List<AssetSlot> slots)
      throws IOException {
    return on(destination, (sql, target) -> new SinkMetadataTables(sql, target).markers(slots))
        .stream()
        .filter(SinkMetadataTables.MarkerRow::isVoid)
        .map(SinkMetadataTables.MarkerRow::slot)
        .collect(toSet());
  }

  @Override
  public void swapMarkers(Destination destination, List<InPlaceSink.MarkerSwap> swaps)
      throws IOException {
    on(
        destination,
        (sql, target) -> {
          new SinkMetadataSchema(sql, target).upgrade();
          new SinkMetadataTables(sql, target).swapMarkers(swaps);
          return swaps;
        });
  }

  @Override
  public Set<String> stagedVersions(Destination destination) throws IOException {
    return on(destination, (sql, target) -> new SinkMetadataTables(sql, target).staged());
  }

  @Override
  public void discard(Destination destination, String version) throws IOException {
    on(
        destination,
        (sql, target) -> {
          new StagingTable(sql, target, version).drop();
          return version;
        });
  }

  @Override
  public Outcome apply(List<PendingChange> changes) throws IOException {
    return end(changes, true);
  }

  @Override
  public Outcome abandon(List<PendingChange> changes) throws IOException {
    return end(changes, false);
  }

  private static List<String> damage(
      SinkTransaction sql, TargetTable target, Sealed sealed, boolean thorough)
      throws SQLException {
    Optional<String> version = new SinkMetadataTables(sql, target).versionOf(sealed.storageRef());
    return version.isEmpty()
        ? List.of(DROPPED)
        : new StagingTable(sql, target, version.get()).damage(sealed, thorough);
  }

  private Outcome end(List<PendingChange> changes, boolean withData) throws IOException {
    return SinkTransaction.transaction(
        database(changes.get(0).destination()),
        sql -> new PublishTransaction(sql, environment, changes).end(withData));
  }

  private <T> T on(Destination destination, TableWork<T> step) throws IOException {
    return SinkTransaction.transaction(
        database(destination),
        sql -> step.run(sql, TargetTable.resolve(sql, environment, destination)));
  }

  private DataSource database(Destination destination) {
    return environment.connection(destination.connection().orElseThrow());
  }
}
