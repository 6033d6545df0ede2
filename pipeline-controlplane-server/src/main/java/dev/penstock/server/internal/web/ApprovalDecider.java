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
 * Decides approvals for a caller, and publishes what this machine reaches. The events are left to
 * the server's chores, so that no request waits for a lineage backend. Thread-safe.
 *
 * <p>An id is that of an approval, or of its run, backfill or pipeline. The same decision again is
 * no error. A {@link HttpRefusal} is 404 if nothing was asked under that id, and 409 if the state
 * or policy refuses.
 */
public final class ApprovalDecider {
  private final WorkerPlugins ports;

  public ApprovalDecider(WorkerSettings settings) {
    ports = WorkerPlugins.find(List.of(), new NamedConnections(Map.of(), settings.environment()));
  }

  public Approval approve(AuthenticatedRequest visit, String id, String reason) {
    ApprovalPublisher approver = approver(visit, "approve", id, reason);
    return HttpRefusal.ofState(() -> approver.approve(id, reason));
  }

  public Approval reject(AuthenticatedRequest visit, String id, String reason) {
    ApprovalPublisher approver = approver(visit, "reject", id, reason);
    return HttpRefusal.ofState(() -> approver.reject(id, reason));
  }

  private ApprovalPublisher approver(
      AuthenticatedRequest visit, String verb, String id, String reason) {
    String action = verb + " " + SafeText.quote(id);
    visit.guard().require(CallPermission.DECIDE, action);
    NameRules.requireText("reason", reason);
    if (visit.store().approvals().find(id).isEmpty()) {
      throw new HttpRefusal(
          404, "Cannot " + action + ": no approval was asked for under that id. Check it.");
    }
    return new ApprovalPublisher(visit.store(), ports);
  }
}
