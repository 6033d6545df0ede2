package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.calls.ApprovalCalls;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.server.internal.web.AuthenticatedRequest;

/** Approvals, newest first: those that wait, or all. */
public record ApprovalsPage(boolean pending, PagedList<Approval> approvals) {
  public static ApprovalsPage of(AuthenticatedRequest visit) {
    boolean pending =
        PageParameters.text(visit, "pending").map(ApprovalsPage::isTrue).orElse(false);
    ApprovalCalls approvals = visit.store().approvals();
    return new ApprovalsPage(
        pending, PagedList.of(visit, (cursor, size) -> approvals.page(pending, cursor, size)));
  }

  public static Approval one(AuthenticatedRequest visit) {
    return PageParameters.find(visit, "approval", visit.store().approvals()::find);
  }

  private static boolean isTrue(String text) {
    if (!text.matches("true|false")) {
      throw PipelineException.invalid(
          "Cannot use pending=" + SafeText.quote(text) + ": it is true or false.");
    }
    return text.equals("true");
  }
}
