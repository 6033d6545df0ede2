package dev.penstock.server.internal.console;

import dev.penstock.controlplane.internal.calls.ApprovalCalls;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.server.internal.web.Visit;

/** Approvals, newest first: those that wait, or all. */
public record ApprovalsPage(boolean pending, Listing<Approval> approvals) {
  public static ApprovalsPage of(Visit visit) {
    boolean pending = Asked.text(visit, "pending").map(ApprovalsPage::isTrue).orElse(false);
    ApprovalCalls approvals = visit.store().approvals();
    return new ApprovalsPage(
        pending, Listing.of(visit, (cursor, size) -> approvals.page(pending, cursor, size)));
  }

  public static Approval one(Visit visit) {
    return Asked.find(visit, "approval", visit.store().approvals()::find);
  }

  private static boolean isTrue(String text) {
    if (!text.matches("true|false")) {
      throw PipelineException.invalid(
          "Cannot use pending=" + SafeText.quote(text) + ": it is true or false.");
    }
    return text.equals("true");
  }
}
