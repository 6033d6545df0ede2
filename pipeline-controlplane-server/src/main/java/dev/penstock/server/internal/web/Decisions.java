package dev.penstock.server.internal.web;

import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.recovery.ApprovalPublisher;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.store.Approval;
import dev.penstock.server.internal.access.Permission;
import java.util.List;
import java.util.Map;

/**
 * Decides approvals for a caller, and publishes what this machine reaches. The events are left to
 * the server's chores, so that no request waits for a lineage backend. Thread-safe.
 *
 * <p>An id is that of an approval, or of its run, backfill or pipeline. The same decision again is
 * no error. A {@link Refusal} is 404 if nothing was asked under that id, and 409 if the state or
 * policy refuses.
 */
public final class Decisions {
  private final WorkerPlugins ports;

  public Decisions(WorkerSettings settings) {
    ports = WorkerPlugins.find(List.of(), new NamedConnections(Map.of(), settings.environment()));
  }

  public Approval approve(Visit visit, String id, String reason) {
    ApprovalPublisher approver = approver(visit, "approve", id, reason);
    return Refusal.ofState(() -> approver.approve(id, reason));
  }

  public Approval reject(Visit visit, String id, String reason) {
    ApprovalPublisher approver = approver(visit, "reject", id, reason);
    return Refusal.ofState(() -> approver.reject(id, reason));
  }

  private ApprovalPublisher approver(Visit visit, String verb, String id, String reason) {
    String action = verb + " " + SafeText.quote(id);
    visit.guard().require(Permission.DECIDE, action);
    NameRules.requireText("reason", reason);
    if (visit.store().approvals().find(id).isEmpty()) {
      throw new Refusal(
          404, "Cannot " + action + ": no approval was asked for under that id. Check it.");
    }
    return new ApprovalPublisher(visit.store(), ports);
  }
}
