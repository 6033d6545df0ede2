package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.calls.ApprovalCalls;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.server.internal.web.AuthenticatedRequest;

/** The page that lists pending or all approvals, newest first. */
public record ApprovalsPage(boolean pending, PagedList<Approval> approvals) {
  public static ApprovalsPage of(AuthenticatedRequest request) {
    boolean pending =
        PageParameters.text(request, "pending").map(ApprovalsPage::isTrue).orElse(false);
    ApprovalCalls approvals = request.store().approvals();
    return new ApprovalsPage(
        pending, PagedList.of(request, (cursor, size) -> approvals.page(pending, cursor, size)));
  }

  public static Approval one(AuthenticatedRequest request) {
    return PageParameters.find(request, "approval", request.store().approvals()::find);
  }

  private static boolean isTrue(String text) {
    if (!text.matches("true|false")) {
      throw PipelineException.invalid(
          "Cannot use pending=" + SafeText.quote(text) + ": it is true or false.");
    }
    return text.equals("true");
  }
}
