package dev.penstock.server.internal.web;

import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.recovery.ApprovalPublisher;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.store.Approval;
import dev.penstock.server.internal.access.CallPermission;
import java.util.List;
import java.util.Map;

/**
 * Decides approvals for a caller, and publishes to the sinks that this machine reaches. Events are
 * delivered in the background, so that no request waits for a lineage backend. It is thread-safe.
 *
 * <p>An id is that of an approval, or of its run, backfill or pipeline. Repeating a decision is not
 * an error. The status is 404 for an unknown id, and 409 if the state or the policy refuses.
 */
public final class ApprovalDecider {
  private final WorkerPlugins plugins;

  public ApprovalDecider(WorkerSettings settings) {
    plugins = WorkerPlugins.find(List.of(), new NamedConnections(Map.of(), settings.environment()));
  }

  public Approval decide(AuthenticatedRequest request, boolean approve, String id, String reason) {
    String action = (approve ? "approve " : "reject ") + SafeText.quote(id);
    request.guard().require(CallPermission.DECIDE, action);
    NameRules.requireText("reason", reason);
    if (request.store().approvals().find(id).isEmpty()) {
      throw new HttpRefusal(
          404, "Cannot " + action + ": no approval was asked for under that id. Check it.");
    }
    ApprovalPublisher approver = new ApprovalPublisher(request.store(), plugins);
    return HttpRefusal.asConflict(
        () -> approve ? approver.approve(id, reason) : approver.reject(id, reason));
  }
}
