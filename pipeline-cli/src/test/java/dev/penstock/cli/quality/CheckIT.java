package dev.penstock.cli.quality;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.PackagedJars;
import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;

class CheckIT extends WorkspaceTestBase {
  private static final String CONTRACT =
      """
      schema:
        - name: orders
          properties:
            - {name: id, logicalType: integer, primaryKey: true}
            - name: "<shop> & co"
              relationships: [{to: shops.id}]
              quality: [{metric: nullValues, mustBe: 0, severity: warning}]
      """;

  @BeforeEach
  void writeFiles() throws IOException {
    here.write("c.yaml", CONTRACT);
    here.write("orders.csv", "id,<shop> & co\n1,a\n1,NA\n");
    here.write("shops.jsonl", "{\"id\": \"a\"}\n");
  }

  @Test
  void aFailedRuleIsShownWithItsRowToPeopleProgramsAndBuilds() throws Exception {
    String call = "check c.yaml orders.csv --null NA --with shops=shops.jsonl";
    assertThat(here.run(call + " --junit reports/orders.xml").exits(3).out())
        .containsPattern("FAILED +error +primary_key +.* in 1 row \\(row 2\\)")
        .contains("FAILED: 4 of 6 rules passed on the 2 rows of orders.csv.");
    Element suite =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(here.path("reports/orders.xml").toFile())
            .getDocumentElement();
    assertThat(Stream.of("tests", "failures", "errors", "skipped").map(suite::getAttribute))
        .containsExactly("6", "1", "0", "1");
    assertThat(((Element) suite.getElementsByTagName("skipped").item(0)).getAttribute("message"))
        .contains("<shop> & co is null");

    ProcessResult degraded = here.run(call + " --skip primary_key --json").exits(0);
    assertThat(degraded.at("/status")).isEqualTo("DEGRADED");
    assertThat(degraded.each("/checks", "outcome")).containsOnlyOnce("FAILED");
    assertThat(here.path("home")).doesNotExist();
  }

  @Test
  void bothCommandsTakeAnEncoding() throws Exception {
    Files.write(here.path("old.csv"), "größe;ort\n1,5;Köln\n".getBytes("windows-1252"));
    assertThat(here.run("contract infer old.csv").exits(2).err()).contains("--encoding");

    String draft = here.run("contract infer old.csv --encoding cp1252").exits(0).out();
    assertThat(draft).contains("größe", "logicalType: number");
    here.write("old.yaml", draft);
    here.run("check old.yaml old.csv --encoding windows-1252").exits(0);
  }

  @Test
  void theOffsetOfTheTimeOfACheckIsTheZoneOfItsDates() throws Exception {
    here.write("today.csv", "day\n2026-07-04\n");
    here.write(
        "fresh.yaml",
        "schema: [{name: a, properties: [{name: day, logicalType: date, quality: [{type: custom, engine: penstock, implementation: {metric: freshness, within: 1h}}]}]}]");

    here.run("check fresh.yaml today.csv --as-of 2026-07-04T07:00+08:00").exits(0);
    assertThat(here.run("check fresh.yaml today.csv --as-of 2026-07-03T23:00").exits(3).out())
        .contains("lies after the time of the check");
  }

  @Test
  void aWrongCallIsToldFromBadData() throws Exception {
    assertThat(here.run("check c.yaml none.csv").exits(2).err())
        .contains("none.csv: it does not exist");
    assertThat(here.run("check c.yaml orders.csv --junit ./orders.csv").exits(2).err())
        .contains("which the check reads");
    here.write("cut.csv", "id,note\n1\n");
    assertThat(here.run("check c.yaml cut.csv").exits(3).out())
        .contains("line 2 has 1 field")
        .hasLineCount(1);
  }

  @Test
  void aDraftFitsItsFileAndADiffExitsOnWhatBreaksReaders() throws Exception {
    String draft = here.run("contract infer orders.csv").exits(0).out();
    here.write(
        "old.yaml",
        draft + "      - {type: sql, query: 'SELECT sum(id) FROM orders', mustBe: 2}\n");
    here.run("check old.yaml orders.csv").exits(0);
    here.write("new.yaml", draft);
    assertThat(here.run("contract diff old.yaml new.yaml").exits(3).out())
        .containsPattern("BREAKING +orders +sql +the rule is gone");
    assertThat(here.run("contract diff new.yaml old.yaml --json").exits(0).each("/changes", "kind"))
        .containsExactly("STRICTER");
  }

