package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Database;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Approvals;
import java.util.List;
import java.util.Optional;

/** {@link Approvals}. */
record JdbcApprovals(Database database) implements Approvals {
  private static final String PENDING =
      """
      SELECT a.* FROM pipeline_approval a
      WHERE a.state = 'PENDING' AND NOT EXISTS (
        SELECT 1 FROM pipeline_run r JOIN pipeline_run later
          ON later.run_key = r.run_key AND later.key_sequence > r.key_sequence
        WHERE r.run_id = a.subject)
      ORDER BY a.id DESC LIMIT :limit
      """;

  @Override
  public List<Approval> pending(int limit) {
    return list(PENDING, limit);
  }

  @Override
  public List<Approval> list(int limit) {
    return list("SELECT * FROM pipeline_approval ORDER BY id DESC LIMIT :limit", limit);
  }

  @Override
  public Optional<Approval> find(String id) {
    return database.read(tx -> ApprovalRows.find(tx, id).map(Approval.class::cast));
  }

  private List<Approval> list(String sql, int limit) {
    return database.read(
        tx -> List.copyOf(ApprovalRows.list(tx.query(sql).bind("limit", Limit.checked(limit)))));
  }
}
