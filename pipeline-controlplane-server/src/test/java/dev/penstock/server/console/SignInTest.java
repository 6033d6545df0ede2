package dev.penstock.server.console;

import static dev.penstock.server.console.ConsoleVisitor.OWN_SITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.jdbc.token.CallerCredentials;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.server.internal.web.HttpRoute;
import dev.penstock.server.internal.web.RequestGateway;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignInTest extends ConsoleTestBase {
  @Test
  void everyRouteButTheFormSendsAStrangerThere() {
    List<HttpRoute> pages =
        scene.served.server().routes().stream()
            .filter(route -> route.credential() == HttpRoute.RequiredCredential.SESSION)
            .toList();

    assertThat(pages).hasSizeGreaterThan(10);
    for (HttpRoute route : pages) {
      String path = route.path().replace("{id}", "x");
      ConsoleVisitor.Reply reply =
          route.method().name().equals("GET")
              ? scene.stranger().get(path)
              : scene.stranger().post(path, "", OWN_SITE);
      assertThat(reply.location()).as("%s", route).startsWith("/sign-in");
    }
    assertThat(scene.stranger().open("/sign-in").text())
        .contains("pipeline tokens create NAME --role approver");
  }

  @Test
  void leadsBackToThePageThatWasWanted() {
    ConsoleVisitor visitor = scene.stranger();
    String form = visitor.get("/runs?status=FAILED&pipeline=a%20b").location();

    assertThat(visitor.open(form).all("<form[^>]* action=\"([^\"]*)\"")).containsExactly(form);
    assertThat(visitor.signIn(form, " " + token() + "\n").location())
        .isEqualTo("/runs?status=FAILED&pipeline=a%20b");
    assertThat(visitor.open("/").text()).contains("analyst reader");
    assertThat(scene.latest("console.signed_in").actor()).isEqualTo("analyst");
    assertThat(scene.stranger().post("/runs/r-1/cancel", "", OWN_SITE).location())
        .isEqualTo("/sign-in?next=%2Fruns%2Fr-1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://other.example/",
        "//other.example",
        "/\\other.example",
        "/runs/..//other.example",
        "/runs\r\nSet-Cookie: a=b",
        "javascript:1",
        "/api/v1/runs"
      })
  void leadsNowhereElse(String next) {
    String form = "/sign-in?next=" + URLEncoder.encode(next, UTF_8);

    assertThat(scene.stranger().signIn(form, token()).location()).isEqualTo("/");
  }

  @Test
  void theCookieIsNotTheTokenAndIsSecureBehindHttps() {
    String token = token();
    ConsoleVisitor visitor = scene.stranger();
    Map<String, String> form = Map.of("csrf", visitor.proofOn("/sign-in"), "token", token);

    assertThat(
            visitor
                .post("/sign-in", form, OWN_SITE)
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow())
        .matches("penstock_session=[\\w-]+; Path=/; Max-Age=43200; HttpOnly; SameSite=Lax")
        .doesNotContain(token);
    assertThat(
            visitor
                .post(
                    "/sign-in",
                    form,
                    "Origin",
                    "https://" + scene.served.url().getAuthority(),
                    "X-Forwarded-Proto",
                    "https")
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow())
        .startsWith("penstock_session=")
        .endsWith("; Secure");
    visitor.cookies.put(RequestGateway.COOKIE, token);
    assertThat(visitor.get("/").location()).isEqualTo("/sign-in");
  }

  @Test
  void anUnknownTokenGetsTheFormAgainAndIsNotEchoed() {
    String unknown = AccessToken.newSecret();
    ConsoleVisitor visitor = scene.stranger();

    ConsoleVisitor.Reply reply = visitor.signIn("/sign-in", unknown);

    assertThat(reply.status()).isEqualTo(401);
    assertThat(reply.html())
        .contains("this store does not know it", "name=\"token\"")
        .doesNotContain(unknown);
    assertThat(visitor.cookies).doesNotContainKey(RequestGateway.COOKIE);
  }

  @Test
  void theFormItselfIsRefusedFromAnotherSiteOrBrowser() {
    ConsoleVisitor visitor = scene.stranger();
    Map<String, String> form = Map.of("csrf", visitor.proofOn("/sign-in"), "token", token());

    assertThat(visitor.post("/sign-in", form, "Sec-Fetch-Site", "same-site").status())
        .isEqualTo(403);
    assertThat(scene.latest("refused.access").detail())
        .startsWith("POST /sign-in")
        .contains("not sent from this console");
    assertThat(scene.stranger().post("/sign-in", form, OWN_SITE).status()).isEqualTo(403);
    assertThat(scene.latest("refused.access").detail()).contains("not of this browser's session");
    assertThat(visitor.cookies).doesNotContainKey(RequestGateway.COOKIE);
  }

  @Test
  void aSessionEndsWithSigningOutWithItsTimeOrWithItsToken() {
    ConsoleVisitor leaving = reader();
    ConsoleVisitor copy = scene.stranger();
    copy.cookies.putAll(leaving.cookies);
    assertThat(leaving.submit("/sign-out", "").location()).isEqualTo("/sign-in");
    assertThat(leaving.cookies).doesNotContainKey(RequestGateway.COOKIE);
    assertThat(copy.get("/").location()).isEqualTo("/sign-in");

    ConsoleVisitor revoked = scene.signedIn("contractor", AccessToken.Role.READER);
    scene.served.direct().tokens().revoke("contractor", "The contract has ended");
    assertThat(revoked.get("/").location()).isEqualTo("/sign-in");

    ConsoleVisitor late = reader();
    scene.pass(CallerCredentials.SESSION);
    assertThat(late.get("/").location()).isEqualTo("/sign-in");
    assertThat(late.cookies).doesNotContainKey(RequestGateway.COOKIE);
  }

  @Test
  void pagesAndRefusalsAllowOneScriptAndNoFrame() {
    ConsoleVisitor visitor = reader();

    for (String path : List.of("/sign-in", "/", "/runs/none")) {
      ConsoleVisitor.Reply reply = visitor.get(path);
      assertThat(reply.headers().firstValue("Content-Security-Policy").orElseThrow())
          .startsWith("default-src 'none';")
          .contains("frame-ancestors 'none'", "form-action 'self'")
          .containsPattern("script-src 'sha256-[^ ]*';")
          .doesNotContain("unsafe");
      assertThat(reply.headers().firstValue("Referrer-Policy")).contains("same-origin");
      assertThat(reply.headers().firstValue("Cache-Control")).contains("no-store");
    }
  }

  private String token() {
    return scene.served.token("analyst", AccessToken.Role.READER);
  }
}
