package dev.penstock.server.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.internal.text.UniqueIds;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;

/** Renders pages with their security headers. The precompiled templates escape their input. */
public final class PageRenderer {
  /** The styles are inlined, so that the sign-in form needs no other route without a token. */
  public static final String STYLE =
      resource("base.css") + resource("parts.css") + resource("figures.css");

  static final String SCRIPT_PATH = "/console.js";

  private static final String SCRIPT = resource("console.js");

  /** The policy allows the one script that has this hash, and no other from any address. */
  public static final String SCRIPT_HASH = hash(SCRIPT);

  /** The address changes with the script, so that browsers may keep it. */
  public static final String SCRIPT_LINK =
      SCRIPT_PATH + "?v=" + UniqueIds.digest(SCRIPT).substring(0, 12);

  private static final String POLICY =
      "default-src 'none'; style-src '%s'; script-src '%s'; connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
          .formatted(hash(STYLE), SCRIPT_HASH);

  private static final TemplateEngine TEMPLATES =
      TemplateEngine.createPrecompiled(
          null,
          ContentType.Html,
          PageRenderer.class.getClassLoader(),
          PageRenderer.class.getPackageName() + ".jte");

  private PageRenderer() {}

  static void show(Context http, String template, Map<String, Object> parameters) {
    StringOutput html = new StringOutput();
    TEMPLATES.render(template + ".jte", parameters, html);
    withSecurityHeaders(http)
        .contentType("text/html; charset=utf-8")
        .result(html.toString().getBytes(UTF_8));
  }

  static void script(Context http) {
    withSecurityHeaders(http)
        .header("Cache-Control", "private, max-age=86400")
        .contentType("text/javascript; charset=utf-8")
        .result(SCRIPT.getBytes(UTF_8));
  }

  static void redirect(Context http, String path) {
    withSecurityHeaders(http).status(303).header("Location", path);
  }

  private static Context withSecurityHeaders(Context http) {
    // With no-referrer, browsers would hide the origin of the console's own forms.
    return http.header("Content-Security-Policy", POLICY)
        .header("Referrer-Policy", "same-origin")
        .header("Cross-Origin-Resource-Policy", "same-origin");
  }

  private static String hash(String text) {
    return "sha256-"
        + Base64.getEncoder().encodeToString(HexFormat.of().parseHex(UniqueIds.digest(text)));
  }

  /** Drops carriage returns, since a browser does so before it hashes a style for the policy. */
  private static String resource(String name) {
    try (InputStream in = requireNonNull(PageRenderer.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
