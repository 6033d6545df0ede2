package dev.penstock.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunContextJsonTest {
  @Test
  void theManualsExampleSurvivesARoundTrip() throws IOException {
    String page = Files.readString(Path.of("../docs/reference/run-context.md"));
    int start = page.indexOf("```json") + "```json".length();
    String json = page.substring(start, page.indexOf("```", start));

    RunContext context = RunContext.fromJson(json);

    assertThat(context.toJson()).isEqualToIgnoringWhitespace(json);
    assertThat(RunContext.fromJson(context.toJson())).isEqualTo(context);
    assertThat(context.date()).isEqualTo(LocalDate.of(2026, 7, 3));
    assertThat(context.inputAssets().get(0).partition())
        .contains(Partition.parse("business_date=2026-07-03"));
  }

  @Test
  void loadsAForeignContextWithFewFields() {
    RunContext context =
        RunContext.fromJson(
            """
        {"runId": "manual__2026-07-03T00:00:00+00:00", "reason": "sensor", "queue": {"name": "x"},
         "pipelineVersion": "", "policy": {"qualityGate": "strict"}, "parameters": null}
        """);

    assertThat(context.runId()).isEqualTo("manual__2026-07-03T00:00:00+00:00");
    assertThat(context.reason()).isEqualTo(Reason.UNKNOWN);
    assertThat(context.attempt()).isEqualTo(1);
    assertThat(context.pipelineVersion()).isEmpty();
    assertThat(context.hasQualityGate()).isTrue();
    assertThat(context.isPiiLoggingAllowed()).isFalse();
    assertThatThrownBy(context::date)
        .hasMessageStartingWith("Cannot tell which time this run covers");
  }

  @Test
  void readsFieldsHoweverTheyAreCased() {
    RunContext context =
        RunContext.fromJson(
            "\uFEFF{\"run_id\": 7, \"Attempt\": 2.0, \"data_interval_start\": \"2026-07-03 08:00:00+08:00\", \"DataIntervalEnd\": \"2026-07-04\"}");

    assertThat(context.runId()).isEqualTo("7");
    assertThat(context.attempt()).isEqualTo(2);
    assertThat(context.interval()).hasToString("[2026-07-03T00:00:00Z, 2026-07-03T16:00:00Z)");
  }

  @Test
  void namesAMarkdownFence() {
    assertThatThrownBy(() -> RunContext.fromJson("```json\n{}\n```"))
        .hasMessageEndingWith("remove the Markdown fence.");
  }

  @Test
  void numbersKeepTheirDigits() {
    RunContext context =
        RunContext.fromJson(
            "{\"pipelineVersion\": 9.10, \"parameters\": {\"a\": 100.0, \"b\": 0.0000001, \"c\": [1], \"d\": null}}");

    assertThat(context.pipelineVersion()).contains("9.10");
    assertThat(context.parameters()).isEqualTo(Map.of("a", "100.0", "b", "0.0000001", "c", "[1]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      `` | it is empty
      [] | it is not a JSON object
      {"runId": CANARY} | at line 1, column
      {"runId": "a", "runId": "b"} | a field appears twice
      {"runId": "a",} | remove the comma
      {"runId": "a" | it ends too early
      {'runId': 'a'} | straight double quotes
      {"runId":\u00a0"a"} | non-breaking space
      {} // note | JSON has no comments
      {} {} | more follows the object
      {"runId": {}} | its runId is not text
      {"attempt": -1} | its attempt is not a whole number
      {"policy": true} | its field 'policy' is not an object
      {"policy": {"piiLoggingAllowed": "no"}} | its piiLoggingAllowed is neither true nor false
      {"inputAssets": {}} | its inputAssets are not an array
      {"outputAssets": [{}]} | one of its assets has no 'asset' field
      {"dataIntervalEnd": "2026-07-03"} | only one of dataIntervalStart and dataIntervalEnd
      {"dataIntervalEnd": "03/07/2026"} | the dataIntervalEnd of the run context. Cannot read the time '03/07/2026'
      {"timezone": "Asia/Singapur"} | (closest: Asia/Singapore)
      """)
  void namesWhatIsWrong(String json, String cause) {
    assertThatThrownBy(() -> RunContext.fromJson(json))
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("CANARY")
        .hasNoCause();
  }
}
