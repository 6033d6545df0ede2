package dev.penstock.server.console;

import static dev.penstock.server.console.ConsoleScenario.DAY;
import static dev.penstock.server.console.ConsoleScenario.pipeline;
import static dev.penstock.server.console.ConsoleScenario.reports;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.server.internal.console.format.DisplayText;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.console.page.GraphPage;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GraphAndSearchTest extends ConsoleTestBase {
  private static final String BOXES =
      "(?:<text class=\"label\"[^>]*>|<li class=\"\\w+\" title=\")([^<\"]*)";

  @Test
  void theGraphHasEachAssetWithItsStateAndCanBeNarrowed() {
    scene.run(
        pipeline("g-raw").input(Input.of("feed").externalLocation("s3://feed")), DAY, reports(1));
    scene.run(pipeline("g-sum").input(Input.of("gold.g-raw")), DAY, reports(1));
    scene.deploy(
        pipeline("g-side").input(Input.of("gold.g-raw")).build(), pipeline("g-alone").build());
    scene.run(pipeline("private").input(Input.of("gold.g-sum")), DAY, reports(1));
    scene.store.assets().invalidate("gold.g-raw", new Partition("day", DAY.toString()), "Wrong");
    ConsoleVisitor visitor = reader("g-*");

    ConsoleVisitor.Reply page = visitor.open("/graph");

    assertThat(page.all(BOXES))
        .containsExactlyInAnyOrder(
            "feed", "gold.g-raw", "gold.g-sum", "gold.g-side", "gold.g-alone");
    assertThat(page.section("graph"))
        .contains(
            "feed External",
            "gold.g-raw Invalid",
            "gold.g-sum Stale",
            "gold.g-raw g-side gold.g-side");
    assertThat(page.html()).doesNotContain("gold.private");
    assertThat(visitor.open("/graph?asset=gold.g-sum").all(BOXES))
        .containsExactly("feed", "gold.g-raw", "gold.g-sum");
    assertThat(visitor.open("/graph?name=G-S").section("graph")).contains("2 assets", "g-sum · +1");
    assertThat(reader("private").open("/graph").section("graph"))
        .contains("gold.g-sum Unknown")
        .doesNotContain("g-raw");
  }

  @Test
  void aLargeGraphIsCutIntoPagesThatTogetherHaveEveryAsset() {
    int each = GraphPage.MAX_DRAWN / 2 + 10;
    Definition.Builder upstream = Definition.builder("big-up", "north");
    Definition.Builder downstream = Definition.builder("big-down", "south").input(Input.of("up.0"));
    for (int i = 0; i < each; i++) {
      upstream.output(Output.of("up." + i));
      downstream.output(Output.of("down." + i));
    }
    scene.deploy(upstream.build(), downstream.build());
    ConsoleVisitor visitor = reader("big-*");
    String assets = "href=\"/assets/([^\"]*)";

    ConsoleVisitor.Reply first = visitor.open("/graph");
    List<String> all = new ArrayList<>(first.all(assets));
    assertThat(all).hasSize(GraphPage.MAX_DRAWN);
    all.addAll(visitor.open(first.next()).all(assets));

    assertThat(all).hasSize(2 * each).doesNotHaveDuplicates();
    assertThat(first.section("owners")).containsSubsequence("north 85 assets", "south 85 assets");
    assertThat(visitor.open("/graph?owner=south").all(assets)).hasSize(each);
  }

  @Test
  void wildcardsInASearchArePlainText() {
    scene.deploy(pipeline("s_one").build(), pipeline("sxone").build());
    ConsoleVisitor visitor = reader();

    assertThat(visitor.open("/search?q=S_ON").text())
        .contains("2 results", "gold.s_one")
        .doesNotContain("sxone");
    for (String text : List.of("%", "s%one", "s*one", "s?one", "\\", "'")) {
      assertThat(
              visitor.open("/search?q=" + URLEncoder.encode(text, StandardCharsets.UTF_8)).text())
          .contains("0 results");
    }
  }

  @Test
  void aPastedIdLeadsToItsPageIfTheTokenMaySeeIt() {
    String runId = scene.run(pipeline("sought"), DAY, reports(1)).runId();
    String backfillId = scene.longBackfill("sought").id();
    ConsoleVisitor visitor = reader("sought");
    ConsoleVisitor other = reader("another");

    assertThat(visitor.get("/search?q=+" + runId + "+").location()).isEqualTo("/runs/" + runId);
    assertThat(
            visitor
                .get(PageLinks.with("/search", Map.of("q", DisplayText.brief(runId))))
                .location())
        .isEqualTo("/runs/" + runId);
    assertThat(visitor.get("/search?q=" + backfillId).location())
        .isEqualTo("/backfills/" + backfillId);
    for (String text : List.of(runId, backfillId, "sought")) {
      assertThat(other.open("/search?q=" + text).text()).contains("0 results");
    }
  }
}
