package dev.penstock.server.internal.console;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.controlplane.internal.jdbc.token.CallerCredentials;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import dev.penstock.server.internal.web.RequestBodies;
import dev.penstock.server.internal.web.RequestGateway;
import io.javalin.http.Context;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Signs a browser in by exchanging a token for a session cookie, and signs it out. */
final class SignInFlow {
  static final String PATH = "/sign-in";

  /** Before there is a session, the sign-in form derives its CSRF token from this cookie. */
  private static final String FORM_COOKIE = "penstock_form";

  /** The pages to return to. The fixed first segment prevents a redirect to another host. */
  private static final Pattern OWN_PAGE =
      Pattern.compile(
          "/(pipelines|runs|assets|graph|search|pools|cost|backfills|approvals|audit)([/?][\\w.~%?&=+:*-]{0,2000})?");

  private SignInFlow() {}

  static void show(Context http, Optional<String> problem) {
    String secret = formSecret(http);
    setCookie(http, FORM_COOKIE, secret, CallerCredentials.SESSION);
    PageFrame frame = new PageFrame(Optional.empty(), CsrfProtection.proof(secret), PATH);
    PageRenderer.show(
        http,
        "signIn",
        Map.of("frame", frame, "action", formReturningTo(next(http)), "problem", problem));
  }

  static void submit(Context http, RequestGateway gateway) throws IOException {
    PostedForm form;
    try {
      CsrfProtection.requireOwnOrigin(http);
      form = PostedForm.parse(RequestBodies.read(http, PostedForm.MAX_BYTES));
      CsrfProtection.requireProof(form, CsrfProtection.proof(formSecret(http)));
    } catch (HttpRefusal refusal) {
      gateway.auditAnonymous(http, refusal);
      throw refusal;
    }
    setCookie(
        http,
        RequestGateway.COOKIE,
        gateway.signIn(http, form.field("token")),
        CallerCredentials.SESSION);
    PageRenderer.redirect(http, next(http));
  }

  static void refuse(Context http, HttpRefusal refusal) {
    show(http.status(refusal.status()), Optional.ofNullable(refusal.getMessage()));
  }

  /** Redirects to the sign-in form, which then returns to the requested page. */
  static void redirectToForm(Context http) {
    if (!session(http).isEmpty()) {
      setCookie(http, RequestGateway.COOKIE, "", Duration.ZERO);
    }
    PageRenderer.redirect(http, formReturningTo(PageLinks.pageOf(http)));
  }

  static String signOut(AuthenticatedRequest request) {
    new CallerCredentials(request.unguarded().database())
        .signOut(UniqueIds.digest(session(request.http())));
    setCookie(request.http(), RequestGateway.COOKIE, "", Duration.ZERO);
    return PATH;
  }

  static String session(Context http) {
    return requireNonNullElse(http.cookie(RequestGateway.COOKIE), "");
  }

  /** Behind a chain of proxies, only the first X-Forwarded-Proto is the browser's own. */
  static boolean isSecure(Context http) {
    return http.req().isSecure()
        || requireNonNullElse(http.header("X-Forwarded-Proto"), "").matches("(?i)https\\s*(,.*)?");
  }

  private static String formSecret(Context http) {
    return Optional.ofNullable(http.cookie(FORM_COOKIE))
        .filter(AccessToken::isSecret)
        .orElseGet(AccessToken::newSecret);
  }

  private static String next(Context http) {
    return Optional.ofNullable(http.queryParam("next"))
        .filter(OWN_PAGE.asMatchPredicate())
        .orElse("/");
  }

  private static String formReturningTo(String page) {
    return OWN_PAGE.matcher(page).matches() ? PageLinks.with(PATH, Map.of("next", page)) : PATH;
  }

  /** The cookie is SameSite=Lax, so that a link in an alert opens its page signed in. */
  private static void setCookie(Context http, String name, String value, Duration life) {
    http.res()
        .addHeader(
            "Set-Cookie",
            "%s=%s; Path=/; Max-Age=%s; HttpOnly; SameSite=Lax%s"
                .formatted(name, value, life.toSeconds(), isSecure(http) ? "; Secure" : ""));
  }
}
