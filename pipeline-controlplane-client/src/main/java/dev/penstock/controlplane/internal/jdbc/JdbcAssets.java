package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.calls.AssetCalls;
import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.catalog.AssetStewardship;
import dev.penstock.controlplane.internal.jdbc.catalog.CatalogRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.explain.ExplanationBuilder;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidationCascade;
import dev.penstock.controlplane.internal.jdbc.lineage.LineageTrace;
import dev.penstock.controlplane.internal.jdbc.publication.ArrivalRecorder;
import dev.penstock.controlplane.internal.jdbc.scheduling.HeldDeliveries;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.Partition;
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

/** Runs the transactions of {@link AssetCalls}, which span several features. */
record JdbcAssets(StoreDatabase database) implements AssetCalls {
  @Override
  public ResultPage<Asset> page(Optional<String> cursor, int limit) {
    return database.read(
        tx -> {
          AssetStates states = new AssetStates(tx);
          return CatalogRepository.assets(tx, cursor, limit, row -> asset(tx, row, states));
        });
  }

  @Override
  public Optional<Asset> find(String asset) {
    return database.read(
        tx -> AssetRepository.find(tx, asset).map(row -> asset(tx, row, new AssetStates(tx))));
  }

  @Override
  public Optional<Materialization> current(String asset) {
    return database.read(
        tx -> VersionRepository.current(tx, AssetSlot.whole(NameRules.require("asset", asset))));
  }

  @Override
  public Optional<Materialization> current(String asset, Partition partition) {
    AssetSlot slot = AssetSlot.of(NameRules.require("asset", asset), partition);
    return database.read(tx -> VersionRepository.current(tx, slot));
  }

  @Override
  public ResultPage<Materialization> currentVersions(
      String asset, Optional<String> cursor, int limit) {
    return database.read(tx -> CatalogRepository.currentVersions(tx, asset, cursor, limit));
  }

  @Override
  public ResultPage<Materialization> versions(
      String asset, Optional<Partition> partition, Optional<String> cursor, int limit) {
    PartitionSelection selection = new PartitionSelection(asset, partition);
    return database.read(tx -> CatalogRepository.history(tx, selection, cursor, limit));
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
        "transfer", asset, tx -> new AssetStewardship(tx, asset).transfer(pipelineId, reason));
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
          List<Materialization> latest = CatalogRepository.latest(tx, asset, limit);
          return states(tx, latest.stream().map(AssetSlot::of).toList());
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
          PartitionSelection selection = PartitionSelection.all(asset);
          selection.require(tx, "list the consumers of");
          return List.copyOf(new LineageTrace(tx, selection).consumers(asset));
        });
  }

  @Override
  public boolean addConsumer(String asset, String name, String contact) {
    return database.change(
        "add_consumer", asset, tx -> new AssetStewardship(tx, asset).addConsumer(name, contact));
  }

  @Override
  public boolean removeConsumer(String asset, String name) {
    return database.change(
        "remove_consumer", asset, tx -> new AssetStewardship(tx, asset).removeConsumer(name));
  }

  @Override
  public AssetGraph lineage(String asset) {
    return database.read(tx -> trace(tx, asset, Optional.empty()).lineage());
  }

  @Override
  public AssetGraph impact(String asset) {
    return database.read(tx -> trace(tx, asset, Optional.empty()).impact());
  }

  @Override
  public AssetGraph impact(String asset, Partition partition) {
    return database.read(tx -> trace(tx, asset, Optional.of(partition)).impact());
  }

  @Override
  public List<StaleRun> staleRuns(String asset) {
    return database.read(tx -> trace(tx, asset, Optional.empty()).staleRuns());
  }

  @Override
  public List<StaleRun> staleRuns(String asset, Partition partition) {
    return database.read(tx -> trace(tx, asset, Optional.of(partition)).staleRuns());
  }

  @Override
  public Explanation explain(String asset, Optional<Partition> partition, Optional<Instant> asOf) {
    return database.read(
        tx -> new ExplanationBuilder(tx, asOf).explain(new PartitionSelection(asset, partition)));
  }

  /** Reads the states in a second transaction, so that the asset is not locked meanwhile. */
  private List<AssetStatus> markInvalid(
      PartitionSelection selection, boolean invalid, String reason) {
    String action = invalid ? "invalidate" : "revalidate";
    List<AssetSlot> slots =
        database.change(
            action,
            selection.asset(),
            tx -> InvalidationCascade.mark(tx, selection, invalid, reason));
    if (!invalid) {
      HeldDeliveries.release(database, selection.asset());
    }
    return database.read(tx -> states(tx, slots));
  }

  private Asset markDeprecated(String asset, boolean deprecated, String reason) {
    String action = deprecated ? "deprecate" : "reinstate";
    database.change(
        action, asset, tx -> new AssetStewardship(tx, asset).markDeprecated(deprecated, reason));
    return find(asset).orElseThrow();
  }

  private static List<AssetStatus> states(StoreTx tx, List<AssetSlot> slots) {
    return slots.stream().<AssetStatus>map(new AssetStates(tx)::of).toList();
  }

  private static LineageTrace trace(StoreTx tx, String asset, Optional<Partition> partition) {
    return LineageTrace.ofKnown(tx, new PartitionSelection(asset, partition));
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
        CatalogRepository.latest(tx, row.name(), 1).stream().findFirst(),
        states.ofAsset(row.name()),
        states.deprecation(row.name()),
        layout.isStreamed());
  }
}
