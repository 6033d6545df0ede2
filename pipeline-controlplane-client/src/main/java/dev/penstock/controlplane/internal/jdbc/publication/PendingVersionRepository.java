package dev.penstock.controlplane.internal.jdbc.publication;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jdbi.v3.core.statement.StatementContext;

/** Finds the versions whose publication has been decided, and not yet confirmed. */
final class PendingVersionRepository {
  private static final String OF_RUN =
      "SELECT * FROM pipeline_version WHERE run_id = :runId AND publication = 'PUBLISHING'";
  private static final String ON_ASSET =
      "SELECT * FROM pipeline_version WHERE asset = :asset AND publication = 'PUBLISHING'";
  private static final String VOID =
      """
      UPDATE pipeline_version
      SET publication = 'VOID', files_state = CASE WHEN versioned THEN 'DEAD' ELSE 'DELETED' END
      WHERE run_id = :runId AND publication = 'PUBLISHING'
      """;

  /** The generation is 0 for an approved folder, which takes its slot only once it is verified. */
  record PendingVersion(
      String runId, AssetSlot slot, String version, long generation, boolean hasRows) {}

  private PendingVersionRepository() {}

  static List<PendingVersion> ofRun(StoreTx tx, String runId) {
    return tx.query(OF_RUN).bind("runId", runId).map(PendingVersionRepository::read).list();
  }

  static List<PendingVersion> onAsset(StoreTx tx, String asset) {
    return tx.query(ON_ASSET).bind("asset", asset).map(PendingVersionRepository::read).list();
  }

  static void markVoid(StoreTx tx, String runId) {
    tx.update(VOID).bind("runId", runId).execute();
  }

  private static PendingVersion read(ResultSet row, StatementContext context) throws SQLException {
    return new PendingVersion(
        row.getString("run_id"),
        SlotRepository.read(row),
        row.getString("version"),
        ResultColumns.number(row, "generation").orElse(0L),
        ResultColumns.number(row, "record_count").orElse(1L) > 0);
  }
}
