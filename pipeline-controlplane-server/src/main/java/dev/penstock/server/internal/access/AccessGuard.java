package dev.penstock.server.internal.access;

import static java.util.stream.Collectors.joining;

import dev.penstock.controlplane.internal.calls.Call;
import dev.penstock.controlplane.internal.calls.Relay;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.query.CallSubject;
import dev.penstock.runtime.internal.protocol.AccessToken;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Passes on to the store the calls that one token may make, and throws {@link
 * AccessDeniedException} for the rest.
 */
public final class AccessGuard implements Relay {
  private final JdbcStore store;
  private final AccessToken token;

  /** The store is already that of the token's holder. */
  public AccessGuard(JdbcStore store, AccessToken token) {
    this.store = store;
    this.token = token;
  }

  @Override
  public @Nullable Object pass(Call call, Map<String, Object> arguments) {
    requireRole(call);
    if (!token.scope().isWholeStore()) {
      CallSubjectFinder.of(call, arguments)
          .forEach(subject -> require(CallPermission.of(call), subject, "use " + call));
    }
    arguments.values().forEach(ArgumentValidator::check);
    return call.invoke(store, arguments);
  }

  /** The part of the check that needs no arguments, so that it can come before they are read. */
  public void requireRole(Call call) {
    require(CallPermission.of(call), "use " + call);
  }

  /** The action continues "Cannot ". */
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
   * As {@link #require(Permission, String)}, for one thing. What the store does not have is left to
   * it to say so. An asset that no pipeline produces is anyone's to read, and counts for a change
   * as a pipeline of its own name.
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
