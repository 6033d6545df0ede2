package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.calls.AssetCalls;
import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.calls.RowLimit;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.catalog.AssetStewardship;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.explain.ExplanationBuilder;
import dev.penstock.controlplane.internal.jdbc.lineage.AssetDependencies;
import dev.penstock.controlplane.internal.jdbc.lineage.LineageTrace;
import dev.penstock.controlplane.internal.jdbc.publication.ArrivalRecorder;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.scheduling.HeldDeliveries;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.asset.DefaultArrival;
import dev.penstock.runtime.internal.model.asset.StoredAsset;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Explanation;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.StaleRun;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.statement.Query;

/** {@link AssetCalls}. */
public record JdbcAssets(StoreDatabase database) implements AssetCalls {
  private static final String PARTITIONS =
      """
      SELECT v.* FROM pipeline_slot s
      JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name < :cursor
      ORDER BY s.partition_name DESC LIMIT :limit
      """;
  private static final String HISTORY =
      "SELECT * FROM pipeline_version WHERE asset = :asset AND id < :cursor ORDER BY id DESC LIMIT :limit";
  private static final String SLOT_HISTORY =
      """
      SELECT * FROM pipeline_version WHERE asset = :asset AND partition_name = :partition AND id < :cursor
      ORDER BY id DESC LIMIT :limit
      """;
  private static final String ASSETS =
      """
      SELECT * FROM pipeline_asset WHERE asset > :cursor AND (producer IS NULL OR {scope producer})
      ORDER BY asset LIMIT :limit
      """;

  /** Sorts after the name of any partition. */
  private static final String LAST = "~";


  @Override
  public ResultPage<Asset> page(Optional<String> cursor, int limit) {
    return database.read(
        tx -> {
          AssetStates states = new AssetStates(tx);
          return PagedQuery.read(
              tx.query(ASSETS).bind("cursor", PagedQuery.text(cursor, "")),
              "asset",
              limit,
              (row, context) -> asset(tx, AssetRow.read(row), states));
        });
  }

  @Override
  public Optional<Asset> find(String asset) {
    return database.read(
        tx -> AssetRepository.find(tx, asset).map(row -> asset(tx, row, new AssetStates(tx))));
  }

  @Override
  public Optional<Materialization> current(String asset) {
    return database.read(tx -> VersionRepository.current(tx, AssetSlot.whole(NameRules.require("asset", asset))));
  }

  @Override
  public Optional<Materialization> current(String asset, Partition partition) {
    return database.read(tx -> VersionRepository.current(tx, AssetSlot.of(NameRules.require("asset", asset), partition)));
  }

  @Override
  public ResultPage<Materialization> currentVersions(String asset, Optional<String> cursor, int limit) {
    return database.read(
        tx ->
            PagedQuery.read(
                of(asset, tx.query(PARTITIONS)).bind("cursor", PagedQuery.text(cursor, LAST)),
                "partition_name",
                limit,
                (row, context) -> VersionRepository.read(row)));
  }

  @Override
  public ResultPage<Materialization> versions(
      String asset, Optional<Partition> partition, Optional<String> cursor, int limit) {
    return database.read(
        tx -> {
          Query query =
              partition
                  .map(one -> tx.query(SLOT_HISTORY).bind("partition", one.toString()))
                  .orElseGet(() -> tx.query(HISTORY));
          return PagedQuery.newest(of(asset, query), cursor, limit, (row, context) -> VersionRepository.read(row));
        });
  }

  @Override
  public Materialization record(Arrival arrival) {
    DefaultArrival data = (DefaultArrival) arrival;
    return database.change("record", data.asset(), tx -> new ArrivalRecorder(tx, data).record());
  }

  @Override
  public Asset transfer(String asset, String pipelineId, String reason) {
    NameRules.require("pipeline", pipelineId);
    NameRules.requireText("reason", reason);
    database.change(
        "transfer",
        asset,
        tx -> {
          tx.lock("asset", List.of(asset));
          AssetRow before =
              AssetRepository.find(tx, NameRules.require("asset", asset))
                  .orElseThrow(
                      () ->
                          PipelineException.invalid(
                              "Cannot transfer " + asset + ": this store has no such asset."));
          if (!before.producer().equals(Optional.of(pipelineId))) {
            tx.update("UPDATE pipeline_asset SET producer = :producer WHERE asset = :asset")
                .bind("producer", pipelineId)
                .bind("asset", asset)
                .execute();
            String from = before.producer().orElse("outside");
            AuditTrail.change(
                tx,
                "asset.transferred",
                asset,
                "from " + from + " to " + pipelineId + ": " + reason);
          }
          return before;
        });
    return find(asset).orElseThrow();
  }

  @Override
  public AssetStatus status(String asset, Partition partition) {
    return database.read(
        tx -> {
          PartitionSelection.one(asset, partition).require(tx, "find the state of");
          return new AssetStates(tx).of(AssetSlot.of(asset, partition));
        });
  }

