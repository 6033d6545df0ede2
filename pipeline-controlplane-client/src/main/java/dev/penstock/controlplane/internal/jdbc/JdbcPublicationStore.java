package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.SnapshotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.increment.CheckpointRepository;
import dev.penstock.controlplane.internal.jdbc.increment.IncrementalRuns;
import dev.penstock.controlplane.internal.jdbc.input.InputMetadata;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidationCascade;
import dev.penstock.controlplane.internal.jdbc.maintenance.StoreCopyId;
import dev.penstock.controlplane.internal.jdbc.maintenance.VersionRetention;
import dev.penstock.controlplane.internal.jdbc.publication.AdoptionRecorder;
import dev.penstock.controlplane.internal.jdbc.publication.GateWaiver;
import dev.penstock.controlplane.internal.jdbc.publication.PendingPublication;
import dev.penstock.controlplane.internal.jdbc.publication.RecoveryRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.store.Publication;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Runs the transactions of {@link PublicationStore}, which span several features. */
record JdbcPublicationStore(StoreDatabase database) implements PublicationStore {
  @Override
  public List<StoredRun> endExpiredAttempts() {
    return database.read(RecoveryRepository::expiredRuns).stream()
        .flatMap(id -> database.write(tx -> expire(tx, id)).stream())
        .toList();
  }

  @Override
  public List<AssetLayout> layouts() {
    return database.read(RecoveryRepository::producedLayouts);
  }

  @Override
  public List<AssetLayout> dirtyLayouts() {
    return database.read(RecoveryRepository::dirtyLayouts);
  }

  @Override
  public List<AssetSlot> dirtySlots(String asset) {
    return database.read(tx -> RecoveryRepository.dirtySlots(tx, asset));
  }

  @Override
  public Optional<SlotPointer> pointer(AssetSlot slot) {
    return database.read(
        tx ->
            SlotRepository.find(tx, slot)
                .filter(SlotRepository.SlotRow::fenced)
                .map(held -> held.shownBy(StoreSchema.storeId(tx))));
  }

  @Override
  public List<SlotPointer> pointers(String asset) {
    return database.read(
        tx -> {
          String storeId = StoreSchema.storeId(tx);
          return SlotRepository.all(tx, asset).stream()
              .filter(SlotRepository.SlotRow::fenced)
              .map(held -> held.shownBy(storeId))
              .toList();
        });
  }

  @Override
  public Optional<Sink.Sealed> sealed(AssetSlot slot, String versionId) {
    return database.read(tx -> VersionRepository.sealed(tx, slot, versionId));
  }

  @Override
  public boolean damaged(AssetSlot slot, String versionId, String why) {
    String reason = SafeText.shorten(why, 1_000);
    return database.write(tx -> InvalidationCascade.markDamaged(tx, slot, versionId, reason));
  }

  @Override
  public Optional<HeldOutput> held(String runId) {
    return database.read(
        tx ->
            RunRepository.find(tx, runId)
                .filter(
                    run ->
                        run.publication() == Publication.BLOCKED
                            || run.publication() == Publication.PUBLISHING)
                .map(run -> GateWaiver.held(tx, run, RunRepository.definition(tx, run))));
  }

  @Override
  public List<String> outOfOrder(String runId, boolean movesCursor) {
    return database.read(
        tx ->
            RunRepository.find(tx, runId)
                .filter(run -> run.attempt() > 0)
                .map(
                    run ->
                        IncrementalRuns.outOfOrder(
                            tx, RunRepository.definition(tx, run), run, movesCursor))
                .orElse(List.of()));
  }

  @Override
  public Optional<String> checkpoint(String asset) {
    return database.read(tx -> CheckpointRepository.saved(tx, asset));
  }

  @Override
  public boolean align(String asset, TableProgress progress) {
    return database.write(tx -> CheckpointRepository.align(tx, asset, progress));
  }

  @Override
  public String copyId() {
    return StoreCopyId.id(database);
  }

