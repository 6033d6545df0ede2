package dev.penstock.boundary.internal.sink.jdbc;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.internal.sink.SqlSink;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.UniqueKey;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;

/**
 * Publishes to a PostgreSQL table. An attempt stages in a table beside it; one transaction then
 * checks the markers, changes the rows and sets the markers.
 */
public final class TableSink implements SqlSink {
  private interface TableWork<T> {
    T run(SinkTransaction sql, TargetTable target) throws SQLException, IOException;
  }

  private static final String DROPPED = "its sealed table has been dropped";

  private final NamedConnections connections;

  public TableSink() {
    this(new NamedConnections(Map.of(), Map.of()));
  }

  private TableSink(NamedConnections connections) {
    this.connections = connections;
  }

  @Override
  public String name() {
    return OutputSpec.TABLE_SINK;
  }

  @Override
  public Sink using(NamedConnections named) {
    return new TableSink(named);
  }

  @Override
  public void checkSetup(AssetLayout layout, List<AssetLayout> outputs) throws IOException {
    on(
        layout,
        (sql, target) -> {
          List<TargetTable> targets = new ArrayList<>();
          for (AssetLayout output : outputs) {
            targets.add(output.equals(layout) ? target : TargetTable.resolve(sql, output));
          }
          new SetupCheck(sql, target).run(targets);
          return targets;
        });
  }

  @Override
  public String stage(AssetLayout layout, String version) throws IOException {
    return on(layout, (sql, target) -> new StagingTable(sql, target, version).create());
  }

  @Override
  public List<Sealed> seal(AssetLayout layout, String version, List<AssetSlot> slots, boolean copy)
      throws IOException {
    return on(layout, (sql, target) -> new StagingTable(sql, target, version).seal(slots));
  }

  @Override
  public DataLocation place(AssetLayout layout, Sealed sealed) {
    return new DataLocation.JdbcTable(
        database(layout), sealed.storageRef(), RowFingerprint.parse(sealed.fingerprint()).filter());
  }

  @Override
  public void verify(AssetLayout layout, List<Sealed> sealed) throws IOException {
    on(
        layout,
        (sql, target) -> {
          Optional<String> sealer = new SinkMetadataTables(sql, target).sealer(sealed.get(0).storageRef());
          if (sealer.isPresent()) {
            new StagingTable(sql, target, sealer.get()).requireNoCrash();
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
  public List<String> damage(AssetLayout layout, Sealed sealed) throws IOException {
    return on(layout, (sql, target) -> damage(sql, target, sealed, true));
  }

  @Override
  public List<StoredCheckResult> conflicts(
      AssetLayout layout, Sealed sealed, List<UniqueKey> keys, boolean outOfOrder) throws IOException {
    return on(
        layout,
        (sql, target) -> {
          String version =
              new SinkMetadataTables(sql, target)
                  .sealer(sealed.storageRef())
                  .orElseThrow(() -> new SinkException(FailureClass.CONFIG_OR_BUG, DROPPED));
          return new TableConflicts(sql, target, version).find(keys, outOfOrder);
        });
  }

  @Override
  public long glance(AssetLayout layout, String version) throws IOException {
    return on(layout, (sql, target) -> new StagingTable(sql, target, version).glance());
  }

  @Override
  public String deletions(AssetLayout layout, String version) throws IOException {
    return on(layout, (sql, target) -> target.deletions(version));
  }

  @Override
  public void nameColumns(AssetLayout layout, String version, List<String> columns) throws IOException {
    on(
        layout,
        (sql, target) -> {
          new MergeStaging(sql, target, version).nameColumns(columns);
          return columns;
        });
  }

  @Override
  public Map<AssetSlot, Marker> markers(AssetLayout layout, List<AssetSlot> slots) throws IOException {
    return on(layout, (sql, target) -> new SinkMetadataTables(sql, target).markers(slots)).stream()
        .collect(toMap(SinkMetadataTables.MarkerRow::slot, SinkMetadataTables.MarkerRow::marker));
  }

  @Override
  public Optional<String> owner(AssetLayout layout) throws IOException {
    return on(layout, (sql, target) -> new SinkMetadataTables(sql, target).owner());
  }

  @Override
  public void own(AssetLayout layout, String owner) throws IOException {
    on(
        layout,
        (sql, target) -> {
          List<TargetTable.TableColumn> unused = target.requireColumns(sql);
          new SinkMetadataSchema(sql, target).create();
          new SinkMetadataTables(sql, target).own(owner);
          return owner;
        });
  }

  @Override
  public Optional<String> checkpoint(AssetLayout layout) throws IOException {
    return on(layout, (sql, target) -> new SinkMetadataTables(sql, target).checkpoint());
  }

  @Override
  public Set<String> marked(AssetLayout layout) throws IOException {
    return on(layout, (sql, target) -> new SinkMetadataTables(sql, target).marked());
  }

  @Override
  public Set<AssetSlot> voided(AssetLayout layout, List<AssetSlot> slots) throws IOException {
    return on(layout, (sql, target) -> new SinkMetadataTables(sql, target).markers(slots)).stream()
        .filter(SinkMetadataTables.MarkerRow::isVoid)
        .map(SinkMetadataTables.MarkerRow::slot)
        .collect(toSet());
  }

  @Override
  public void stamp(AssetLayout layout, List<MarkerTakeover.MarkerUpdate> stamps) throws IOException {
    on(
        layout,
        (sql, target) -> {
          new SinkMetadataSchema(sql, target).upgrade();
          new SinkMetadataTables(sql, target).stamp(stamps);
          return stamps;
        });
  }

  @Override
  public Set<String> staged(AssetLayout layout) throws IOException {
    return on(layout, (sql, target) -> new SinkMetadataTables(sql, target).staged());
  }

  @Override
  public boolean tidy(AssetLayout layout, String version, PublicationStore.StagingState standing) throws IOException {
    if (standing == PublicationStore.StagingState.LIVE || standing == PublicationStore.StagingState.HELD) {
      return false;
    }
    return on(
        layout,
        (sql, target) -> {
          new StagingTable(sql, target, version).drop();
          return standing == PublicationStore.StagingState.DEAD;
        });
  }

  @Override
  public Outcome apply(UnappliedPublication publication) throws IOException {
    return end(publication, true);
  }

  @Override
  public Outcome abandon(UnappliedPublication publication) throws IOException {
    return end(publication, false);
  }

  private static List<String> damage(SinkTransaction sql, TargetTable target, Sealed sealed, boolean thorough)
      throws SQLException {
    Optional<String> version = new SinkMetadataTables(sql, target).sealer(sealed.storageRef());
    return version.isEmpty()
        ? List.of(DROPPED)
        : new StagingTable(sql, target, version.get()).damage(sealed, thorough);
  }

  private Outcome end(UnappliedPublication publication, boolean withData) throws IOException {
    return SinkTransaction.transaction(
        database(publication.changes().get(0).layout()),
        sql -> new PublishTransaction(sql, publication).end(withData));
  }

  private <T> T on(AssetLayout layout, TableWork<T> step) throws IOException {
    return SinkTransaction.transaction(database(layout), sql -> step.run(sql, TargetTable.resolve(sql, layout)));
  }

  private DataSource database(AssetLayout layout) {
    return connections.get(layout.table().orElseThrow().connection());
  }
}
