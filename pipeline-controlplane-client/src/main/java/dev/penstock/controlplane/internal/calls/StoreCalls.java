package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.Audit;
import java.util.List;

/**
 * A store in the form that crosses a network. Each abstract method of a part is a {@link
 * StoreCall}; default methods run in the client. The names of parts, methods, parameters and record
 * components are on the wire, so they must never change.
 */
public interface StoreCalls extends RuntimeStore {
  @Override
  RunCalls runs();

  @Override
  AssetCalls assets();

  @Override
  DeploymentCalls deployments();

  @Override
  ApprovalCalls approvals();

  @Override
  BackfillCalls backfills();

  AuditCalls log();

  GreetingCalls greeting();

  @Override
  default Audit audit() {
    return new FilteredAudit(log(), List.of());
  }
}
