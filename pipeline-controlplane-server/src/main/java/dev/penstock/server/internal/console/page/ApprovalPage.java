package dev.penstock.server.internal.console.page;

import dev.penstock.runtime.store.Approval;
import dev.penstock.server.internal.console.query.OutstandingWork;
import dev.penstock.server.internal.console.query.RunPickup;
import dev.penstock.server.internal.web.AuthenticatedRequest;

/**
 * The page of one approval.
 *
 * @param isOfStream whether it is about a stream's run
 */
public record ApprovalPage(Approval approval, boolean isOfStream) {
  public static ApprovalPage of(AuthenticatedRequest request) {
    Approval approval = PageParameters.find(request, "approval", request.store().approvals()::find);
    return new ApprovalPage(
        approval,
        approval.kind() == Approval.Kind.PUBLISH
            && request
                .store()
                .runs()
                .find(approval.subject())
                .map(new OutstandingWork(request.unguarded())::pickup)
                .filter(RunPickup::isStream)
                .isPresent());
  }
}
