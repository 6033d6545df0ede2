package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.store.Approvals;
import java.util.Optional;

/**
 * Decides approvals, each named as in {@link Approvals#find}. The same decision again is no error.
 */
public interface ApprovalStore {
  /**
   * Approves. A blocked run takes its slots in the same transaction, but folders that have not been
   * verified are PUBLISHING until they are.
   *
   * @param verified whether the caller has seen that held versions are as they were sealed
   */
  ApprovalReply approve(String id, String reason, boolean verified);

  StoredApproval reject(String id, String reason);

  /** Records that the caller would not pass an approval on. */
  void refused(String subject, String why);

  /**
   * The answer to an approval.
   *
   * @param obstacle as in {@link AttemptStore.EndReply}; nothing was approved
   */
  record ApprovalReply(StoredApproval approval, Optional<String> obstacle) {}
}