  @Test
  void aDiffTakesAPatternOfJavaOnlyInTheOldContract() throws Exception {
    String contract =
        "schema: [{name: o, properties: [{name: t, logicalType: string, logicalTypeOptions: {pattern: '%s'}}]}]";
    here.write("old.yaml", contract.formatted("(?i)a"));
    here.write("new.yaml", contract.formatted("[Aa]"));

    assertThat(here.run("contract diff old.yaml new.yaml").exits(3).out()).contains("BREAKING");
    assertThat(here.run("contract diff new.yaml old.yaml").err()).contains("there are no flags");
  }

  @Test
  void withoutDuckDbOnlyWhatNeedsItIsAnError() throws Exception {
    String path =
        Stream.concat(
                Stream.of(Workspace.TARGET.resolve("classes")),
                PackagedJars.all().stream()
                    .filter(jar -> !jar.toString().matches(".*(duckdb[^/]*|pipeline-cli.jar)")))
            .map(Path::toString)
            .collect(joining(File.pathSeparator));
    here.write(
        "sql.yaml",
        "schema: [{name: o, quality: [{metric: rowCount, mustBe: 2}, {type: sql, query: SELECT 1, mustBe: 1}]}]");
    ProcessResult result =
        here.start(
                here.java(
                    "-cp",
                    path,
                    "dev.penstock.cli.internal.Main",
                    "check",
                    "sql.yaml",
                    "orders.csv",
                    "--json"))
            .finish()
            .exits(3);
    assertThat(result.each("/checks", "outcome")).containsExactly("PASSED", "ERROR");
    assertThat(result.at("/checks/1/message")).contains("add org.duckdb:duckdb_jdbc");
  }

  @Test
  void aCommandHandsTheGateResultsFromElsewhere() throws Exception {
    here.script(
        "job",
        "echo rows >\"$PIPELINE_OUTPUT_DIR/data\"; cp results \"$PIPELINE_CHECKS\"",
        "outputs: [{asset: out}]");
    here.write(
        "results",
        "{\"results\": [{\"unique_id\": \"model.a\", \"status\": \"success\"}, {\"unique_id\": \"test.a\", \"status\": \"fail\", \"failures\": 4, \"message\": \"secret\"}]}");
    ProcessResult blocked = here.run("run job.yaml --json").exits(3);
    assertThat(blocked.each("/quality/checks", "observed")).containsExactly("4");
    assertThat(blocked.out()).doesNotContain("secret");

    here.write(
        "results",
        "{\"id\": \"mine\", \"outcome\": \"FAILED\", \"severity\": \"warning\"}\n{\"id\": \"other\", \"outcome\": \"ok\"}");
    assertThat(here.run("run job.yaml").exits(1).out()).contains("line 2 needs \"outcome\"");
    here.write("results", "{\"id\": \"mine\", \"outcome\": \"FAILED\", \"severity\": \"warning\"}");
    assertThat(here.run("run job.yaml --json").exits(0).at("/quality/status"))
        .isEqualTo("DEGRADED");
  }

  @Test
  void everyStatusOfDbtHasItsMeaning() throws Exception {
    here.script(
        "job",
        "echo rows >\"$PIPELINE_OUTPUT_DIR/data\"; cp results \"$PIPELINE_CHECKS\"",
        "outputs: [{asset: out}]");
    here.write("results", dbtResults("success", "no-op", "reused", "pass", "warn"));
    ProcessResult published = here.run("run job.yaml --json").exits(0);
    assertThat(published.at("/quality/status")).isEqualTo("DEGRADED");

    here.write(
        "results",
        dbtResults("reused", "error", "partial success", "runtime error", "skipped", "unheard of"));
    assertThat(here.run("run job.yaml --json").exits(3).each("/quality/checks", "outcome"))
        .containsExactly("ERROR", "ERROR", "ERROR", "ERROR", "ERROR");
  }

  private static String dbtResults(String... statuses) {
    return Stream.of(statuses)
        .map(
            it ->
                "{\"unique_id\": \"node.%s\", \"status\": \"%s\"}"
                    .formatted(it.replace(' ', '_'), it))
        .collect(Collectors.joining(", ", "{\"results\": [", "]}"));
  }
}
