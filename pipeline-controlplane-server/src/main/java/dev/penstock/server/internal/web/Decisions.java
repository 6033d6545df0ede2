package dev.penstock.server.internal.web;

import dev.penstock.runtime.internal.jdbc.Connections;
import dev.penstock.runtime.internal.launch.Settings;
import dev.penstock.runtime.internal.model.Names;
import dev.penstock.runtime.internal.run.Approver;
import dev.penstock.runtime.internal.run.Ports;
import dev.penstock.runtime.internal.text.Plain;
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
  private final Ports ports;

  public Decisions(Settings settings) {
    ports = Ports.find(List.of(), new Connections(Map.of(), settings.environment()));
  }

  public Approval approve(Visit visit, String id, String reason) {
    Approver approver = approver(visit, "approve", id, reason);
    return Refusal.ofState(() -> approver.approve(id, reason));
  }

  public Approval reject(Visit visit, String id, String reason) {
    Approver approver = approver(visit, "reject", id, reason);
    return Refusal.ofState(() -> approver.reject(id, reason));
  }

  private Approver approver(Visit visit, String verb, String id, String reason) {
    String action = verb + " " + Plain.quote(id);
    visit.guard().require(Permission.DECIDE, action);
    Names.requireText("reason", reason);
    if (visit.store().approvals().find(id).isEmpty()) {
      throw new Refusal(
          404, "Cannot " + action + ": no approval was asked for under that id. Check it.");
    }
    return new Approver(visit.store(), ports);
  }
}