  @Override
  public List<AssetStatus> statuses(String asset, int limit) {
    return database.read(
        tx -> {
          PartitionSelection.all(asset).require(tx, "find the state of");
          return states(tx, latest(tx, asset, limit).stream().map(AssetSlot::of).toList());
        });
  }

  @Override
  public AssetStatus invalidate(String asset, Partition partition, String reason) {
    return markInvalid(PartitionSelection.one(asset, partition), true, reason).get(0);
  }

  @Override
  public List<AssetStatus> invalidateAll(String asset, String reason) {
    return markInvalid(PartitionSelection.all(asset), true, reason);
  }

  @Override
  public AssetStatus revalidate(String asset, Partition partition, String reason) {
    return markInvalid(PartitionSelection.one(asset, partition), false, reason).get(0);
  }

  @Override
  public List<AssetStatus> revalidateAll(String asset, String reason) {
    return markInvalid(PartitionSelection.all(asset), false, reason);
  }

  @Override
  public Asset deprecate(String asset, String reason) {
    return markDeprecated(asset, true, reason);
  }

  @Override
  public Asset reinstate(String asset, String reason) {
    return markDeprecated(asset, false, reason);
  }

  @Override
  public List<AssetConsumer> consumers(String asset) {
    return database.read(
        tx -> {
          PartitionSelection.all(asset).require(tx, "list the consumers of");
          return List.copyOf(new AssetDependencies(tx, asset).consumers(asset));
        });
  }

  @Override
  public boolean addConsumer(String asset, String name, String contact) {
    return database.change(
        "add_consumer",
        asset,
        tx ->
            new AssetStewardship(tx, PartitionSelection.all(asset), "add a consumer to")
                .addConsumer(name, contact));
  }

  @Override
  public boolean removeConsumer(String asset, String name) {
    return database.change(
        "remove_consumer",
        asset,
        tx ->
            new AssetStewardship(tx, PartitionSelection.all(asset), "remove a consumer from")
                .removeConsumer(name));
  }

  @Override
  public AssetGraph lineage(String asset) {
    return database.read(tx -> new LineageTrace(tx, PartitionSelection.all(asset)).lineage());
  }

  @Override
  public AssetGraph impact(String asset) {
    return database.read(tx -> new LineageTrace(tx, PartitionSelection.all(asset)).impact());
  }

  @Override
  public AssetGraph impact(String asset, Partition partition) {
    return database.read(tx -> new LineageTrace(tx, PartitionSelection.one(asset, partition)).impact());
  }

  @Override
  public List<StaleRun> staleRuns(String asset) {
    return database.read(tx -> new LineageTrace(tx, PartitionSelection.all(asset)).staleRuns());
  }

  @Override
  public List<StaleRun> staleRuns(String asset, Partition partition) {
    return database.read(
        tx -> new LineageTrace(tx, PartitionSelection.one(asset, partition)).staleRuns());
  }

  @Override
  public Explanation explain(String asset, Optional<Partition> partition, Optional<Instant> asOf) {
    return database.read(
        tx -> new ExplanationBuilder(tx, asOf).explain(new PartitionSelection(asset, partition)));
  }

  /** States are read afterwards, so that no walk upstream holds the asset's lock. */
  private List<AssetStatus> markInvalid(PartitionSelection selection, boolean invalid, String reason) {
    String action = invalid ? "invalidate" : "revalidate";
    List<AssetSlot> slots =
        database.change(
            action,
            selection.asset(),
            tx -> new AssetStewardship(tx, selection, action).markInvalid(invalid, reason));
    if (!invalid) {
      HeldDeliveries.release(database, selection.asset());
    }
    return database.read(tx -> states(tx, slots));
  }

  private Asset markDeprecated(String asset, boolean deprecated, String reason) {
    String action = deprecated ? "deprecate" : "reinstate";
    database.change(
        action,
        asset,
        tx -> new AssetStewardship(tx, PartitionSelection.all(asset), action).markDeprecated(deprecated, reason));
    return find(asset).orElseThrow();
  }

  private List<AssetStatus> states(StoreTx tx, List<AssetSlot> slots) {
    return slots.stream().<AssetStatus>map(new AssetStates(tx)::of).toList();
  }

  private static Query of(String asset, Query query) {
    return query.bind("asset", NameRules.require("asset", asset));
  }

  private static List<Materialization> latest(StoreTx tx, String asset, int limit) {
    return VersionRepository.list(
        of(asset, tx.query(PARTITIONS)).bind("cursor", LAST).bind("limit", RowLimit.checked(limit)));
  }

  private static Asset asset(StoreTx tx, AssetRow row, AssetStates states) {
    AssetLayout layout = row.layout();
    return new StoredAsset(
        row.name(),
        row.producer(),
        Optional.of(layout.location())
            .filter(location -> row.locationFixed() && !layout.isInPlace()),
        layout.partitionKey(),
        layout.timeline().grain(),
        layout.timeline().zone(),
        latest(tx, row.name(), 1).stream().findFirst(),
        states.ofAsset(row.name()),
        states.deprecation(row.name()));
  }
}
