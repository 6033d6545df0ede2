package dev.penstock.server.internal.console;

import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.access.Permission;
import dev.penstock.server.internal.web.Decisions;
import dev.penstock.server.internal.web.Refusal;
import dev.penstock.server.internal.web.Visit;
import java.util.function.BiFunction;

/** What the forms do. Each returns the page that shows the result. */
record Actions(Decisions decisions) {
  String approve(Visit visit, Form form) {
    return Links.subject(decisions.approve(visit, Asked.id(visit), form.field("reason")));
  }

  String reject(Visit visit, Form form) {
    return Links.subject(decisions.reject(visit, Asked.id(visit), form.field("reason")));
  }

  String cancel(Visit visit, Form form) {
    return steer(visit, form, "cancel", visit.store().runs()::cancel);
  }

  String retry(Visit visit, Form form) {
    return steer(visit, form, "retry", visit.store().runs()::retry);
  }

  private static String steer(
      Visit visit, Form form, String verb, BiFunction<String, String, RunRecord> change) {
    visit.guard().require(Permission.STEER, verb + " a run");
    String runId = Asked.find(visit, "run", visit.store().runs()::find).runId();
    String reason = form.reason();
    return Links.run(Refusal.ofState(() -> change.apply(runId, reason)).runId());
  }
}
