package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.SnapshotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.increment.CheckpointRepository;
import dev.penstock.controlplane.internal.jdbc.increment.IncrementalRuns;
import dev.penstock.controlplane.internal.jdbc.input.InputMetadata;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidInputs;
import dev.penstock.controlplane.internal.jdbc.maintenance.StoreCopyId;
import dev.penstock.controlplane.internal.jdbc.maintenance.VersionRetention;
import dev.penstock.controlplane.internal.jdbc.publication.AdoptionRecorder;
import dev.penstock.controlplane.internal.jdbc.publication.GateWaiver;
import dev.penstock.controlplane.internal.jdbc.publication.PendingPublication;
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
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Publication;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** {@link PublicationStore}. */
record JdbcPublicationStore(StoreDatabase database) implements PublicationStore {
  private static final String SHARED_LOCATIONS =
      """
      SELECT storage_ref FROM pipeline_version
      WHERE asset = :asset AND NOT fenced AND run_id IS NOT NULL
      GROUP BY storage_ref HAVING count(DISTINCT partition_name) > 1
      """;

  private static final String EXPIRED =
      """
      SELECT run_id FROM pipeline_run
      WHERE ended_at IS NULL AND status = 'RUNNING' AND lease_until <= :now AND {scope pipeline_id}
      """;
  private static final String PUBLISHING =
      """
      SELECT DISTINCT run_id FROM pipeline_version v WHERE publication = 'PUBLISHING'
        AND {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = v.run_id)}
      """;
  private static final String PRODUCED =
      "SELECT * FROM pipeline_asset WHERE producer IS NOT NULL AND {scope producer} ORDER BY asset";
  private static final String DIRTY =
      """
      SELECT * FROM pipeline_asset WHERE asset IN (SELECT asset FROM pipeline_slot WHERE dirty)
        AND producer IS NOT NULL AND {scope producer}
      """;
  private static final String STANDING =
      """
      SELECT a.outcome, r.publication,
        EXISTS (SELECT 1 FROM pipeline_version WHERE version = :id AND adopted_from IS NOT NULL) AS adopted
      FROM pipeline_attempt a JOIN pipeline_run r USING (run_id) WHERE a.attempt_id = :id
      """;
  private static final String SHOWN =
      """
      UPDATE pipeline_slot SET dirty = FALSE
      WHERE asset = :asset AND partition_name = :partition
        AND generation = :generation
      """;
  private static final String DAMAGED =
      """
      UPDATE pipeline_version SET invalid_at = :now, invalid_by = :actor, invalid_reason = :reason
      WHERE asset = :asset AND partition_name = :partition AND version = :version
        AND publication = 'PUBLISHED' AND replaced_at IS NULL AND invalid_at IS NULL
      """;
  private static final String DELETED =
      """
      UPDATE pipeline_version SET files_state = 'DELETED', deleted_at = :now
      WHERE asset = :asset AND partition_name = :partition AND version = :version
        AND files_state = 'DEAD'
      """;

  @Override
  public List<StoredRun> endExpiredAttempts() {
    List<String> expired =
        database.read(tx -> tx.query(EXPIRED).bind("now", tx.now()).mapTo(String.class).list());
    return expired.stream().flatMap(id -> database.write(tx -> expire(tx, id)).stream()).toList();
  }

  @Override
  public List<AssetLayout> layouts() {
    return layoutsOf(PRODUCED);
  }

  @Override
  public List<AssetLayout> dirtyLayouts() {
    return layoutsOf(DIRTY);
  }

  @Override
  public List<AssetSlot> dirtySlots(String asset) {
    return database.read(
        tx ->
            tx.query(
                    "SELECT asset, partition_name FROM pipeline_slot WHERE asset = :asset AND dirty")
                .bind("asset", asset)
                .map((row, context) -> SlotRepository.read(row))
                .list());
  }

  @Override
  public Optional<SlotPointer> pointer(AssetSlot slot) {
    return database.read(
        tx ->
            SlotRepository.find(tx, slot)
                .filter(SlotRepository.SlotPointer::fenced)
                .map(held -> held.shownBy(StoreSchema.storeId(tx))));
  }

