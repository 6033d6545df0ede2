package dev.penstock.runtime.internal.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContextLoaderTest {
  private static final String ORDERS = "--pipeline.definition=classpath:definitions/orders.yaml";

  private final Map<String, String> variables = new HashMap<>();
  @TempDir Path folder;

  @Test
  void needsNoSourceAndGuessesNoInterval() {
    RunContext context = load("--date", "2026-07-03");

    assertThat(context.runId()).isNotBlank().isNotEqualTo(load().runId());
    assertThat(context.pipelineId()).isEmpty();
    assertThat(context.reason()).isEqualTo(Reason.MANUAL);
    assertThat(context.hasInterval()).isFalse();
  }

  @Test
  void cutsADateAsTheDefinitionDoes() {
    RunContext context = RunContext.load(new String[] {ORDERS, "--pipeline.date", "2026-07-03"});

    assertThat(context.pipelineId()).isEqualTo("orders");
    assertThat(context.hasQualityGate()).isTrue();
    assertThat(context.interval()).hasToString("[2026-07-02T16:00:00Z, 2026-07-03T16:00:00Z)");
  }

  @Test
  void findsTheDefaultDefinitionThroughTheThreadsLoader() throws IOException {
    Files.writeString(folder.resolve("pipeline.yaml"), "pipeline: found\nowner: us");
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Thread.currentThread().setContextClassLoader(loader);
      assertThat(load().pipelineId()).isEqualTo("found");
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
    assertThatThrownBy(() -> RequestParser.from(arguments()))
        .hasMessageContaining("there is no pipeline.yaml on the classpath");
  }

  @Test
  void aFlagBeatsTheFileWhichBeatsAVariable() throws IOException {
    variables.putAll(
        Map.of(
            "PIPELINE_RUN_ID",
            "variable",
            "PIPELINE_ATTEMPT",
            "4",
            "PIPELINE_DATE",
            "2026-01-01",
            "PIPELINE_PARAM_A",
            "variable",
            "PIPELINE_PARAM_B",
            "variable",
            "PIPELINE_PARAM_C",
            "variable"));
    assertThat(load().runId()).isEqualTo("variable");
    assertThat(load().date()).isEqualTo("2026-01-01");

    file(
        """
        {"runId": "file", "dataIntervalStart": "2026-02-02", "dataIntervalEnd": "2026-02-03",
         "parameters": {"A": "file", "b": "file"}}
        """);
    assertThat(load().date()).isEqualTo("2026-02-02");

    RunContext context = load("--pipeline.date=2026-03-03", "--pipeline.param", "a=flag=1");
    assertThat(context.date()).isEqualTo("2026-03-03");
    assertThat(context.runId()).isEqualTo("file");
    assertThat(context.attempt()).isEqualTo(4);
    assertThat(context.parameters()).isEqualTo(Map.of("a", "flag=1", "b", "file", "c", "variable"));
  }

  @Test
  void theDefinitionsZoneBeatsTheFiles() throws IOException {
    file("{\"timezone\": \"UTC\"}");

    assertThat(load(ORDERS, "--pipeline.date=2026-07-03").date()).isEqualTo("2026-07-03");
  }

  @Test
  void readsTheVariablesOfAWrappedCommand() {
    variables.putAll(
        Map.of(
            "PIPELINE_DATE",
            "2026-07-03",
            "PIPELINE_TIMEZONE",
            "Asia/Singapore",
            "PIPELINE_INTERVAL_START",
            "2026-07-02T16:00:00Z",
            "PIPELINE_INTERVAL_END",
            "2026-07-03T01:00",
            "PIPELINE_PARAM_MAX_ROWS",
            "5"));

    assertThat(load().interval()).hasToString("[2026-07-02T16:00:00Z, 2026-07-02T17:00:00Z)");
    assertThat(load().parameter("max-rows")).isEqualTo("5");
    assertThatThrownBy(() -> load().parameter("max_row"))
        .hasMessageContaining("it was not given (closest: max_rows)");
  }

  @Test
  void aJobSeesWhatAReferenceStandsForAndNothingElseDoes() throws IOException {
    variables.putAll(Map.of("KEY", "CANARY$1", "PIPELINE_PARAM_DB_PASSWORD", "CANARY"));
    file("{\"inputAssets\": [{\"asset\": \"a\", \"storageRef\": \"in/${env:KEY}\"}]}");

    RunContext context = load("--pipeline.param=key=${env:KEY}");

    assertThat(context.parameters()).isEqualTo(Map.of("key", "CANARY$1", "db_password", "CANARY"));
    assertThat(context.inputAssets()).map(InputAsset::storageRef).containsExactly("in/CANARY$1");
    assertThat(List.of(context.toJson(), context.toString(), context.inputAssets().toString()))
        .allSatisfy(shown -> assertThat(shown).contains("${env:KEY}").doesNotContain("CANARY"));
    assertThat(load("--pipeline.param=token=CANARY").toString()).doesNotContain("CANARY");
  }

  @Test
  void leavesOtherArgumentsToTheJob() {
    JobArguments arguments =
        arguments("in.csv", "--pipeline.wait", "false", "--pipeline.json", "-v");

    assertThat(arguments.others()).containsExactly("in.csv", "-v");
    assertThat(arguments.isOn("wait")).isFalse();
    assertThat(arguments.isOn("json")).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      dat=x | Cannot use --pipeline.dat: there is no such flag (closest: date).
      store db:u/CANARY | Cannot use --pipeline.store: its value goes in the next argument, or after =.
      date | Cannot use --pipeline.date: it needs a value.
      home= | Cannot use --pipeline.home: its value is empty.
      wait=1 | it takes true, false or no value
      date=2026-07-03,date=2026-07-04 | it is given twice
      date=03/07/2026 | write it as year-month-day
      date=2026-02-30 | there is no such day
      date=2026-07-03,to=2026-07-04 | but not both
      from=2026-07-03 | needs both a start (from) and an end (to)
      from=2026-07-03,to=2026-07-03 | it is empty
      timezone=America/New_York,from=2024-11-03T01:30,to=2024-11-04 | skip or repeat it. Add an offset
      timezone=UTC,definition=classpath:definitions/orders.yaml | the definition has days in Asia/Singapore
      context=gone.json | Cannot read the run context gone.json: gone.json does not exist.
      param=CANARY | write it as NAME=VALUE
      param==1 | Cannot use the parameter name ''
      param=a=1,param=a=2 | Cannot use the parameter 'a': it is given twice.
      param=a=${env:GONE} | Cannot resolve ${env:GONE}: that variable is not set.
      """)
  void namesAWrongFlag(String flags, String message) {
    String[] args = ("--pipeline." + flags.replace(",", ",--pipeline.")).split(",");

    assertThatThrownBy(() -> load(args))
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("CANARY");
  }

  @Test
  void aRequestKeepsReferencesAndItsOwnFlags() {
    DefaultRunRequest request =
        RequestParser.from(
            arguments(
                ORDERS,
                "--pipeline.date=2026-07-03",
                "--pipeline.param=token=${env:T}",
                "--pipeline.key=k",
                "--pipeline.reprocess",
                "--pipeline.reason=late",
                "--pipeline.on-blocked=keep",
                "--pipeline.wait"));

    assertThat(request)
        .usingRecursiveComparison()
        .ignoringFields("origin.sources")
        .isEqualTo(
            RunRequest.builder(request.definition())
                .date(LocalDate.of(2026, 7, 3))
                .parameter("token", "${env:T}")
                .key("k")
                .reprocess("late")
                .keepBlocked(true)
                .waitUntilReady(true)
                .build());
    assertThatThrownBy(() -> RequestParser.from(arguments(ORDERS, "--pipeline.reprocess")))
        .hasMessageContaining("reprocess and reason go together");
    assertThatThrownBy(() -> RequestParser.from(arguments(ORDERS, "--pipeline.on-blocked=x")))
        .hasMessageContaining("not one of: retry, keep");
  }

  private void file(String json) throws IOException {
    variables.put(
        "PIPELINE_RUN_CONTEXT", Files.writeString(folder.resolve("c.json"), json).toString());
  }

  private JobArguments arguments(String... args) {
    return JobArguments.parse(args, variables);
  }

  private RunContext load(String... args) {
    return ContextLoader.load(arguments(args));
  }
}
