package dev.penstock.server.internal.rest;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.server.internal.web.ApprovalDecider;
import dev.penstock.server.internal.web.AuthenticatedRequest;

/** One of the two {@link ApprovalDecider}. */
interface ApprovalAction {
  Approval make(AuthenticatedRequest visit, String id, String reason);

  /** For a run or a backfill that exists. */
  default Approval onSubject(RestRequest given, String id) {
    if (given.store().approvals().find(id).isEmpty()) {
      throw given.refuse(
          409,
          "%s has asked for no approval. %s/approvals lists what waits for one."
              .formatted(SafeText.quote(id), RestEndpoint.ROOT));
    }
    return make(given.visit(), id, given.get(RequestField.REASON));
  }
}
