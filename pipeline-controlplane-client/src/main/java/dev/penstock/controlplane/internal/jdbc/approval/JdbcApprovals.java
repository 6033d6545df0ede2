package dev.penstock.controlplane.internal.jdbc.approval;

import dev.penstock.controlplane.internal.calls.ApprovalCalls;
import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.runtime.store.Approval;
import java.util.Optional;

/** {@link ApprovalCalls}. */
public record JdbcApprovals(StoreDatabase database) implements ApprovalCalls {
  /**
   * A run that was launched again is left out, unless it is an increment whose rows no other run
   * reads.
   */
  private static final String PENDING =
      """
      SELECT a.* FROM pipeline_approval a
      WHERE a.state = 'PENDING' AND a.id < :cursor AND {scope a.pipeline_id} AND NOT EXISTS (
        SELECT 1 FROM pipeline_run r JOIN pipeline_run later
          ON later.run_key = r.run_key AND later.key_sequence > r.key_sequence
        WHERE r.run_id = a.subject AND (r.state_at_claim IS NULL OR r.state <> r.state_at_claim
          OR r.interval_start IS NOT NULL OR r.caller_key IS NOT NULL OR r.parameters <> '{}'))
      ORDER BY a.id DESC LIMIT :limit
      """;

  private static final String ALL =
      """
      SELECT * FROM pipeline_approval WHERE id < :cursor AND {scope pipeline_id}
      ORDER BY id DESC LIMIT :limit
      """;

  @Override
  public ResultPage<Approval> page(boolean pending, Optional<String> cursor, int limit) {
    return database.read(
        tx -> PagedQuery.newest(tx.query(pending ? PENDING : ALL), cursor, limit, (row, context) -> ApprovalRepository.read(row)));
  }

  @Override
  public Optional<Approval> find(String id) {
    return database.read(tx -> ApprovalRepository.find(tx, id).map(Approval.class::cast));
  }
}
