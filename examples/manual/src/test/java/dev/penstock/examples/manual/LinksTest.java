package dev.penstock.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LinksTest {
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)[^)]*\\)");

  @Test
  void everyRelativeLinkAndAnchorResolves() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Page page : Page.manual()) {
      broken.addAll(broken(page));
    }

    assertThat(broken).isEmpty();
  }

  @Test
  void aBrokenLinkIsReportedWithItsPageAndLine() throws IOException {
    Page page =
        new Page(
            Page.ROOT.resolve("docs/wrong.md"),
            List.of(
                "# A `title`",
                "[a](#a-title) [b](reference/runs.md#leases) [c](https://example.com)",
                "[d](gone.md)",
                "[e](reference/runs.md#gone)"));

    assertThat(broken(page))
        .containsExactly("docs/wrong.md:3: gone.md", "docs/wrong.md:4: reference/runs.md#gone");
  }

  @Test
  void theTablesOfTheReadmeListEveryPageOnce() throws IOException {
    List<Page> pages = Page.manual();
    List<String> listed =
        pages.get(0).prose().stream()
            .filter(line -> line.startsWith("| ["))
            .map(row -> targets(row).get(0))
            .toList();

    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(pages.stream().skip(1).map(Page::path).toList());
  }

  private static List<String> broken(Page page) throws IOException {
    List<String> broken = new ArrayList<>();
    List<String> prose = page.prose();
    for (int i = 0; i < prose.size(); i++) {
      for (String target : targets(prose.get(i))) {
        if (!target.matches("[a-z]+:.*") && !resolves(page, target.split("#", 2))) {
          broken.add(page.at(i + 1) + ": " + target);
        }
      }
    }
    return broken;
  }

  private static List<String> targets(String line) {
    return LINK.matcher(line.replaceAll("`[^`]*`", ""))
        .results()
        .map(link -> link.group(1))
        .toList();
  }

  private static boolean resolves(Page page, String[] target) throws IOException {
    if (target[0].isEmpty()) {
      return anchors(page).contains(target[1]);
    }
    Path file = page.file().resolveSibling(target[0]);
    return Files.exists(file)
        && (target.length == 1 || anchors(Page.read(file)).contains(target[1]));
  }

  /** As GitHub makes them from headings. */
  private static List<String> anchors(Page page) {
    return page.prose().stream()
        .filter(line -> line.matches("#+ .*"))
        .map(line -> line.replaceFirst("#+ ", "").toLowerCase(Locale.ROOT))
        .map(title -> title.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }
}
