package dev.penstock.runtime.internal.orchestrator;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.view.LaunchReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DagsterSessionTest {
  @TempDir Path folder;

  @Test
  void anAssetIsReportedOnceHoweverManyPartitionsItHas() throws IOException {
    List<JsonNode> messages =
        answer(
            "'asset_keys': ['theirs']",
            run(output("a", "PUBLISHED", true) + "," + output("a", "PUBLISHED", true), ""));

    assertThat(said(messages)).containsExactly("opened", "materialized theirs", "closed");
    assertThat(messages.get(1).at("/params/data_version").asText()).isEqualTo("v1");
    assertThat(messages.get(1).at("/params/metadata/penstock~1rows/raw_value").asInt())
        .isEqualTo(6);
  }

  @Test
  void onlyPublishedOutputWithASelectedKeyIsMaterialized() throws IOException {
    String outputs =
        String.join(
            ",",
            output("gold.alike", "PUBLISHED", true),
            output("renamed", "PUBLISHED", true),
            output("unselected", "PUBLISHED", true),
            output("late", "SUPERSEDED", false));
    String step =
        "'asset_keys': ['gold/alike', 'w/r', 'late'], 'extras': {'penstock': {'assets': {'renamed': 'w/r'}}}";

    assertThat(said(answer(step, run(outputs, ""))))
        .containsExactly(
            "opened", "materialized gold/alike", "materialized w/r", "log", "log", "closed");
    assertThat(said(answer("'asset_keys': null", run(outputs, ""))))
        .containsExactly("opened", "log", "closed");
  }

  @Test
  void aRunOfAnotherDayIsNotReportedToTheStep() throws IOException {
    String step =
        "'asset_keys': ['a'], 'partition_time_window': {'start': '2026-07-03', 'end': '2026-07-04'}";
    String json = run(output("a", "PUBLISHED", true), "").json();
    Function<String, LaunchReport> until =
        end ->
            new LaunchReport(
                ExitCode.OK,
                false,
                "",
                "{\"dataIntervalStart\": \"2026-07-02\", \"dataIntervalEnd\": \""
                    + end
                    + "\", "
                    + json.strip().substring(1));

    assertThat(said(answer(step, until.apply("2026-07-03"))))
        .containsExactly("opened", "log", "closed");
    assertThat(said(answer(step, new LaunchReport(ExitCode.OK, false, "", json))))
        .containsExactly("opened", "log", "closed");
    assertThat(said(answer(step, until.apply("2026-07-04"))))
        .containsExactly("opened", "materialized a", "closed");
  }

  @Test
  void aVersionThatWasReplacedIsNoDataVersion() throws IOException {
    JsonNode params =
        answer("'asset_keys': ['a']", run(output("a", "PUBLISHED", false), ""))
            .get(1)
            .get("params");
    assertThat(params.required("data_version").isNull()).isTrue();
  }

  @Test
  void aRunThatLostSomePartitionsHasNoDataVersion() throws IOException {
    String outputs = output("a", "PUBLISHED", true) + "," + output("a", "SUPERSEDED", false);
    List<JsonNode> messages = answer("'asset_keys': ['a']", run(outputs, ""));

    assertThat(said(messages)).containsExactly("opened", "materialized a", "closed");
    assertThat(messages.get(1).at("/params/data_version").isNull()).isTrue();
  }

  @Test
  void aRunThatLostEveryPartitionSaysWhyNothingIsMaterialized() throws IOException {
    String lost = output("a", "SUPERSEDED", false);
    List<JsonNode> messages = answer("'asset_keys': ['a']", run(lost + "," + lost, ""));

    assertThat(said(messages)).containsExactly("opened", "log", "closed");
    assertThat(messages.get(1).at("/params/message").asText())
        .startsWith("Cannot report a as materialized: it holds newer data");
  }

  @Test
  void eachListedCheckIsAnsweredOnceAndNoOther() throws IOException {
    String checks =
        String.join(
            ",",
            check("id.unique", "PASSED", "ERROR"),
            check("id.unique", "ERROR", "ERROR"),
            check("fresh", "FAILED", "WARNING"),
            check("rows", "PASSED", "ERROR"),
            check("unlisted", "PASSED", "ERROR"));
    String step =
        "'asset_keys': ['a'], 'extras': {'penstock': {'checks': [['a', 'id_unique'], ['a', 'fresh'], ['a', 'rows'], ['a', 'typo'], ['a', 'quality_gate']]}}";

    assertThat(said(answer(step, run(output("a", "BLOCKED", false), checks))))
        .containsExactly(
            "opened",
            "id_unique false ERROR",
            "fresh false WARN",
            "rows true ERROR",
            "typo false WARN",
            "quality_gate false ERROR",
            "closed");
  }

  @Test
  void aFindingThatIsOnlyRecordedPassesTheGate() throws IOException {
    String step =
        "'asset_keys': ['a'], 'extras': {'penstock': {'checks': [['a', 'quality_gate']]}}";
    LaunchReport report = run(output("a", "PUBLISHED", true), check("note", "FAILED", "INFO"));
    assertThat(said(answer(step, report))).contains("quality_gate true WARN");
  }

  @Test
  void aRefusalClosesWithEveryFieldOfAnException() throws IOException {
    LaunchReport refusal =
        LaunchReport.of(PipelineException.invalid("No café \uD83D\uDE00, token=hunter22"));
    JsonNode exception = answer("'asset_keys': ['a']", refusal).get(1).at("/params/exception");

    assertThat(exception)
        .hasToString(
            "{'name':'INVALID','message':'No café \uD83D\uDE00, token=***','stack':[],'cause':null,'context':null}"
                .replace('\'', '"'));
  }

  private List<JsonNode> answer(String step, LaunchReport report) throws IOException {
    Path file = Files.createTempFile(folder, "messages", "");
    String channel = PipesVariables.pack("{'path': '" + file.toString().replace('\\', '/') + "'}");
    DagsterSession session =
        DagsterSession.open(
            Map.of(
                "DAGSTER_PIPES_CONTEXT",
                PipesVariables.context(step),
                "DAGSTER_PIPES_MESSAGES",
                channel),
            false);
    session.close(report);
    session.close(report);
    List<JsonNode> messages = new ArrayList<>();
    for (String line : Files.readAllLines(file, US_ASCII)) {
      messages.add(ForeignJson.object(line));
    }
    assertThat(messages).allMatch(m -> m.path("__dagster_pipes_version").asText().equals("0.1"));
    return messages;
  }

  private static List<String> said(List<JsonNode> messages) {
    return messages.stream().map(m -> said(m.get("method").asText(), m.get("params"))).toList();
  }

  private static String said(String method, JsonNode params) {
    return switch (method) {
      case "report_asset_materialization" -> "materialized " + params.get("asset_key").asText();
      case "report_asset_check" ->
          String.join(
              " ",
              params.get("check_name").asText(),
              params.get("passed").asText(),
              params.get("severity").asText());
      default -> method;
    };
  }

  private static LaunchReport run(String outputs, String checks) {
    String json =
        "{'runId': 'r', 'status': 'SUCCEEDED', 'outputAssets': [%1$s], 'outputs': [%1$s], 'quality': {'checks': [%2$s]}}"
            .formatted(outputs, checks);
    return new LaunchReport(ExitCode.OK, false, "", json.replace('\'', '"'));
  }

  private static String output(String asset, String publication, boolean current) {
    return "{'asset': '%s', 'publication': '%s', 'current': %s, 'version': 'v1', 'recordCount': 3}"
        .formatted(asset, publication, current);
  }

  private static String check(String id, String outcome, String severity) {
    return "{'asset': 'a', 'id': '%s', 'outcome': '%s', 'severity': '%s'}"
        .formatted(id, outcome, severity);
  }
}
