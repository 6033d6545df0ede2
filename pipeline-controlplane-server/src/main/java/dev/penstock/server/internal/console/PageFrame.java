package dev.penstock.server.internal.console;

import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import io.javalin.http.Context;
import java.util.Optional;

/**
 * What every page knows of its visitor.
 *
 * @param token empty until someone has signed in
 * @param proof what a form must send back
 */
public record PageFrame(Optional<AccessToken> token, String proof, String path) {
  private static final String ATTRIBUTE = PageFrame.class.getName();

  /** Also keeps it with the request, for the page that tells of a refusal. */
  static PageFrame enter(AuthenticatedRequest visit) {
    Context http = visit.http();
    PageFrame frame =
        new PageFrame(
            Optional.of(visit.token()),
            CsrfProtection.proof(SignInFlow.session(http)),
            http.path());
    http.attribute(ATTRIBUTE, frame);
    return frame;
  }

  static PageFrame of(Context http) {
    return Optional.ofNullable(http.<PageFrame>attribute(ATTRIBUTE))
        .orElseGet(() -> new PageFrame(Optional.empty(), "", http.path()));
  }

  public boolean isUnder(String section) {
    return path.equals(section) || path.startsWith(section + "/");
  }

  public boolean mayDecide() {
    return token.filter(CallPermission.DECIDE::isHeldBy).isPresent();
  }

  public boolean maySteer() {
    return token.filter(CallPermission.STEER::isHeldBy).isPresent();
  }
}
