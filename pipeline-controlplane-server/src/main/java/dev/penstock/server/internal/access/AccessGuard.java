package dev.penstock.server.internal.access;

import static java.util.stream.Collectors.joining;

import dev.penstock.controlplane.internal.calls.CallRelay;
import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.runtime.internal.protocol.AccessToken;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Passes on the store calls that one token may make, and denies the others. */
public final class AccessGuard implements CallRelay {
  private final JdbcStore store;
  private final AccessToken token;

  /** The store must already act as the token's holder. */
  public AccessGuard(JdbcStore store, AccessToken token) {
    this.store = store;
    this.token = token;
  }

  @Override
  public @Nullable Object pass(StoreCall call, Map<String, Object> arguments) {
    requireRole(call);
    if (!token.scope().isWholeStore()) {
      CallSubjectFinder.of(call, arguments)
          .forEach(subject -> require(CallPermission.of(call), subject, "use " + call));
    }
    arguments.values().forEach(ArgumentValidator::check);
    return call.invoke(store, arguments);
  }

  /** Checks only the role, which is possible before the call's arguments are read. */
  public void requireRole(StoreCall call) {
    require(CallPermission.of(call), "use " + call);
  }

  /** Checks a permission. The action completes the message "Cannot ACTION". */
  public void require(CallPermission permission, String action) {
    if (permission.isHeldBy(token)) {
      return;
    }
    String cause =
        permission.roles().contains(token.role())
            ? "is limited to the pipelines " + token.scope() + ", and that concerns the whole store"
            : "has the role %s, and that needs %s"
                .formatted(
                    token.role().word(),
                    permission.roles().stream()
                        .map(AccessToken.Role::word)
                        .collect(joining(" or ")));
    throw denied("store", action, cause);
  }

  /**
   * Checks a permission on one subject. An unknown subject passes, so that the store can report it.
   * Any token may read an asset with no producer; changing it takes a scope that covers its name.
   */
  public void require(CallPermission permission, CallSubject subject, String action) {
    require(permission, action);
    if (token.scope().isWholeStore()) {
      return;
    }
    boolean changesAsset =
        subject.kind() == CallSubject.Kind.ASSET && permission != CallPermission.READ;
    Optional<String> owner =
        subject.pipeline(store).or(() -> Optional.of(subject.id()).filter(name -> changesAsset));
    if (owner.isPresent() && !token.scope().covers(owner.get())) {
      throw denied(
          subject.id(),
          action,
          "is limited to the pipelines %s, and %s is outside those"
              .formatted(token.scope(), subject));
    }
  }

  private AccessDeniedException denied(String subject, String action, String cause) {
    return new AccessDeniedException(
        subject,
        "Cannot %s: the token of %s %s. Ask an admin for another token."
            .formatted(action, token.name(), cause));
  }
}
