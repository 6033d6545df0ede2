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

/** Trades a token for a session, and ends one. */
final class SignInFlow {
  static final String PATH = "/sign-in";

  /** Stands in for the session while there is none, so that this form too has a proof. */
  private static final String FORM_COOKIE = "penstock_form";

  /** A fixed first segment leaves no way to name another host. */
  private static final Pattern OWN_PAGE =
      Pattern.compile("/(runs|assets|backfills|approvals|audit)([/?][\\w.~%?&=+:*-]{0,2000})?");

  private SignInFlow() {}

  static void show(Context http, Optional<String> problem) {
    String secret = formSecret(http);
    setCookie(http, FORM_COOKIE, secret, CallerCredentials.SESSION);
    PageFrame frame = new PageFrame(Optional.empty(), CsrfProtection.proof(secret), PATH);
    PageRenderer.show(
        http,
        "signIn",
        Map.of("frame", frame, "action", leadingTo(next(http)), "problem", problem));
  }

  static void submit(Context http, RequestGateway reception) throws IOException {
    PostedForm form;
    try {
      CsrfProtection.requireOwnOrigin(http);
      form = PostedForm.parse(RequestBodies.read(http, PostedForm.MAX_BYTES));
      CsrfProtection.requireProof(form, CsrfProtection.proof(formSecret(http)));
    } catch (HttpRefusal refusal) {
      reception.auditStranger(http, refusal);
      throw refusal;
    }
    setCookie(
        http,
        RequestGateway.COOKIE,
        reception.signIn(http, form.field("token")),
        CallerCredentials.SESSION);
    PageRenderer.redirect(http, next(http));
  }

  static void refuse(Context http, HttpRefusal refusal) {
    show(http.status(refusal.status()), Optional.ofNullable(refusal.getMessage()));
  }

  /** Sends the browser to the form, and from there back. */
  static void demand(Context http) {
    if (!session(http).isEmpty()) {
      setCookie(http, RequestGateway.COOKIE, "", Duration.ZERO);
    }
    PageRenderer.redirect(http, leadingTo(PageLinks.pageOf(http)));
  }

  static String signOut(AuthenticatedRequest visit) {
    new CallerCredentials(visit.unguarded()).signOut(UniqueIds.digest(session(visit.http())));
    setCookie(visit.http(), RequestGateway.COOKIE, "", Duration.ZERO);
    return PATH;
  }

  static String session(Context http) {
    return requireNonNullElse(http.cookie(RequestGateway.COOKIE), "");
  }

  /** Of a chain of proxies, the first is the one that the browser spoke to. */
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

  private static String leadingTo(String page) {
    return OWN_PAGE.matcher(page).matches() ? PageLinks.with(PATH, Map.of("next", page)) : PATH;
  }

  /** Lax, so that a link in an alert opens its page. */
  private static void setCookie(Context http, String name, String value, Duration life) {
    http.res()
        .addHeader(
            "Set-Cookie",
            "%s=%s; Path=/; Max-Age=%s; HttpOnly; SameSite=Lax%s"
                .formatted(name, value, life.toSeconds(), isSecure(http) ? "; Secure" : ""));
  }
}
