package dev.penstock.server.internal.access;

import static dev.penstock.runtime.internal.protocol.AccessToken.Role.ADMIN;
import static dev.penstock.runtime.internal.protocol.AccessToken.Role.APPROVER;
import static dev.penstock.runtime.internal.protocol.AccessToken.Role.READER;
import static dev.penstock.runtime.internal.protocol.AccessToken.Role.WORKER;
import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.runtime.internal.protocol.AccessToken;
import java.util.List;

/** A kind of call, and the roles that may make it. */
public enum CallPermission {
  READ(READER, WORKER, APPROVER, ADMIN),
  /** Reads what jobs printed, which may quote their data. */
  READ_LOGS(WORKER, APPROVER, ADMIN),
  /** Runs jobs. */
  WORK(WORKER, ADMIN),
  /** Starts and stops runs, and finishes publications that were decided. */
  STEER(WORKER, APPROVER, ADMIN),
  /** Approves and rejects requests, settles effects, and invalidates data. */
  DECIDE(APPROVER, ADMIN),
  /** Deploys pipelines, and changes who owns an asset. */
  ADMINISTER(ADMIN),
  /** Changes the whole store, so a token that is limited to some pipelines never has it. */
  OWN_STORE(ADMIN);

  // The list is unmodifiable.
  @SuppressWarnings("ImmutableEnumChecker")
  private final List<AccessToken.Role> roles;

  CallPermission(AccessToken.Role... roles) {
    this.roles = List.of(roles);
  }

  public List<AccessToken.Role> roles() {
    return roles;
  }

  public boolean isHeldBy(AccessToken token) {
    return roles.contains(token.role()) && (this != OWN_STORE || token.scope().isWholeStore());
  }

  /** Fails for a call that {@link PermissionTable} does not list, so a new call is never open. */
  public static CallPermission of(StoreCall call) {
    return requireNonNull(PermissionTable.BY_CALL.get(call.name()), call.name());
  }
}
