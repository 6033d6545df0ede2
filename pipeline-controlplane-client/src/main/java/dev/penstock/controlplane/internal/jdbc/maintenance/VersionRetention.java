package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.increment.IncrementalRuns;
import dev.penstock.controlplane.internal.jdbc.run.RunRanking;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Publication;
import java.util.List;

/** Gives up the versions of an asset that its {@code retain} no longer covers and nothing needs. */
public final class VersionRetention {
  private static final String UNNEEDED =
      """
      SELECT v.id FROM pipeline_asset a
      JOIN pipeline_version v ON v.asset = a.asset AND v.files_state = 'REPLACED'
        AND v.replaced_at <= :now - a.retain_micros
      JOIN pipeline_slot s ON s.asset = v.asset AND s.partition_name = v.partition_name
      WHERE a.asset = :asset AND v.generation <= s.generation - a.retain_versions
        AND NOT EXISTS (
          SELECT 1 FROM pipeline_pin p JOIN pipeline_run r ON r.run_id = p.run_id
          WHERE p.version = v.version AND p.partition_name = v.partition_name
            AND p.asset = v.asset AND (r.ended_at IS NULL OR r.publication = 'BLOCKED'))
        AND NOT EXISTS (
          SELECT 1 FROM pipeline_effect e
          WHERE e.run_id = v.run_id AND e.state = 'RUNNING' AND e.held_until > :now)
      """;

  /** Blocked runs none of whose versions is among its slot's newest, or was followed too lately. */
  private static final String BLOCKED_AND_OLD =
      """
      SELECT DISTINCT b.run_id FROM pipeline_version b
      WHERE b.asset = :asset AND b.publication = 'BLOCKED' AND NOT EXISTS (
        SELECT 1 FROM pipeline_version v JOIN pipeline_asset a ON a.asset = v.asset
        WHERE v.run_id = b.run_id AND v.publication = 'BLOCKED' AND NOT (
          SELECT count(*) >= a.retain_versions AND min(n.created_at) <= :now - a.retain_micros
          FROM pipeline_version n
          WHERE n.asset = v.asset AND n.partition_name = v.partition_name AND n.id > v.id
            AND n.publication NOT IN ('PUBLISHING', 'VOID')))
      """;

  private static final String LAUNCHED_AGAIN =
      """
      SELECT count(*) > 0 FROM pipeline_run
      WHERE run_key = :key AND key_sequence > :sequence AND status = 'SUCCEEDED'
        AND publication <> 'VOID'
      """;
  private static final String DEAD =
      """
      SELECT asset, partition_name, version FROM pipeline_version
      WHERE asset = :asset AND files_state = 'DEAD'
      """;

  private final StoreDatabase database;
  private final String asset;

  public VersionRetention(StoreDatabase database, String asset) {
    this.database = database;
    this.asset = asset;
  }

  private record Survey(List<String> blocked, boolean hasUnneeded, List<PublicationStore.RetiredVersion> dead) {}

  /** Returns every version that has been given up and not yet deleted. */
  public List<PublicationStore.RetiredVersion> retire() {
    // Most launches have nothing to retire, and take no lock to learn so.
    Survey found =
        database.read(tx -> new Survey(replacedBlocked(tx), !unneeded(tx).isEmpty(), dead(tx)));
    if (found.blocked().isEmpty() && !found.hasUnneeded()) {
      return found.dead();
    }
    found.blocked().forEach(runId -> database.write(tx -> giveUp(tx, runId)));
    return database.write(
        tx -> {
          tx.lock("asset", List.of(asset));
          for (long id : unneeded(tx)) {
            tx.update("UPDATE pipeline_version SET files_state = 'DEAD' WHERE id = :id")
                .bind("id", id)
                .execute();
          }
          return dead(tx);
        });
  }

  private List<String> replacedBlocked(StoreTx tx) {
    return tx
        .query(BLOCKED_AND_OLD)
        .bind("asset", asset)
        .bind("now", tx.now())
        .mapTo(String.class)
        .list()
        .stream()
        .filter(runId -> RunRepository.find(tx, runId).filter(run -> isReplaced(tx, run)).isPresent())
        .toList();
  }

  /** A blocked run whose rows no other has read is never given up, since they would be lost. */
  private boolean isReplaced(StoreTx tx, RunRow run) {
    PipelineSpec definition = RunRepository.definition(tx, run);
    boolean sameRows = !definition.isIncremental() || IncrementalRuns.isRepeatable(tx, run);
    if (sameRows
        && tx.query(LAUNCHED_AGAIN)
            .bind("key", run.key())
            .bind("sequence", run.sequence())
            .mapTo(Boolean.class)
            .one()) {
      return true;
    }
    if (definition.isIncremental()) {
      return IncrementalRuns.wasReadAgain(tx, definition, run);
    }
    RunRanking ranking = IncrementalRuns.ranking(tx, definition, run);
    return run.plan().slots().stream()
        .allMatch(slot -> SlotRepository.find(tx, slot).filter(ranking::isOutrankedBy).isPresent());
  }

  private boolean giveUp(StoreTx tx, String runId) {
    RunRow run = RunRepository.lock(tx, runId);
    tx.lock("asset", run.plan().layouts().stream().map(AssetLayout::asset).toList());
    if (run.publication() != Publication.BLOCKED || !isReplaced(tx, run)) {
      return false;
    }
    VersionRepository.giveUp(tx, runId, Publication.SUPERSEDED);
    new RunTransitions(tx, run)
        .giveUp("later launches have replaced it, and 'retain' no longer covers it");
    return true;
  }

  private List<Long> unneeded(StoreTx tx) {
    return tx.query(UNNEEDED).bind("asset", asset).bind("now", tx.now()).mapTo(Long.class).list();
  }

  private List<PublicationStore.RetiredVersion> dead(StoreTx tx) {
    return tx.query(DEAD)
        .bind("asset", asset)
        .map((row, context) -> new PublicationStore.RetiredVersion(SlotRepository.read(row), row.getString("version")))
        .list();
  }
}
