package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.store.Approvals;
import java.util.Optional;

/** Records decisions on approvals, named as in {@link Approvals#find}. A repeat is no error. */
public interface ApprovalStore {
  /**
   * Approves. A blocked run becomes current in the same transaction, except that folders which
   * nobody has verified stay PUBLISHING until somebody does.
   *
   * @param verified whether the caller has seen that held versions are as they were sealed
   */
  ApprovalReply approve(String id, String reason, boolean verified);

  StoredApproval reject(String id, String reason);

  /** Audits that the caller refused to approve, because the held output is no longer fit. */
  void refused(String subject, String why);

  /**
   * The answer to an approval.
   *
   * @param obstacle as in {@link AttemptStore.EndReply}; nothing was approved
   */
  record ApprovalReply(StoredApproval approval, Optional<String> obstacle) {}
}
