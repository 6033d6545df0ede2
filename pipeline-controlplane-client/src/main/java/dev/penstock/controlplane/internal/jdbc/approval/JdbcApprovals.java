package dev.penstock.controlplane.internal.jdbc.approval;

import dev.penstock.controlplane.internal.calls.ApprovalCalls;
import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.runtime.store.Approval;
import java.util.Optional;

/** Lists and finds approvals. */
public record JdbcApprovals(StoreDatabase database) implements ApprovalCalls {
  @Override
  public ResultPage<Approval> page(boolean pending, Optional<String> cursor, int limit) {
    return database.read(tx -> ApprovalRepository.page(tx, pending, cursor, limit));
  }

  @Override
  public Optional<Approval> find(String id) {
    return database.read(tx -> ApprovalRepository.find(tx, id).map(Approval.class::cast));
  }
}