  @Override
  public Optional<AssetLayout> layout(String asset) {
    return database
        .read(tx -> AssetRepository.find(tx, asset))
        .filter(AssetRow::locationFixed)
        .map(AssetRow::layout);
  }

  @Override
  public List<String> sharedLocations(String asset) {
    return database.read(tx -> RecoveryRepository.sharedLocations(tx, asset));
  }

  @Override
  public Map<String, TextFileFormat> readings(List<PinnedInput> pins) {
    return database.read(tx -> InputMetadata.readings(tx, pins));
  }

  @Override
  public ColumnSources columnSources(String asset) {
    return database.read(tx -> InputMetadata.columnSources(tx, asset));
  }

  @Override
  public boolean knows(AssetSlot slot, Sink.Marker marker) {
    return database.read(tx -> VersionRepository.knows(tx, slot, marker));
  }

  @Override
  public boolean shown(AssetSlot slot, long generation) {
    return database.write(tx -> RecoveryRepository.markShown(tx, slot, generation));
  }

  @Override
  public Map<String, StagingState> standings(Set<String> attemptIds) {
    return database.read(tx -> RecoveryRepository.stagingStates(tx, attemptIds));
  }

  @Override
  public List<String> publishing() {
    return database.read(RecoveryRepository::publishingRuns);
  }

  @Override
  public Optional<UnappliedPublication> pending(String runId) {
    return database.read(
        tx ->
            RunRepository.find(tx, runId)
                .map(run -> new PendingPublication(tx, run, RunRepository.definition(tx, run)))
                .flatMap(PendingPublication::pending));
  }

  @Override
  public StoredRun confirm(String runId) {
    return endPublishing(runId, PendingPublication::confirm);
  }

  @Override
  public StoredRun abandon(String runId, StoredFailure cause) {
    return endPublishing(runId, publishing -> publishing.abandon(cause));
  }

  @Override
  public List<RetiredVersion> retire(String asset) {
    return new VersionRetention(database, asset).retire();
  }

  @Override
  public boolean deleted(RetiredVersion dead) {
    return database.write(tx -> RecoveryRepository.markDeleted(tx, dead));
  }

  @Override
  public Set<String> unneededSnapshots(String asset) {
    return database.read(tx -> SnapshotRepository.unneeded(tx, asset));
  }

  @Override
  public boolean released(String asset, Set<String> versions) {
    return database.write(tx -> SnapshotRepository.release(tx, asset, versions));
  }

  @Override
  public AssetLayout adoptable(String asset, Optional<Partition> partition) {
    return database.change("adopt", asset, tx -> AdoptionRecorder.place(tx, asset, partition));
  }

  @Override
  public Map<String, Long> generations(String asset) {
    return database.read(tx -> VersionRepository.generations(tx, asset));
  }

  @Override
  public List<MarkerTakeover.MarkerUpdate> adopt(MarkerTakeover takeover) {
    return database.change(
        "adopt", takeover.layout().asset(), tx -> new AdoptionRecorder(tx, takeover).adopt());
  }

  @Override
  public boolean adoptionRefused(String asset, String why) {
    return database.write(tx -> AuditTrail.refusal(tx, "adopt", asset, why));
  }

  private StoredRun endPublishing(String runId, Consumer<PendingPublication> ending) {
    return database.write(
        tx -> {
          RunRow run = RunRepository.lock(tx, runId);
          if (run.publication() == Publication.PUBLISHING) {
            ending.accept(new PendingPublication(tx, run, RunRepository.definition(tx, run)));
          }
          return RunRecordReader.get(tx, runId);
        });
  }

  private Optional<StoredRun> expire(StoreTx tx, String runId) {
    RunRow run = RunRepository.lock(tx, runId);
    if (!run.hasExpired(tx.lapsedBy())) {
      return Optional.empty();
    }
    new RunTransitions(tx, run)
        .loseAttempt(RunRepository.definition(tx, run).limits().maxAttempts());
    return Optional.of(RunRecordReader.get(tx, runId));
  }
}
