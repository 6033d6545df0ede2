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
  public static final String STYLE = style("base.css") + style("parts.css") + style("figures.css");

  private static final String POLICY =
      "default-src 'none'; style-src 'sha256-%s'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
          .formatted(
              Base64.getEncoder().encodeToString(HexFormat.of().parseHex(UniqueIds.digest(STYLE))));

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

  static void redirect(Context http, String path) {
    withSecurityHeaders(http).status(303).header("Location", path);
  }

  private static Context withSecurityHeaders(Context http) {
    // With no-referrer, browsers would hide the origin of the console's own forms.
    return http.header("Content-Security-Policy", POLICY)
        .header("Referrer-Policy", "same-origin")
        .header("Cross-Origin-Resource-Policy", "same-origin");
  }

  /** Drops carriage returns, since a browser does so before it hashes a style for the policy. */
  private static String style(String name) {
    try (InputStream in = requireNonNull(PageRenderer.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
