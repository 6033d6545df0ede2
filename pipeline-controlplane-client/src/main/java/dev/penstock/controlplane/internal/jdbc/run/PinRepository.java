package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.explanation.RetentionDeletion;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Reads the input versions that a run has pinned. */
public final class PinRepository {
  /**
   * A version with files of its own is pruned only after they are deleted, so a missing row means
   * deleted.
   */
  private static final String OF_RUN =
      """
      SELECT p.asset, p.partition_name, p.version, p.storage_ref, p.stream,
        coalesce(s.deleted_at, CASE WHEN v.versioned THEN v.deleted_at END) AS deleted_at,
        (p.versioned AND CASE WHEN s.asset IS NOT NULL THEN s.deleted_at IS NOT NULL
          ELSE coalesce(v.files_state, 'DELETED') IN ('DEAD', 'DELETED') END) AS deleted
      FROM pipeline_pin p
      LEFT JOIN pipeline_version v
        ON v.asset = p.asset AND v.partition_name = p.partition_name AND v.version = p.version
      LEFT JOIN pipeline_snapshot s ON s.asset = p.asset AND s.storage_ref = p.storage_ref
      WHERE p.run_id = :runId ORDER BY p.asset, p.partition_name
      """;

  private PinRepository() {}

  public static List<PinnedInput> ofRun(StoreTx tx, String runId) {
    return withDeletions(tx, runId).stream().map(Map.Entry::getKey).toList();
  }

  /** Each pin, with the time at which its data was deleted, if it has been. */
  public static List<Map.Entry<PinnedInput, RetentionDeletion>> withDeletions(
      StoreTx tx, String runId) {
    return tx.query(OF_RUN)
        .bind("runId", runId)
        .map(
            (row, context) ->
                Map.entry(pin(row), new RetentionDeletion(ResultColumns.time(row, "deleted_at"))))
        .list();
  }

  private static PinnedInput pin(ResultSet row) throws SQLException {
    return new PinnedInput(
        SlotRepository.read(row),
        ResultColumns.text(row, "version"),
        row.getString("storage_ref"),
        row.getBoolean("deleted"),
        ResultColumns.text(row, "stream").map(json -> JsonCodec.read(json, StreamPin.class)));
  }
}
