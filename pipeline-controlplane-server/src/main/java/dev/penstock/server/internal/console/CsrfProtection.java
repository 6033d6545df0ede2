package dev.penstock.server.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.server.internal.web.HttpRefusal;
import io.javalin.http.Context;
import java.security.MessageDigest;

/**
 * Refuses forms that other sites submit. SameSite cookies are not enough, since another port or
 * subdomain counts as the same site.
 */
final class CsrfProtection {
  private CsrfProtection() {}

  /** Derives a form's CSRF token. The prefix keeps it unlike the digest that the store holds. */
  static String proof(String cookieSecret) {
    return UniqueIds.digest("csrf " + cookieSecret);
  }

  /** Falls back on Origin, since browsers omit Sec-Fetch-Site over plain HTTP beyond loopback. */
  static void requireOwnOrigin(Context http) {
    String site = http.header("Sec-Fetch-Site");
    String own = (SignInFlow.isSecure(http) ? "https://" : "http://") + http.header("Host");
    if (site == null ? !own.equalsIgnoreCase(http.header("Origin")) : !site.equals("same-origin")) {
      throw new HttpRefusal(
          403,
          "Cannot take that form: it was not sent from this console. Nothing was changed. Open the page here, and send it again.");
    }
  }

  static void requireProof(PostedForm form, String expected) {
    if (!MessageDigest.isEqual(form.field("csrf").getBytes(UTF_8), expected.getBytes(UTF_8))) {
      throw new HttpRefusal(
          403,
          "Cannot take that form: it is not of this browser's session. Nothing was changed. Load the page again, and send it from there.");
    }
  }
}