  @Override
  public List<SlotPointer> pointers(String asset) {
    return database.read(
        tx -> {
          String storeId = StoreSchema.storeId(tx);
          return SlotRepository.all(tx, asset).stream()
              .filter(SlotRepository.SlotPointer::fenced)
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
    return database.write(
        tx -> {
          tx.lock("asset", List.of(slot.asset()));
          // Only what has never been shown: anything else is for an approver to invalidate.
          boolean marked =
              SlotRepository.find(tx, slot).filter(SlotRepository.SlotPointer::dirty).isPresent()
                  && SlotRepository.bind(tx.update(DAMAGED), slot)
                          .bind("version", versionId)
                          .bind("now", tx.now())
                          .bind("actor", tx.actor())
                          .bind("reason", reason)
                          .execute()
                      == 1;
          if (marked) {
            InvalidInputs.markDownstream(tx, new PartitionSelection(slot.asset(), slot.partition()));
            AuditTrail.change(
                tx, "asset.invalidated", slot.asset(), AssetSlot.range(List.of(slot)) + ": " + reason);
          }
          return marked;
        });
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
                    run -> IncrementalRuns.outOfOrder(tx, RunRepository.definition(tx, run), run, movesCursor))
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
    return database.read(
        tx -> tx.query(SHARED_LOCATIONS).bind("asset", asset).mapTo(String.class).list());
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
    return database.write(
        tx -> SlotRepository.bind(tx.update(SHOWN), slot).bind("generation", generation).execute() == 1);
  }

  @Override
  public Map<String, StagingState> standings(Set<String> attemptIds) {
    return database.read(
        tx -> {
          Map<String, StagingState> standings = new HashMap<>();
          for (String id : attemptIds) {
            tx.query(STANDING)
                .bind("id", id)
                .map((row, context) -> standing(row))
                .findOne()
                .ifPresent(standing -> standings.put(id, standing));
          }
          return standings;
        });
  }

  @Override
  public List<String> publishing() {
    return database.read(tx -> tx.query(PUBLISHING).mapTo(String.class).list());
  }

  @Override
  public Optional<UnappliedPublication> pending(String runId) {
    return database.read(
        tx ->
            RunRepository.find(tx, runId)
                .flatMap(run -> new PendingPublication(tx, run, RunRepository.definition(tx, run)).pending()));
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
    return database.write(
        tx -> {
          if (SlotRepository.bind(tx.update(DELETED), dead.slot())
                  .bind("version", dead.version())
                  .bind("now", tx.now())
                  .execute()
              == 0) {
            return false;
          }
          String what = "version " + dead.version() + " of " + AssetSlot.range(List.of(dead.slot()));
          AuditTrail.change(tx, "asset.cleaned", dead.slot().asset(), what);
          return true;
        });
  }

  @Override
  public Set<String> unneededSnapshots(String asset) {
    return database.read(tx -> SnapshotRepository.unneeded(tx, asset));
  }

  @Override
  public boolean released(String asset, Set<String> versions) {
    return database.write(
        tx -> {
          SnapshotRepository.released(tx, asset, versions);
          return !versions.isEmpty();
        });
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

  private List<AssetLayout> layoutsOf(String sql) {
    return database.read(tx -> tx.query(sql).map((row, context) -> AssetRow.read(row).layout()).list());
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

  private static StagingState standing(ResultSet row) throws SQLException {
    Publication publication = ResultColumns.constant(row, "publication", Publication.class);
    return switch (ResultColumns.constant(row, "outcome", Attempt.Outcome.class)) {
      case RUNNING -> StagingState.LIVE;
      case FAILED, CANCELLED, LOST -> row.getBoolean("adopted") ? StagingState.DONE : StagingState.DEAD;
      case SUCCEEDED ->
          publication == Publication.BLOCKED || publication == Publication.PUBLISHING
              ? StagingState.HELD
              : StagingState.DONE;
    };
  }

  private Optional<StoredRun> expire(StoreTx tx, String runId) {
    RunRow run = RunRepository.lock(tx, runId);
    if (!run.hasExpired(tx.lapsedBy())) {
      return Optional.empty();
    }
    new RunTransitions(tx, run).loseAttempt(RunRepository.definition(tx, run).limits().maxAttempts());
    return Optional.of(RunRecordReader.get(tx, runId));
  }
}
