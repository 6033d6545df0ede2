package dev.penstock.server.console;

import static dev.penstock.server.console.ConsoleScenario.DAY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.ListenOptions;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;

class BrowserTest extends ConsoleTestBase {
  private Chromium browser;
  private String console;

  @BeforeAll
  void signIn(@TempDir Path profile) throws Exception {
    browser = new Chromium(profile);
    console = scene.served.url().toString();
    browser.open(console + "/runs?status=FAILED");
    browser.type("token", scene.served.token("data-steward", AccessToken.Role.APPROVER));
    browser.follow(By.id("sign-in"));

    assertThat(browser.driver.getCurrentUrl()).isEqualTo(console + "/runs?status=FAILED");
    assertThat(browser.driver.executeScript("return document.cookie")).isEqualTo("");
    assertKeptToItself();
  }

  @AfterAll
  void quit() {
    if (browser != null) {
      browser.close();
    }
  }

  @Test
  void approvesABlockedRunFromTheFirstPage() throws Exception {
    RunRecord run = scene.blocked("orders", DAY);
    browser.open(console);
    assertThat(browser.text("#approvals")).contains("id_unique: One id repeats.");

    browser.follow(By.linkText("orders 2026-07-03"));
    browser.type("decision-reason", "The supplier confirms both");
    browser.follow(By.id("approve"));

    assertThat(browser.text("#approval"))
        .contains("Approved by data-steward", "The supplier confirms both");
    assertThat(scene.reread(run).publication()).isEqualTo(Publication.PUBLISHED);
    assertThat(
            scene
                .served
                .settings()
                .home()
                .resolve("assets/gold.orders/current/day=2026-07-03/data.csv"))
        .exists();
    assertKeptToItself();
  }

  @Test
  void rejectsABlockedDayFromTheCalendarOnANarrowScreen() throws Exception {
    RunRecord run = scene.blocked("refunds", DAY);
    browser.driver.manage().window().setSize(new Dimension(500, 900));
    browser.open(console + "/assets/gold.refunds");
    assertThat(
            browser.driver.executeScript(
                "return document.documentElement.scrollWidth <= innerWidth"))
        .isEqualTo(true);
    assertThat(browser.driver.findElement(By.className("months")).getCssValue("display"))
        .isEqualTo("grid");

    browser.follow(By.cssSelector("a.day.bad"));
    browser.follow(By.cssSelector("#chosen a[href^='/runs/']"));
    browser.type("decision-reason", "They are duplicates");
    browser.follow(By.id("reject"));

    assertThat(browser.text("#approval")).contains("Rejected by data-steward");
    assertThat(scene.reread(run).publication()).isEqualTo(Publication.REJECTED);
    assertKeptToItself();
  }

  /** Another port is the same site, so the cookie does go along. This form even has the proof. */
  @Test
  void refusesAFormOfAnotherOrigin() throws Exception {
    RunRecord run = scene.blocked("payments", DAY);
    browser.open(console);
    byte[] form =
        """
        <!DOCTYPE html><link rel="icon" href="data:,">
        <form method="post" action="%s/approvals/%s/approve">
        <input name="csrf" value="%s"><input name="reason" value="Fine"><button id="send">Send</button></form>
        """
            .formatted(
                console,
                run.approvalId().orElseThrow(),
                browser.driver.findElement(By.name("csrf")).getDomAttribute("value"))
            .getBytes(UTF_8);
    HttpServer other =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    other.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, form.length);
            exchange.getResponseBody().write(form);
          }
        });
    other.start();
    String elsewhere =
        "http://" + ListenOptions.LOOPBACK + ":" + other.getAddress().getPort() + "/";
    try {
      browser.open(elsewhere);
      browser.follow(By.id("send"));
    } finally {
      other.stop(0);
    }

    assertThat(browser.requests()).contains(elsewhere);
    assertThat(browser.complaints()).singleElement().asString().contains("403");
    assertThat(browser.text("[role=alert]")).contains("it was not sent from this console");
    assertThat(scene.latest("refused.access").actor()).isEqualTo("data-steward");
    assertThat(scene.reread(run).publication()).isEqualTo(Publication.BLOCKED);
  }

  private void assertKeptToItself() {
    assertThat(browser.requests()).isNotEmpty().allMatch(url -> url.startsWith(console + "/"));
    assertThat(browser.complaints()).isEmpty();
  }
}
