package dev.penstock.server.internal.access;

import static dev.penstock.runtime.internal.protocol.AccessToken.Role.ADMIN;
import static dev.penstock.runtime.internal.protocol.AccessToken.Role.APPROVER;
import static dev.penstock.runtime.internal.protocol.AccessToken.Role.READER;
import static dev.penstock.runtime.internal.protocol.AccessToken.Role.WORKER;
import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.calls.Call;
import dev.penstock.runtime.internal.protocol.AccessToken;
import java.util.List;

/** A kind of call, and the roles that may make it. */
public enum CallPermission {
  READ(READER, WORKER, APPROVER, ADMIN),
  /** To run jobs. */
  WORK(WORKER, ADMIN),
  /** To start and stop runs, and to finish what was decided. */
  STEER(WORKER, APPROVER, ADMIN),
  /** To judge data and requests. */
  DECIDE(APPROVER, ADMIN),
  /** To say what pipelines are, and what they own. */
  ADMINISTER(ADMIN),
  /** For what is no one pipeline's, so that a token which is limited to some will not do. */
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

  /** Fails for a call that {@link PermissionTable} does not list, so a new one is never open. */
  public static CallPermission of(Call call) {
    return requireNonNull(PermissionTable.BY_CALL.get(call.name()), call.name());
  }
}
