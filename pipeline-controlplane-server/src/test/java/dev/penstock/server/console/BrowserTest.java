package dev.penstock.server.console;

import static dev.penstock.server.console.ConsoleScenario.DAY;
import static dev.penstock.server.console.ConsoleScenario.fails;
import static dev.penstock.server.console.ConsoleScenario.pipeline;
import static dev.penstock.server.console.ConsoleScenario.reports;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.ListenOptions;
import dev.penstock.server.internal.StoreServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.WindowType;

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

  @BeforeEach
  void widen() {
    browser.driver.manage().window().setSize(new Dimension(1280, 700));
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

    browser.type("decision-reason", "They are duplicates");
    browser.follow(By.id("reject"));

    assertThat(browser.text("#approval")).contains("Rejected by data-steward");
    assertThat(scene.reread(run).publication()).isEqualTo(Publication.REJECTED);
    assertKeptToItself();
  }

  @Test
  void aFailedDayOfADeployedPipelineIsRetriedFromItsCalendarAndRuns() throws Exception {
    Definition invoices = scene.script("invoices");
    scene.deploy(invoices);
    scene.run(RunRequest.builder(invoices).date(DAY), reports(1));
    scene.run(
        RunRequest.builder(invoices).date(DAY).reprocess("Late rows"), fails("It is cut short."));
    browser.open(console + "/assets/gold.invoices");

    browser.follow(By.cssSelector("a.day.bad"));
    assertThat(browser.text(".callout")).contains("It is cut short.");
    browser.type("retry-reason", "It is whole now");
    browser.follow(By.id("retry"));
    scene.work(reports(1), "invoices");

    // This is the one wait for the page's own timer.
    browser.await("document.querySelector('.title').innerText.includes('Published')");
    assertKeptToItself();
  }

  @Test
  void aRetryThatNoWorkerWillTakeNamesItsCommandAndNeedsAttention() throws Exception {
    RunRecord run = scene.run(RunRequest.builder(scene.script("by-hand")).date(DAY), fails("No."));
    browser.open(console + "/runs/" + run.runId());
    assertThat(browser.text("#retry")).contains("pipeline runs launch");

    browser.type("retry-reason", "Again");
    browser.follow(By.id("retry"));

    String command = "pipeline runs launch " + scene.store.runs().list("by-hand", 1).get(0).runId();
    assertThat(browser.text(".callout .command")).isEqualTo(command);
    browser.follow(By.linkText("Attention"));
    assertThat(browser.text("#stuck")).contains("by-hand 2026-07-03", command);
  }

  @Test
  void aBackfillSaysWhatItDidNotPublishUntilARetryHas() throws Exception {
    Definition history = scene.script("history");
    scene.deploy(history);
    Backfill backfill =
        scene.runtime.backfill(
            BackfillRequest.builder(history, DAY, DAY.plusDays(2)).build(),
            run ->
                List.of(reports(1), fails("No."), ConsoleScenario.failsCheck("id_unique", "No."))
                    .get(run.context().date().getDayOfMonth() - 3)
                    .run(run));
    browser.open(console + "/backfills");
    assertThat(browser.text("tbody tr")).contains("2 not published").doesNotContain("Complete");

    browser.follow(By.partialLinkText("history"));
    assertThat(browser.text(".callout")).contains("--retry-failed");
    browser.follow(By.linkText("history 2026-07-04"));
    browser.type("retry-reason", "Again");
    browser.follow(By.id("retry"));
    browser.open(console + "/backfills/" + backfill.id());
    scene.work(reports(1), "history");

    browser.awaitUpdate(".title", "1 not published");
  }

  @Test
  void theApprovalsThatWaitComeBeforeNewerOnesThatWereDecided() throws Exception {
    scene.blocked("older", DAY);
    approver()
        .submit(
            "/approvals/" + scene.blocked("newer", DAY).approvalId().orElseThrow() + "/reject",
            "No");
    scene.blocked("repeated", DAY);
    scene.run(pipeline("repeated"), DAY, reports(1));

    browser.open(console + "/approvals");

    assertThat(browser.text("main > section"))
        .contains("of older 2026-07-03")
        .doesNotContain("of newer", "of repeated");
    assertThat(browser.text("#history"))
        .containsSubsequence("of repeated", "Run again since", "of newer", "Rejected")
        .doesNotContain("of older");
  }

  @Test
  void findsAPipelineAndPausesLaunchesAndResumesIt() throws Exception {
    scene.deploy(scene.script("ledger"));
    browser.open(console + "/audit");
    browser.driver.findElement(By.tagName("body")).sendKeys("/");
    browser.submit("LEDG");
    browser.follow(By.linkText("ledger"));

    browser.click("open-pause");
    browser.type("pause-reason", "The disk is full");
    browser.follow(By.id("pause"));
    browser.click("open-launch");
    browser.type("launch-from", "2026-07-03");
    browser.type("launch-to", "2026-07-04");
    browser.follow(By.id("launch"));
    scene.work(reports(1), "ledger");
    browser.follow(By.linkText("Attention"));
    assertThat(browser.text("#paused")).contains("data-steward paused it: The disk is full");

    browser.follow(By.cssSelector("#paused h3 a"));
    browser.follow(By.id("resume"));
    scene.work(reports(1), "ledger");
    browser.awaitUpdate("#runs", "Published");
    browser.follow(By.linkText("Open in the graph"));
    assertThat(browser.text("#graph")).contains("gold.ledger", "Fresh");
    assertKeptToItself();
  }

  @Test
  void anUpdateKeepsScrollFocusAndTypingAndFollowsTheLog() throws Exception {
    String runId = scene.claim("watched", "worker-1").runId();
    scene.print(runId, "A line\n".repeat(100));
    browser.open(console + "/runs/" + runId);
    browser.click("steer");
    browser.type("cancel-reason", "Half a th");
    browser.evaluate("scrollTo(0, 150)");

    scene.print(runId, "<b>Second</b>\n");
    browser.awaitUpdate("#log", "<b>Second</b>");
    browser.driver.switchTo().activeElement().sendKeys("ought");
    assertThat(browser.evaluate("document.activeElement.value")).isEqualTo("Half a thought");
    browser.evaluate("scrollTo(0, 150)");
    scene.print(runId, "Third\n");
    browser.awaitUpdate("#log", "Third");
    assertThat(browser.evaluate("[scrollY, document.querySelector('.log').scrollTop]"))
        .isEqualTo(List.of(150L, 0L));

    browser.evaluate("document.querySelector('.log').scrollTop = -300");
    scene.print(runId, "Fourth\n");
    scene.store.runs().cancel(runId, "Somebody else was quicker");
    browser.awaitUpdate(".title", "Cancelled");
    assertThat(browser.text("#log")).doesNotContain("Fourth");
    browser.evaluate("document.querySelector('.log').scrollTop = 0");
    browser.await("document.querySelector('.log').innerText.includes('Fourth')");
    assertThat(
            browser.evaluate(
                "[document.activeElement.value, document.getElementById('cancel').disabled, document.getElementById('retry-reason').value]"))
        .isEqualTo(List.of("Half a thought", true, ""));
    assertKeptToItself();
  }

  @Test
  void aListGainsRowsAndStopsAskingWhenHiddenOrWhenNothingIsLive() throws Exception {
    String runId = scene.claim("listed", "worker-1").runId();
    browser.open(console + "/runs?pipeline=listed");
    browser.driver.executeScript(
        """
        document.querySelector('tbody a').focus();
        window.timers = new Set();
        const [set, clear] = [setTimeout, clearTimeout];
        window.setTimeout = (task, pause) => { const id = set(() => { timers.delete(id); task(); }, pause); if (task.name == 'refresh') timers.add(id); return id; };
        window.clearTimeout = (id) => { timers.delete(id); clear(id); };
        window.hide = (value) => { Object.defineProperty(document, 'hidden', { value, configurable: true }); document.dispatchEvent(new Event('visibilitychange')); return timers.size; };
        """);

    scene.run(pipeline("listed"), DAY.plusDays(1), reports(1));
    browser.awaitUpdate("tbody", "2026-07-04");
    assertThat(browser.evaluate("document.activeElement.getAttribute('href')"))
        .isEqualTo("/runs/" + runId);
    assertThat(browser.evaluate("[hide(true), hide(false)]")).isEqualTo(List.of(0L, 1L));

    scene.store.runs().cancel(runId, "Enough");
    browser.awaitUpdate("tbody", "Cancelled");
    browser.await("document.getElementById('live').hidden");
    assertThat(browser.evaluate("hide(false)")).isEqualTo(0L);
  }

  @Test
  void aLivePageOutlastsAServerThatIsDownItsRateLimitAndItsSession() throws Exception {
    String runId = scene.claim("outlasting", "worker-1").runId();
    int port;
    try (StoreServer first = secondServer(0, 1_000)) {
      port = first.url().getPort();
      browser.open(first.url() + "/runs/" + runId);
      browser.click("steer");
      browser.type("cancel-reason", "Typed before all that");
    }
    browser.awaitUpdate("#live", "cannot be reached");
    try (StoreServer strict = secondServer(port, 1)) {
      assertThat(strict.url().getPort()).isEqualTo(port);
      browser.awaitUpdate("#live", "rate limit");
    }

    try (StoreServer last = secondServer(port, 1_000)) {
      browser.awaitUpdate("#live", "Live");
      scene.pass(Duration.ofHours(13));
      browser.awaitUpdate("#live", "your session has ended");
      String tab = browser.driver.getWindowHandle();
      browser.driver.switchTo().newWindow(WindowType.TAB);
      browser.open(last.url() + "/sign-in");
      browser.type("token", scene.served.token("data-steward", AccessToken.Role.APPROVER));
      browser.follow(By.id("sign-in"));
      browser.driver.close();
      browser.driver.switchTo().window(tab);
      browser.awaitUpdate("#live", "Live");
      browser.follow(By.id("cancel"));
      assertThat(browser.text("#trail")).contains("Typed before all that");
    }
    browser.open(console + "/search");
    assertThat(browser.requests())
        .allMatch(url -> url.startsWith("http://" + ListenOptions.LOOPBACK));
    assertThat(browser.complaints()).noneMatch(complaint -> complaint.contains("Uncaught"));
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

  /** Cookies do not tell ports apart, so the browser is signed in there too. */
  private StoreServer secondServer(int port, int rate) {
    return new StoreServer(
        scene.served.direct(),
        scene.served.settings(),
        new ListenOptions(ListenOptions.LOOPBACK, port, Optional.empty(), rate));
  }

  private void assertKeptToItself() {
    assertThat(browser.requests()).isNotEmpty().allMatch(url -> url.startsWith(console + "/"));
    assertThat(browser.complaints()).isEmpty();
  }
}
