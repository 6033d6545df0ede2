package dev.penstock.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.server.internal.console.format.PageLinks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.OutputType;

/** Opens each page over a year of data. {@code -Dpenstock.screenshots=DIR} saves their pictures. */
@Tag("long")
class YearOfPagesTest extends ConsoleTestBase {
  @Test
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void everyPageFitsAWideAndANarrowWindow(@TempDir Path profile) throws Exception {
    try (Chromium browser = new Chromium(profile)) {
      new ConsoleYear(scene).build();
      String console = scene.served.url().toString();
      browser.open(console);
      browser.type("token", scene.served.token("on-call", AccessToken.Role.APPROVER));
      browser.follow(By.id("sign-in"));

      for (String page : pages()) {
        for (int width : new int[] {1_280, 500}) {
          browser.driver.manage().window().setSize(new Dimension(width, 1_000));
          browser.open(console + page);

          assertThat(browser.complaints()).as(page).isEmpty();
          assertThat(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))
              .as("%s fits %s pixels", page, width)
              .isEqualTo(true);
          save(browser, width + page.replaceAll("\\W", "-") + ".png");
        }
      }
    }
  }

  private List<String> pages() {
    List<String> pages =
        new ArrayList<>(
            List.of(
                "/",
                "/pipelines",
                "/pipelines/revenue-report",
                "/pipelines/clicks-load",
                "/runs",
                "/assets",
                "/assets/raw.orders",
                "/assets/raw.clicks?date=2026-12-01",
                "/graph",
                "/backfills",
                "/approvals",
                "/pools",
                "/cost",
                "/audit",
                "/search?q=order"));
    scene.store.runs().list(4).forEach(run -> pages.add(PageLinks.run(run.runId())));
    scene
        .store
        .backfills()
        .list(4)
        .forEach(backfill -> pages.add(PageLinks.backfill(backfill.id())));
    return pages;
  }

  private static void save(Chromium browser, String name) throws IOException {
    String folder = System.getProperty("penstock.screenshots");
    if (folder != null) {
      Files.write(
          Files.createDirectories(Path.of(folder)).resolve(name),
          browser.driver.getScreenshotAs(OutputType.BYTES));
    }
  }
}
