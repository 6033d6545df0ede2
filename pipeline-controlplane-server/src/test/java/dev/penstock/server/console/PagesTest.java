package dev.penstock.server.console;

import static dev.penstock.server.console.ConsoleScenario.DAY;
import static dev.penstock.server.console.ConsoleScenario.pipeline;
import static dev.penstock.server.console.ConsoleScenario.reports;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.RunRecord;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PagesTest extends ConsoleTestBase {
  private static final String DAYS = "<a class=\"day [^>]* aria-label=\"([^\"]*)\"";
  private static final String MARKED_DAYS = "<a class=\"day (?!none)[^>]* aria-label=\"([^\",]*)";
  private static final String BARS = "<rect[^>]*%\"><title>([^<]*)";

  @Test
  void theCalendarShowsWhatBecameOfEachDay() {
    scene.run(pipeline("daily"), DAY.minusYears(2), reports(5));
    scene.run(pipeline("daily"), DAY, reports(1_200));
    RunRecord blocked = scene.blocked("daily", DAY.plusDays(1));
    scene.run(pipeline("daily"), DAY.plusDays(2), ConsoleScenario.fails("No."));
    scene.blocked("daily", DAY.plusDays(3));
    scene.run(pipeline("daily"), DAY.plusDays(3), reports(7));
    scene.run(pipeline("daily"), DAY.plusDays(4), reports(0));
    scene.store.assets().invalidate("gold.daily", new Partition("day", "2026-07-07"), "Empty");
    ConsoleVisitor visitor = reader();
    List<ConsoleVisitor.Reply> meanwhile = new ArrayList<>();
    scene.run(
        pipeline("daily"),
        DAY.plusDays(5),
        run -> {
          meanwhile.add(visitor.open("/assets/gold.daily"));
          reports(1).run(run);
        });

    ConsoleVisitor.Reply page = meanwhile.get(0);
    assertThat(page.all(DAYS)).hasSize(365);
    assertThat(page.all(MARKED_DAYS))
        .containsExactly(
            "2026-07-03: Fresh",
            "2026-07-04: Blocked",
            "2026-07-05: Failed",
            "2026-07-06: Fresh",
            "2026-07-07: Invalid",
            "2026-07-08: Materializing");
    assertThat(page.all(BARS))
        .containsExactly("2026-07-03: 1,200 rows", "2026-07-06: 7 rows", "2026-07-07: 0 rows");
    assertThat(page.all("\\?year=(\\d+)")).containsExactly("2024", "2025");
    assertThat(visitor.open("/assets/gold.daily?year=2024").all(DAYS)).hasSize(366);

    page = visitor.open("/assets/gold.daily?date=2026-07-04");
    assertThat(page.section("chosen")).contains("Nothing is published", "Blocked");
    assertThat(page.section("versions"))
        .contains("Versions of 2026-07-04")
        .doesNotContain("2026-07-03");
    assertThat(page.html()).contains("/runs/" + blocked.runId());
  }

  @Test
  void eachDayLeadsToItsLatestRunHoweverThatEnded() {
    Definition.Builder led = pipeline("led");
    Function<Integer, RunRequest.Builder> again =
        day -> RunRequest.builder(led.build()).date(DAY.plusDays(day)).reprocess("Again");
    for (int day = 0; day < 4; day++) {
      scene.run(led, DAY.plusDays(day), day == 0 ? ConsoleScenario.fails("No.") : reports(1));
    }
    List<RunRecord> latest =
        List.of(
            scene.run(led, DAY, reports(1)),
            scene.run(again.apply(1), ConsoleScenario.fails("No.")),
            scene.run(again.apply(2), ConsoleScenario.failsCheck("id_unique", "No.")),
            scene
                .store
                .runs()
                .cancel(
                    scene
                        .store
                        .runs()
                        .retry(
                            scene.run(again.apply(3), ConsoleScenario.fails("No.")).runId(),
                            "Again")
                        .runId(),
                    "No"),
            scene
                .store
                .runs()
                .retry(
                    scene.run(led, DAY.plusDays(4), ConsoleScenario.fails("No.")).runId(),
                    "Again"));
    ConsoleVisitor visitor = reader();
    String links = "<a class=\"day [^>]* href=\"/runs/([^\"]*)";

    ConsoleVisitor.Reply page = visitor.open("/assets/gold.led");
    assertThat(page.all(links)).isEqualTo(latest.stream().map(RunRecord::runId).toList());
    assertThat(page.all(MARKED_DAYS))
        .containsExactly(
            "2026-07-03: Fresh",
            "2026-07-04: Failed",
            "2026-07-05: Blocked",
            "2026-07-06: Fresh",
            "2026-07-07: Ready");
    assertThat(visitor.open("/assets/gold.led?date=2026-07-04").section("chosen"))
        .contains("Fresh", "Failed");

    RunRecord newYear = scene.run(led, LocalDate.of(2027, 1, 1), ConsoleScenario.fails("No."));
    assertThat(visitor.open("/assets/gold.led").all(links)).containsExactly(newYear.runId());
  }

  @Test
  void aDayStandsForItsWeekOrMonth() {
    scene.run(pipeline("weekly").grain(Grain.WEEK), LocalDate.of(2026, 1, 1), reports(7));
    scene.run(pipeline("monthly").grain(Grain.MONTH), DAY, reports(31));
    ConsoleVisitor visitor = reader();

    ConsoleVisitor.Reply weekly = visitor.open("/assets/gold.weekly?date=2026-01-02");
    assertThat(weekly.all(MARKED_DAYS)).hasSize(4).endsWith("2026-01-04: Fresh");
    assertThat(weekly.all(BARS)).containsExactly("2025-12-29: 7 rows");
    assertThat(weekly.section("versions")).contains("Versions of 2025-12-29");
    ConsoleVisitor.Reply monthly = visitor.open("/assets/gold.monthly");
    assertThat(monthly.all(MARKED_DAYS)).hasSize(31);
    assertThat(monthly.all(BARS)).containsExactly("2026-07-01: 31 rows");
    assertThat(monthly.section("calendar")).contains("Fresh 1 ");
  }

  @Test
  void aDaySumsUpItsHoursInTheAssetsZone() {
    Definition hourly =
        pipeline("hourly").grain(Grain.HOUR).timezone(ZoneId.of("America/New_York")).build();
    Interval interval =
        new Interval(Instant.parse("2026-03-08T05:00:00Z"), Instant.parse("2026-03-09T06:00:00Z"));
    scene.run(RunRequest.builder(hourly).interval(interval), reports(10));

    ConsoleVisitor.Reply page = reader().open("/assets/gold.hourly?partition=day%3D2026-03-09T02Z");

    assertThat(page.all(MARKED_DAYS))
        .containsExactly("2026-03-08: 23 fresh of 23 hours", "2026-03-09: 2 fresh of 24 hours");
    assertThat(page.all(BARS)).containsExactly("2026-03-08: 230 rows", "2026-03-09: 20 rows");
    assertThat(page.section("calendar")).contains("Partial 1 ");
    assertThat(page.section("chosen"))
        .startsWith("2026-03-08")
        .contains("2026-03-08T05Z", "2026-03-09T03Z");
    assertThat(page.section("versions")).contains("Versions of 2026-03-09T02Z");
  }

  @Test
  void anAssetWithNoPartitionsHasItsVersionsChartedAndPaged() {
    Definition.Builder whole =
        Definition.builder("whole", "data-team").output(Output.of("gold.whole"));
    for (int rows = 2; rows <= 12; rows++) {
      scene.run(whole, DAY.plusDays(rows), reports(rows));
    }
    ConsoleVisitor visitor = reader();

    ConsoleVisitor.Reply page = visitor.open("/assets/gold.whole");

    assertThat(page.section("calendar")).isEmpty();
    assertThat(page.all(BARS)).hasSize(11).last().asString().endsWith(": 12 rows");
    assertThat(page.all("<td class=\"number\">(\\d+)")).hasSize(10).startsWith("12");
    assertThat(visitor.open(page.next()).all("<td class=\"number\">(\\d+)")).containsExactly("2");
  }

  @Test
  void aBigGraphIsCutToWhatIsNear() {
    scene.run(pipeline("hub"), DAY, reports(1));
    scene
        .store
        .deployments()
        .deploy(
            IntStream.range(0, 20)
                .mapToObj(i -> pipeline("spoke-" + i).input(Input.of("gold.hub")).build())
                .toList());

    ConsoleVisitor.Reply page = reader().open("/assets/gold.hub");

    assertThat(page.all("<text class=\"(label)\"")).hasSize(13);
    assertThat(page.section("lineage")).contains("8 more left out");
  }

  @Test
  void theGraphLinksOnlyAssetsOfTheStore() throws Exception {
    scene.run(
        pipeline("line-raw").input(Input.of("feed").externalLocation("s3://feed")),
        DAY,
        reports(1));
    RunRecord sum =
        scene.run(pipeline("line-sum").input(Input.of("gold.line-raw")), DAY, reports(1));
    scene.run(pipeline("line-top").input(Input.of("gold.line-sum")), DAY, reports(1));
    scene.reportReader("gold.line-top", "model", "mart");
    ConsoleVisitor visitor = reader();

    ConsoleVisitor.Reply page = visitor.open("/assets/gold.line-sum");

    assertThat(page.all("<text class=\"label\"[^>]*>([^<]*)"))
        .containsExactly("feed", "gold.line-raw", "gold.line-sum", "gold.line-top", "db/mart");
    assertThat(page.all("<a href=\"/assets/([^\"]*)\">\\s*<title>"))
        .containsExactly("gold.line-raw", "gold.line-top");
    assertThat(visitor.open("/runs/" + sum.runId()).text())
        .contains("Pinned inputs Asset Partition Version gold.line-raw 2026-07-03");
  }

  @Test
  void aLimitedTokenSeesOnlyItsOwnPipelines() {
    scene.run(pipeline("mine"), DAY, reports(1));
    RunRecord other = scene.run(pipeline("secret").input(Input.of("gold.mine")), DAY, reports(1));
    Backfill backfill = scene.longBackfill("secret");
    ConsoleVisitor all = reader();
    ConsoleVisitor limited = reader("mine");

    for (String path :
        List.of(
            "/",
            "/pipelines",
            "/graph",
            "/cost",
            "/search?q=e",
            "/runs",
            "/assets",
            "/assets/gold.mine",
            "/backfills",
            "/approvals",
            "/audit")) {
      assertThat(all.open(path).html()).as(path).contains("secret");
      assertThat(limited.open(path).html())
          .as(path)
          .doesNotContain("secret", other.runId(), backfill.id());
    }
    for (String path :
        List.of(
            "/runs/" + other.runId(),
            "/assets/gold.secret",
            "/backfills/" + backfill.id(),
            "/approvals/" + backfill.approvalId().orElseThrow())) {
      assertThat(all.get(path).status()).as(path).isEqualTo(200);
      assertThat(limited.get(path).status()).as(path).isEqualTo(403);
    }
    assertThat(limited.open("/assets/gold.mine").section("lineage")).contains("1 more left out");
  }

  @Test
  void runsAreFilteredAndTheNextPageKeepsTheFilter() {
    Definition many = pipeline("many").build();
    scene.store.deployments().deploy(List.of(many));
    scene.run(pipeline("many"), DAY.minusDays(1), reports(1));
    for (int day = 0; day < 51; day++) {
      scene
          .served
          .direct()
          .runs()
          .request(
              "many",
              UniqueIds.next(),
              ((DefaultRunRequest) RunRequest.builder(many).date(DAY.plusDays(day)).build()).ask());
    }
    ConsoleVisitor visitor = reader();
    String dates = "class=\"unit\">([^<]*)";

    ConsoleVisitor.Reply page = visitor.open("/runs?pipeline=many&status=READY&publication=");

    assertThat(page.all(dates)).hasSize(50).startsWith("2026-08-22");
    assertThat(visitor.open(page.next()).all(dates)).containsExactly("2026-07-03");
    assertThat(visitor.open("/runs?pipeline=many&publication=PUBLISHED").all(dates))
        .containsExactly("2026-07-02");
    assertThat(
            visitor
                .open("/audit?subject=gold.many&action=asset.declared")
                .all("<code class=\"tight\">([^<]*)"))
        .containsExactly("asset.declared");
  }

  @Test
  void aWrongAddressGetsAPageThatSaysWhy() {
    scene.run(pipeline("asked"), DAY, reports(1));
    ConsoleVisitor visitor = reader();

    Map.of(
            "/runs/none", "404 Cannot find the run 'none'",
            "/assets/no%20name", "404 Cannot find the asset 'no name'",
            "/runs?status=DONE", "400 Cannot filter by the status 'DONE'",
            "/runs?cursor=x", "400 Cannot use that cursor",
            "/assets/gold.asked?year=next", "400 Cannot show the year 'next'",
            "/assets/gold.asked?year=0", "400 Cannot show the year 0",
            "/assets/gold.asked?date=2026-02-30", "400 Cannot read the date '2026-02-30'",
            "/assets/gold.asked?date=9999-12-31", "400 Cannot use the date 9999-12-31",
            "/assets/gold.asked?partition=hour%3D2026-07-03",
                "400 Cannot find the state of gold.asked")
        .forEach(
            (path, expected) -> {
              ConsoleVisitor.Reply reply = visitor.get(path);
              assertThat(reply.status() + " " + reply.all("role=\"alert\">([^<]*)").get(0))
                  .startsWith(expected);
            });
    assertThat(visitor.get("/assets/gold.asked?date=2026-07-03&partition=day%3D2026-07-04").text())
        .contains("Cannot show both a date and a partition");
    assertThat(visitor.open("/runs?pipeline=a%00b").text()).contains("No run passes these filters");
  }

  @Test
  void noPagePassesOverAParameter() {
    ConsoleVisitor visitor = reader();

    for (String page :
        List.of(
            "/",
            "/runs",
            "/runs/1",
            "/assets",
            "/assets/a",
            "/backfills",
            "/backfills/1",
            "/approvals",
            "/approvals/1",
            "/audit",
            "/pipelines",
            "/pipelines/a",
            "/graph",
            "/search",
            "/pools",
            "/cost",
            "/sign-in")) {
      ConsoleVisitor.Reply reply = visitor.get(page + "?limit=5");
      assertThat(reply.status() + " " + reply.text())
          .as(page)
          .startsWith("400")
          .contains("Cannot use the parameter 'limit'");
    }
    assertThat(visitor.get("/runs?pipline=a").text()).contains("(closest: pipeline)");
    assertThat(visitor.get("/runs?pipeline=a&pipeline=b").text()).contains("it is given twice");
  }
}
