package dev.penstock.server.internal.console;

import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.console.page.PageParameters;
import dev.penstock.server.internal.web.ApprovalDecider;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import java.util.function.BiFunction;

/** What the forms do. Each returns the page that shows the result. */
record FormActions(ApprovalDecider decisions) {
  String approve(AuthenticatedRequest visit, PostedForm form) {
    return PageLinks.subject(
        decisions.approve(visit, PageParameters.id(visit), form.field("reason")));
  }

  String reject(AuthenticatedRequest visit, PostedForm form) {
    return PageLinks.subject(
        decisions.reject(visit, PageParameters.id(visit), form.field("reason")));
  }

  String cancel(AuthenticatedRequest visit, PostedForm form) {
    return steer(visit, form, "cancel", visit.store().runs()::cancel);
  }

  String retry(AuthenticatedRequest visit, PostedForm form) {
    return steer(visit, form, "retry", visit.store().runs()::retry);
  }

  private static String steer(
      AuthenticatedRequest visit,
      PostedForm form,
      String verb,
      BiFunction<String, String, RunRecord> change) {
    visit.guard().require(CallPermission.STEER, verb + " a run");
    String runId = PageParameters.find(visit, "run", visit.store().runs()::find).runId();
    String reason = form.reason();
    return PageLinks.run(HttpRefusal.ofState(() -> change.apply(runId, reason)).runId());
  }
}
