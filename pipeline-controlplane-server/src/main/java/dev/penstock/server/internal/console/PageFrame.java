package dev.penstock.server.internal.console;

import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.console.query.RunActivity;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import io.javalin.http.Context;
import java.util.Optional;

/**
 * The visitor and the path, which the layout of every page needs.
 *
 * @param token empty until someone has signed in
 * @param proof the CSRF token that a form must send back
 * @param activity whether the browser should keep the page up to date
 */
public record PageFrame(
    Optional<AccessToken> token, String proof, String path, RunActivity activity) {
  private static final String ATTRIBUTE = PageFrame.class.getName();

  PageFrame(Optional<AccessToken> token, String proof, String path) {
    this(token, proof, path, RunActivity.NONE);
  }

  /** Makes the frame, and keeps it with the request in case an error page needs it. */
  static PageFrame enter(AuthenticatedRequest request) {
    Context http = request.http();
    PageFrame frame =
        new PageFrame(
            Optional.of(request.token()),
            CsrfProtection.proof(SignInFlow.session(http)),
            http.path());
    http.attribute(ATTRIBUTE, frame);
    return frame;
  }

  static PageFrame of(Context http) {
    return Optional.ofNullable(http.<PageFrame>attribute(ATTRIBUTE))
        .orElseGet(() -> new PageFrame(Optional.empty(), "", http.path()));
  }

  PageFrame with(RunActivity seen) {
    return new PageFrame(token, proof, path, seen);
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
