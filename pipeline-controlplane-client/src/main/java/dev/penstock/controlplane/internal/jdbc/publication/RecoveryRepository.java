package dev.penstock.controlplane.internal.jdbc.publication;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore.RetiredVersion;
import dev.penstock.runtime.internal.protocol.PublicationStore.StagingState;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Publication;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.statement.Update;

/** Finds what a crashed worker may have left unfinished, and records that it has been finished. */
public final class RecoveryRepository {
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
  private static final String PRODUCED_ASSETS =
      "SELECT * FROM pipeline_asset WHERE producer IS NOT NULL AND {scope producer} ORDER BY asset";
  private static final String DIRTY_ASSETS =
      """
      SELECT * FROM pipeline_asset WHERE asset IN (SELECT asset FROM pipeline_slot WHERE dirty)
        AND producer IS NOT NULL AND {scope producer}
      """;
  private static final String SHARED_LOCATIONS =
      """
      SELECT storage_ref FROM pipeline_version
      WHERE asset = :asset AND NOT fenced AND run_id IS NOT NULL
      GROUP BY storage_ref HAVING count(DISTINCT partition_name) > 1
      """;
  private static final String ATTEMPT =
      """
      SELECT a.outcome, r.publication,
        EXISTS (SELECT 1 FROM pipeline_version WHERE version = :id AND adopted_from IS NOT NULL) AS adopted
      FROM pipeline_attempt a JOIN pipeline_run r USING (run_id) WHERE a.attempt_id = :id
      """;
  private static final String MARK_SHOWN =
      """
      UPDATE pipeline_slot SET dirty = FALSE
      WHERE asset = :asset AND partition_name = :partition AND generation = :generation
      """;
  private static final String MARK_DELETED =
      """
      UPDATE pipeline_version SET files_state = 'DELETED', deleted_at = :now
      WHERE asset = :asset AND partition_name = :partition AND version = :version
        AND files_state = 'DEAD'
      """;

  private RecoveryRepository() {}

  public static List<String> expiredRuns(StoreTx tx) {
    return tx.query(EXPIRED).bind("now", tx.now()).mapTo(String.class).list();
  }

  public static List<String> publishingRuns(StoreTx tx) {
    return tx.query(PUBLISHING).mapTo(String.class).list();
  }

  /** A stream recovers its own outputs, so they are left out. */
  public static List<AssetLayout> producedLayouts(StoreTx tx) {
    return tx.query(PRODUCED_ASSETS)
        .map((row, context) -> AssetRow.read(row).layout())
        .filter(layout -> !layout.isStreamed())
        .list();
  }

  /** A slot is dirty from its publication until its sink has shown that version to readers. */
  public static List<AssetLayout> dirtyLayouts(StoreTx tx) {
    return tx.query(DIRTY_ASSETS).map((row, context) -> AssetRow.read(row).layout()).list();
  }

  public static List<AssetSlot> dirtySlots(StoreTx tx, String asset) {
    return tx.query(
            "SELECT asset, partition_name FROM pipeline_slot WHERE asset = :asset AND dirty")
        .bind("asset", asset)
        .map((row, context) -> SlotRepository.read(row))
        .list();
  }

  /** The locations that jobs wrote by themselves for more than one partition. */
  public static List<String> sharedLocations(StoreTx tx, String asset) {
    return tx.query(SHARED_LOCATIONS).bind("asset", asset).mapTo(String.class).list();
  }

  /** Tells what may be done with each attempt's staged data. Unknown attempts are left out. */
  public static Map<String, StagingState> stagingStates(StoreTx tx, Set<String> attemptIds) {
    Map<String, StagingState> states = new HashMap<>();
    for (String id : attemptIds) {
      tx.query(ATTEMPT)
          .bind("id", id)
          .map((row, context) -> stagingState(row))
          .forEach(state -> states.put(id, state));
    }
    return states;
  }

  /** Returns false if the slot has moved on to another generation. */
  public static boolean markShown(StoreTx tx, AssetSlot slot, long generation) {
    Update update = SlotRepository.bind(tx.update(MARK_SHOWN), slot);
    return update.bind("generation", generation).execute() == 1;
  }

  public static boolean markDeleted(StoreTx tx, RetiredVersion dead) {
    Update update = SlotRepository.bind(tx.update(MARK_DELETED), dead.slot());
    if (update.bind("version", dead.version()).bind("now", tx.now()).execute() == 0) {
      return false;
    }
    String what = "version " + dead.version() + " of " + AssetSlot.range(List.of(dead.slot()));
    AuditTrail.change(tx, "asset.cleaned", dead.slot().asset(), what);
    return true;
  }

  private static StagingState stagingState(ResultSet row) throws SQLException {
    Publication publication = ResultColumns.constant(row, "publication", Publication.class);
    boolean held = publication == Publication.BLOCKED || publication == Publication.PUBLISHING;
    return switch (ResultColumns.constant(row, "outcome", Attempt.Outcome.class)) {
      case RUNNING -> StagingState.LIVE;
      case FAILED, CANCELLED, LOST ->
          row.getBoolean("adopted") ? StagingState.DONE : StagingState.DEAD;
      case SUCCEEDED -> held ? StagingState.HELD : StagingState.DONE;
    };
  }
}
