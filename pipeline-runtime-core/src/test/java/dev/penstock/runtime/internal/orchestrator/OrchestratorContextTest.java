package dev.penstock.runtime.internal.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.LaunchOrigin.ExternalLauncher;
import dev.penstock.runtime.internal.request.ContextLoader;
import dev.penstock.runtime.internal.request.RequestParser;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OrchestratorContextTest {
  private static final String ORDERS = "--pipeline.definition=classpath:definitions/orders.yaml";
  private static final String WINDOW =
      "'partition_time_window': {'start': '2026-07-03T00:00:00+08:00', 'end': '2026-07-04T00:00:00+08:00'}";

  /** All that Pipes says of a range of partitions, and of an asset that has none. */
  private static final String UNNAMED =
      "'partition_key': null, 'partition_key_range': null, 'partition_time_window': null";

  private final Map<String, String> variables = new HashMap<>();
  @TempDir Path folder;

  @Test
  void airflowNamesTheLauncherAndGivesNoInterval() {
    underAirflow("scheduled__1", "2");
    DefaultRunContext context = load();

    assertThat(context.origin().launcher())
        .hasValue(new ExternalLauncher("airflow", "sales.orders", "scheduled__1", Optional.of(2)));
    assertThatThrownBy(context::interval).hasMessageContaining("--pipeline.scheduled-at");
    assertThatThrownBy(() -> RequestParser.from(arguments(ORDERS)))
        .hasMessageContainingAll(
            "Cannot run orders",
            "--scheduled-at '{{ dag_run.data_interval_end or dag_run.run_after }}'");
  }

  @ParameterizedTest
  @CsvSource({"2026-07-03T16:00:00+00:00", "2026-07-04 15:59:59.999999+00:00"})
  void theTimeOfADagRunCoversTheLastWholeDayOnEveryTry(String runAfter) {
    underAirflow("manual__1", "1");
    variables.remove("AIRFLOW_CTX_LOGICAL_DATE");
    var first = RequestParser.from(arguments(ORDERS, "--pipeline.scheduled-at", runAfter)).ask();
    variables.put("AIRFLOW_CTX_TRY_NUMBER", "2");

    assertThat(first.interval().orElseThrow())
        .hasToString("[2026-07-02T16:00:00Z, 2026-07-03T16:00:00Z)");
    assertThat(RequestParser.from(arguments(ORDERS, "--pipeline.scheduled-at", runAfter)).ask())
        .isEqualTo(first);
  }

  @Test
  void theLaunchersIdsAreNoPartOfWhatIsAsked() {
    underAirflow("scheduled__1", "1");
    var first = RequestParser.from(arguments(ORDERS, "--pipeline.date=2026-07-03"));
    underAirflow("manual__2", "3");
    var second = RequestParser.from(arguments(ORDERS, "--pipeline.date=2026-07-03"));

    assertThat(second.ask()).isEqualTo(first.ask());
    assertThat(second.origin()).isNotEqualTo(first.origin());
  }

  @Test
  void anEmptyIntervalNamesTheBareCron() {
    String time = "2026-07-03 02:00:00+00:00";
    assertThatThrownBy(() -> load("--pipeline.from", time, "--pipeline.to", time))
        .hasMessageContainingAll("it is empty", "Airflow 3 a bare cron", "--scheduled-at");
  }

  @Test
  void dagsterGivesItsWindowAndExtras() throws IOException {
    underDagster(
        WINDOW
            + ", 'partition_key': '2026-07-03', 'extras': {'region': 'apac', 'limit': 5, 'ids': [1], 'none': null, 'penstock': {}}");
    DefaultRunContext context = load();

    assertThat(context.interval()).hasToString("[2026-07-02T16:00:00Z, 2026-07-03T16:00:00Z)");
    assertThat(context.parameters())
        .containsOnly(entry("region", "apac"), entry("limit", "5"), entry("ids", "[1]"));
    assertThat(context.origin().launcher())
        .hasValue(new ExternalLauncher("dagster", "sales", "d-1", Optional.of(2)));
  }

  @Test
  void partitionsThatTheWindowDoesNotTellApartDifferByAParameter() throws IOException {
    underDagster("'partition_key': 'eu', 'partition_time_window': null");
    assertThat(load().parameters()).containsOnly(entry("partition_key", "eu"));
    underDagster(WINDOW + ", 'partition_key': '2026-07-03|eu'");
    assertThat(load().parameters()).containsOnly(entry("partition_key", "2026-07-03|eu"));
    underDagster("'partition_key': null, 'partition_key_range': {'start': 'eu', 'end': 'us'}");
    assertThat(load().parameters()).containsOnly(entry("partition_key", "eu...us"));
  }

  @Test
  void aRangeInOurExtraIsTheInterval() throws IOException {
    underDagster(range("'2026-07-03', '2026-07-04'", "2026-07-05"));
    DefaultRunContext context = load();

    assertThat(context.interval()).hasToString("[2026-07-02T16:00:00Z, 2026-07-04T16:00:00Z)");
    assertThat(context.timezone()).hasToString("+08:00");
    assertThat(context.parameters()).isEmpty();
    assertThat(context.origin().sources()).containsEntry("interval", "dagster");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-07-03", "2026-07-03|eu"})
  void aRangeOfOneAsksForTheSameRunAsThatPartition(String key) throws IOException {
    underDagster(WINDOW + ", 'partition_key': '" + key + "'");
    var single = RequestParser.from(arguments(ORDERS)).ask();
    underDagster(range("'" + key + "'", "2026-07-04"));

    assertThat(RequestParser.from(arguments(ORDERS)).ask()).isEqualTo(single);
  }

  @Test
  void aJobIsToldEveryKeyOfARangeThatIsNotOnlyOfTime() throws IOException {
    underDagster(range("'2026-07-03|eu', '2026-07-03|us'", "2026-07-04"));
    assertThat(load().parameters())
        .containsOnly(entry("partition_keys", "[\"2026-07-03|eu\",\"2026-07-03|us\"]"));

    underDagster(UNNAMED + ", 'extras': {'penstock': {'partition_keys': ['eu', 'a,b', 'us']}}");
    assertThat(load().parameters())
        .containsOnly(entry("partition_keys", "[\"eu\",\"a,b\",\"us\"]"));
    assertThat(load().hasInterval()).isFalse();
  }

  @Test
  void keysWithNoTimeStayApartUnderAWindowOfTheStepsOwn() throws IOException {
    underDagster(
        "'partition_key': '101', 'partition_time_window': null,"
            + " 'extras': {'penstock': {'time_window': ['2026-07-03', '2026-07-04']}}");
    assertThat(load().parameters()).containsOnly(entry("partition_key", "101"));

    underDagster(range("'eu', 'us'", "2026-07-04"));
    assertThat(load().parameters()).containsOnly(entry("partition_keys", "[\"eu\",\"us\"]"));
  }

  @Test
  void aKeyThatWouldReplaceTheOutputOfOthersIsRefused() throws IOException {
    variables.put("DAGSTER_PIPES_MESSAGES", PipesVariables.pack("{'stdio': 'stderr'}"));
    String single = WINDOW + ", 'partition_key': '2026-07-03|eu'";
    for (String step :
        List.of(
            single,
            range("'2026-07-03|eu', '2026-07-03|us'", "2026-07-04"),
            "'partition_key': 'eu'")) {
      underDagster(step);
      assertThatThrownBy(() -> RequestParser.from(arguments(ORDERS, "--pipeline.date=2026-07-03")))
          .hasMessageContaining("each key would replace what the others wrote to gold.orders");
    }

    underDagster(single + ", 'extras': {'penstock': {'allow_replace': true}}");
    assertThat(RequestParser.from(arguments(ORDERS)).ask().parameters())
        .containsOnly(entry("partition_key", "2026-07-03|eu"));
  }

  @Test
  void keysMayShareATableThatTheyMergeInto() throws IOException {
    variables.put("DAGSTER_PIPES_MESSAGES", PipesVariables.pack("{'stdio': 'stderr'}"));
    underDagster("'partition_key': 'eu'");
    Path merging =
        Files.writeString(
            folder.resolve("merging.yaml"),
            "{pipeline: orders, owner: sales, outputs: [{asset: orders, table: sales.orders, connection: db, mode: merge, keys: [id]}]}");

    assertThat(RequestParser.from(arguments("--pipeline.definition=" + merging)).ask().parameters())
        .containsOnly(entry("partition_key", "eu"));
  }

  @Test
  void aRangeThatTheStepDidNotPassIsAskedFor() throws IOException {
    underDagster(UNNAMED);

    assertThat(load().parameters()).isEmpty();
    assertThatThrownBy(load()::interval).hasMessageContaining("extras['penstock']['time_window']");
    assertThatThrownBy(() -> RequestParser.from(arguments(ORDERS)))
        .hasMessageContainingAll("Cannot run orders", "extras['penstock']['time_window']");
  }

  @Test
  void aLaunchThatAnswersAStepMustCoverItsWindow() throws IOException {
    underDagster(range("'2026-07-03', '2026-07-04'", "2026-07-05"));
    JobArguments unanswered = arguments(ORDERS, "--pipeline.date=2026-07-03");
    assertThat(RequestParser.from(unanswered).ask().interval()).isPresent();

    variables.put("DAGSTER_PIPES_MESSAGES", PipesVariables.pack("{'stdio': 'stderr'}"));
    for (String day : new String[] {"2026-07-03", "2026-07-04"}) {
      assertThatThrownBy(() -> RequestParser.from(arguments(ORDERS, "--pipeline.date=" + day)))
          .hasMessageContaining(
              "Dagster's step is for [2026-07-02T16:00:00Z, 2026-07-04T16:00:00Z)");
    }
    JobArguments wider =
        arguments(ORDERS, "--pipeline.from=2026-07-02", "--pipeline.to=2026-07-05");
    assertThat(RequestParser.from(wider).ask().interval().orElseThrow())
        .hasToString("[2026-07-01T16:00:00Z, 2026-07-04T16:00:00Z)");
  }

  @Test
  void eachFieldComesFromTheFirstSourceThatHasIt() throws IOException {
    underAirflow("scheduled__1", "1");
    underDagster(
        WINDOW + ", 'extras': {'a': 'dagster', 'b': 'dagster', 'C': 'dagster', 'd': 'dagster'}");
    variables.putAll(Map.of("PIPELINE_PARAM_B", "variable", "PIPELINE_PARAM_C", "variable"));
    variables.put("PIPELINE_DATE", "2026-01-01");
    Path file =
        Files.writeString(folder.resolve("c.json"), "{\"parameters\": {\"a\": 1, \"b\": 2}}");
    DefaultRunContext context = load("--pipeline.context=" + file, "--pipeline.param=a=flag");

    assertThat(context.date()).hasToString("2026-01-01");
    assertThat(context.parameters()).hasToString("{a=flag, b=2, c=variable, d=dagster}");
    assertThat(context.origin().sources())
        .containsOnly(
            entry("interval", "variable"),
            entry("launcher", "dagster"),
            entry("parameters.a", "argument"),
            entry("parameters.b", "context file"),
            entry("parameters.c", "variable"),
            entry("parameters.d", "dagster"));
  }

  @Test
  void aLauncherCanBeNamedAndSurvivesTheJson() {
    underAirflow("scheduled__1", "1");
    variables.put("PIPELINE_LAUNCHER", "kubernetes/orders/pod-1");
    assertThat(load().origin().launcher())
        .hasValue(new ExternalLauncher("kubernetes", "orders", "pod-1", Optional.empty()));

    DefaultRunContext read =
        (DefaultRunContext) RunContext.fromJson(load("--pipeline.launcher=ci//a/b#3").toJson());
    assertThat(read.origin().launcher())
        .hasValue(new ExternalLauncher("ci", "", "a/b", Optional.of(3)));
    assertThatThrownBy(() -> load("--pipeline.launcher=cron"))
        .hasMessageContaining("write it as SYSTEM/JOB/RUN");
  }

  @Test
  void aCredentialInAnExtraIsRefusedAndOneInARunIdIsMasked() throws IOException {
    underAirflow("token=hunter22\n", "x");
    assertThat(load().toJson()).contains("token=***").doesNotContain("hunter22");

    underDagster(WINDOW + ", 'extras': {'password': 'hunter22'}");
    assertThatThrownBy(() -> RequestParser.from(arguments(ORDERS)))
        .hasMessageContaining("${env:NAME}")
        .hasMessageNotContaining("hunter22");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'data': hunter22}                                             | it is not valid JSON
          {'bucket': 'b', 'key': 'k'}                                    | neither a path nor data
          {'path': 'no-such-context'}                                    | does not exist
          {'data': {}}                                                   | it has no run_id
          {'data': {'run_id': 'r', 'extras': {'penstock': {'check': 1}}}}      | (closest: checks)
          {'data': {'run_id': 'r', 'extras': {'penstock': {'checks': ['x']}}}} | [asset key, check name]
          {'data': {'run_id': 'r', 'extras': {'penstock': {'assets': ['x']}}}} | from output to asset key
          {'data': {'run_id': 'r', 'extras': {'penstock': {'time_window': ['x']}}}}    | as [start, end]
          {'data': {'run_id': 'r', 'extras': {'penstock': {'time_window': [1, 2]}}}}   | as [start, end]
          {'data': {'run_id': 'r', 'extras': {'penstock': {'partition_keys': []}}}}    | one or more keys
          {'data': {'run_id': 'r', 'extras': {'penstock': {'partition_keys': 'eu'}}}}  | one or more keys
          {'data': {'run_id': 'r', 'extras': {'penstock': {'allow_replace': 'no'}}}}   | as True or False
          """)
  void aContextThatCannotBeReadIsRefused(String json, String cause) throws IOException {
    variables.put("DAGSTER_PIPES_CONTEXT", PipesVariables.pack(json));
    assertThatThrownBy(this::load)
        .hasMessageContainingAll("DAGSTER_PIPES_CONTEXT", cause)
        .hasMessageNotContaining("hunter22");
  }

  @Test
  void packingIsCheckedAndInflatingIsCapped() throws IOException {
    for (String broken :
        new String[] {"not base64!", "aGVsbG8=", PipesVariables.pack("{}").substring(0, 4)}) {
      variables.put("DAGSTER_PIPES_CONTEXT", broken);
      assertThatThrownBy(this::load).hasMessageContaining("it is not zlib data in base64");
    }
    variables.put("DAGSTER_PIPES_CONTEXT", PipesVariables.pack(" ".repeat(TextFile.MAX_BYTES + 1)));
    assertThatThrownBy(this::load).hasMessageContaining("larger than the limit of 4 MiB");
  }

  /** A step for these keys, from 3 July until that day. */
  private static String range(String keys, String end) {
    return UNNAMED
        + ", 'extras': {'penstock': {'partition_keys': [%s], 'time_window': ['2026-07-03T00:00:00+08:00', '%sT00:00:00+08:00']}}"
            .formatted(keys, end);
  }

  private void underAirflow(String runId, String tryNumber) {
    variables.put("AIRFLOW_CTX_DAG_ID", "sales");
    variables.put("AIRFLOW_CTX_TASK_ID", "orders");
    variables.put("AIRFLOW_CTX_DAG_RUN_ID", runId);
    variables.put("AIRFLOW_CTX_TRY_NUMBER", tryNumber);
    variables.put("AIRFLOW_CTX_LOGICAL_DATE", "2026-07-03T00:00:00+00:00");
  }

  private void underDagster(String fields) throws IOException {
    variables.put("DAGSTER_PIPES_CONTEXT", PipesVariables.context(fields));
  }

  private JobArguments arguments(String... args) {
    return JobArguments.parse(args, variables);
  }

  private DefaultRunContext load(String... args) {
    return ContextLoader.load(arguments(args));
  }
}
