package dev.penstock.server.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The headless Chromium on PATH, with a profile of its own. */
final class Chromium implements AutoCloseable {
  private static final Pattern REQUEST = Pattern.compile("\"url\":\"([^\"]*)\"");

  final RemoteWebDriver driver;
  private final ChromeDriverService service;

  /** Skips the test where there is none, unless {@code -Dpenstock.browser=required}. */
  Chromium(Path profile) throws IOException {
    Optional<File> browser = onPath("chromium").or(() -> onPath("chromium-browser"));
    Optional<File> chromedriver = onPath("chromedriver");
    boolean found = browser.isPresent() && chromedriver.isPresent();
    String missing = "The browser tests need chromium and chromedriver on PATH.";
    assertThat(found || !"required".equals(System.getProperty("penstock.browser")))
        .as(missing)
        .isTrue();
    assumeTrue(found, missing);

    ChromeOptions options = new ChromeOptions().setBinary(browser.orElseThrow());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=" + profile);
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.ALL);
    logs.enable(LogType.PERFORMANCE, Level.ALL);
    options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
    service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(chromedriver.orElseThrow())
            .usingAnyFreePort()
            .withTimeout(Duration.ofMinutes(1))
            .build();
    service.start();
    try {
      driver = new RemoteWebDriver(service.getUrl(), options, /* enableTracing= */ false);
    } catch (RuntimeException e) {
      service.stop();
      throw e;
    }
    driver.manage().timeouts().implicitlyWait(Duration.ofMinutes(1));
  }

  void open(String url) throws InterruptedException {
    navigate(() -> driver.get(url));
  }

  /** Clicks what leads to another page. */
  void follow(By target) throws InterruptedException {
    navigate(() -> driver.findElement(target).click());
  }

  /** Types into the field that has the focus, and presses Enter. */
  void submit(String text) throws InterruptedException {
    navigate(() -> driver.switchTo().activeElement().sendKeys(text + "\n"));
  }

  void type(String id, String text) {
    driver.findElement(By.id(id)).sendKeys(text);
  }

  void click(String id) {
    driver.findElement(By.id(id)).click();
  }

  Object evaluate(String expression) {
    return driver.executeScript("return " + expression);
  }

  /** Waits until a JavaScript expression is true. The test's timeout ends the wait. */
  void await(String condition) throws InterruptedException {
    while (!Boolean.TRUE.equals(evaluate("Boolean(" + condition + ")"))) {
      Thread.sleep(20);
    }
  }

  /** Has a live page update itself at once, as on a return to its tab, until it shows the text. */
  void awaitUpdate(String selector, String text) throws InterruptedException {
    await(
        "document.querySelector('%s')?.innerText.includes('%s') || !document.dispatchEvent(new Event('visibilitychange'))"
            .formatted(selector, text));
  }

  String text(String selector) {
    return driver.findElement(By.cssSelector(selector)).getText();
  }

  /** What pages have asked the network for since the last call. */
  List<String> requests() {
    return log(LogType.PERFORMANCE)
        .filter(event -> event.contains("\"Network.requestWillBeSent\""))
        .flatMap(event -> REQUEST.matcher(event).results().map(found -> found.group(1)))
        .filter(url -> !url.matches("|(data|chrome[\\w-]*|about):.*"))
        .toList();
  }

  /** What the browser has complained of since the last call, such as a breach of the CSP. */
  List<String> complaints() {
    return log(LogType.BROWSER).filter(message -> !message.contains("[DOM]")).toList();
  }

  @Override
  public void close() {
    try {
      driver.quit();
    } finally {
      service.stop();
    }
  }

  /** On a busy machine, the driver returns before the next page has loaded. */
  private void navigate(Runnable leave) throws InterruptedException {
    driver.executeScript("window.left = true");
    leave.run();
    while (!hasArrived()) {
      Thread.sleep(20);
    }
  }

  private boolean hasArrived() {
    try {
      return (Boolean)
          driver.executeScript("return !window.left && document.readyState == 'complete'");
    } catch (WebDriverException betweenPages) {
      return false;
    }
  }

  private Stream<String> log(String type) {
    return driver.manage().logs().get(type).getAll().stream().map(LogEntry::getMessage);
  }

  private static Optional<File> onPath(String program) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst();
  }
}
