package dev.penstock.server.internal.console;

import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.server.internal.access.Permission;
import dev.penstock.server.internal.web.Visit;
import io.javalin.http.Context;
import java.util.Optional;

/**
 * What every page knows of its visitor.
 *
 * @param token empty until someone has signed in
 * @param proof what a form must send back
 */
public record Frame(Optional<AccessToken> token, String proof, String path) {
  private static final String ATTRIBUTE = Frame.class.getName();

  /** Also keeps it with the request, for the page that tells of a refusal. */
  static Frame enter(Visit visit) {
    Context http = visit.http();
    Frame frame =
        new Frame(Optional.of(visit.token()), CrossSite.proof(SignIn.session(http)), http.path());
    http.attribute(ATTRIBUTE, frame);
    return frame;
  }

  static Frame of(Context http) {
    return Optional.ofNullable(http.<Frame>attribute(ATTRIBUTE))
        .orElseGet(() -> new Frame(Optional.empty(), "", http.path()));
  }

  public boolean isUnder(String section) {
    return path.equals(section) || path.startsWith(section + "/");
  }

  public boolean mayDecide() {
    return token.filter(Permission.DECIDE::isHeldBy).isPresent();
  }

  public boolean maySteer() {
    return token.filter(Permission.STEER::isHeldBy).isPresent();
  }
}
