package dev.penstock.server.internal.console;

import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.console.page.PageParameters;
import dev.penstock.server.internal.console.page.PipelinePage;
import dev.penstock.server.internal.web.ApprovalDecider;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import java.util.function.BiFunction;

/** Carries out the console's forms. Each action returns the page that shows its result. */
record FormActions(ApprovalDecider decider) {
  String decide(AuthenticatedRequest request, PostedForm form, boolean approve) {
    return PageLinks.subject(
        decider.decide(request, approve, PageParameters.id(request), form.field("reason")));
  }

  String cancel(AuthenticatedRequest request, PostedForm form) {
    return steer(request, form, "cancel", request.store().runs()::cancel);
  }

  String retry(AuthenticatedRequest request, PostedForm form) {
    return steer(request, form, "retry", request.store().runs()::retry);
  }

  String pause(AuthenticatedRequest request, PostedForm form) {
    String name = PipelinePage.find(request, CallPermission.DECIDE, "pause a pipeline").name();
    request.store().pauses().pause(name, form.reason());
    return PageLinks.pipeline(name);
  }

  String stop(AuthenticatedRequest request, PostedForm form) {
    String name = PipelinePage.find(request, CallPermission.STEER, "stop a stream").name();
    String reason = form.reason();
    return PageLinks.pipeline(
        HttpRefusal.asConflict(() -> request.store().streams().stop(name, reason)).pipelineId());
  }

  String resume(AuthenticatedRequest request, PostedForm form) {
    String name = PipelinePage.find(request, CallPermission.DECIDE, "resume a pipeline").name();
    if (!form.field("missed").matches("|skip")) {
      throw new HttpRefusal(
          400,
          "Cannot resume " + name + ": 'missed' can only be 'skip'. Send the form from its page.");
    }
    request.store().pauses().resume(name, form.find("reason"), form.find("missed").isPresent());
    return PageLinks.pipeline(name);
  }

  private static String steer(
      AuthenticatedRequest request,
      PostedForm form,
      String verb,
      BiFunction<String, String, RunRecord> change) {
    request.guard().require(CallPermission.STEER, verb + " a run");
    String runId = PageParameters.find(request, "run", request.store().runs()::find).runId();
    String reason = form.reason();
    return PageLinks.run(HttpRefusal.asConflict(() -> change.apply(runId, reason)).runId());
  }
}
