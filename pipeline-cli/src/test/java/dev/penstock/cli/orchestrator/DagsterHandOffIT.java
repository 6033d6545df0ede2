package dev.penstock.cli.orchestrator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.SampleJob;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Launches as Dagster does, and reads what it would be told. */
class DagsterHandOffIT extends WorkspaceTestBase {
  private static final String PARENT = "prod/sales/01980a3c-7e00-7000-8000-00000000000a";
  private static final String CLASSES = Workspace.TARGET.resolve("test-classes").toString();
  private static final String JARS = Workspace.TARGET.resolve("lib") + File.separator + "*";
  private static final String MATERIALIZED = "report_asset_materialization";
  private static final String CHECKED = "report_asset_check";

  @BeforeEach
  void underDagster() throws IOException {
    step("d-1");
    here.set("DAGSTER_PIPES_CONTEXT", pack("{\"path\": \"context.json\"}"));
    here.set("DAGSTER_PIPES_MESSAGES", pack("{\"path\": \"messages\"}"));
    here.write(
        "java.yaml",
        "{pipeline: job, owner: tests, entrypoint: %s, classpath: ['%s', '%s'], outputs: [{asset: out, partition_key: day}]}"
            .formatted(SampleJob.class.getName(), CLASSES, JARS));
  }

  @Test
  void aCommandIsAnsweredForAndASecondStepFindsItDone() throws Exception {
    orders("1\\n2");
    here.set("OPENLINEAGE_PARENT_ID", PARENT);
    ProcessResult first = here.run("run job.yaml --json").exits(0);
    List<JsonNode> told = told("opened", MATERIALIZED, CHECKED, "closed");
    assertThat(told.get(1).at("/params/data_version").asText())
        .isEqualTo(first.at("/outputs/0/version"));
    assertThat(told.get(2).at("/params/passed").asBoolean()).isTrue();
    assertThat(told.get(3).get("params")).isEmpty();
    assertThat(first.at("/outputs/0/partition")).isEqualTo("day=2026-07-03");
    assertThat(first.at("/attempts/0/launcher/runId")).isEqualTo("d-1");
    assertThat(first.at("/attempts/0/sources/interval")).isEqualTo("dagster");
    assertThat(here.read("seen"))
        .contains("OPENLINEAGE_PARENT_ID=default/job/", "OPENLINEAGE_ROOT_PARENT_ID=" + PARENT)
        .doesNotContain("DAGSTER_PIPES");

    step("d-2");
    assertThat(here.run("run job.yaml").exits(0).out()).contains("already published");
    assertThat(told("opened", MATERIALIZED, CHECKED, "closed")).isEqualTo(told);
    assertThat(here.run("runs show " + first.at("/runId")).exits(0).out())
        .contains(
            "Launcher dagster sales, run d-1, try 1", "Parent   " + PARENT, "interval=dagster");
  }

  @Test
  void eachRangeOfABackfillIsRunAndReportedOnce() throws Exception {
    here.script(
        "job",
        "echo \"$PIPELINE_INTERVAL_START $PIPELINE_INTERVAL_END\" >>ran; echo a >\"$PIPELINE_OUTPUT_DIR/a\"",
        "outputs: [{asset: out}]");
    List<String> versions = new ArrayList<>();
    for (int first : new int[] {1, 3, 3}) {
      range(first);
      here.run("run job.yaml").exits(0);
      versions.add(
          told("opened", MATERIALIZED, "closed").get(1).at("/params/data_version").asText());
    }

    assertThat(here.read("ran").lines())
        .containsExactly(
            "2026-07-01T00:00:00Z 2026-07-03T00:00:00Z",
            "2026-07-03T00:00:00Z 2026-07-05T00:00:00Z");
    assertThat(versions.get(1)).isNotEqualTo(versions.get(0)).isEqualTo(versions.get(2));

    range(5);
    here.run("run job.yaml --date 2026-07-05").exits(2);
    assertThat(failure(told("opened", "closed"))).isEqualTo("INVALID");
    assertThat(here.read("ran").lines()).hasSize(2);
  }

  @Test
  void aSecondRangeThatTheStepDoesNotPassIsNeverTakenForTheFirst() throws Exception {
    here.script(
        "job", "echo run >>ran; echo a >\"$PIPELINE_OUTPUT_DIR/a\"", "outputs: [{asset: out}]");
    String unnamed =
        """
        {"run_id": "%s", "job_name": "sales", "retry_number": 0, "asset_keys": ["gold/out"],
         "partition_key": null, "partition_key_range": null, "partition_time_window": null,
         "extras": {"region": "apac"}}
        """;
    here.write("context.json", unnamed.formatted("d-1"));
    here.run("run job.yaml").exits(0);
    told("opened", MATERIALIZED, "closed");

    here.write("context.json", unnamed.formatted("d-2"));
    here.run("run job.yaml").exits(2);
    assertThat(failure(told("opened", "closed"))).isEqualTo("INVALID");
    assertThat(here.read("ran").lines()).hasSize(1);
  }

  @Test
  void aPrunedRunHasNoChecksToReport() throws Exception {
    here.script("job", "", "");
    here.run("run job.yaml").exits(0);
    Files.delete(here.path("messages"));
    here.run("prune --older-than 0s").exits(0);

    step("d-2");
    here.run("run job.yaml").exits(0);
    assertThat(told("opened", "log", "closed").get(1).at("/params/message").asText())
        .contains("its record has been pruned");
  }

  @Test
  void blockedOutputIsCheckedAndNotMaterialized() throws Exception {
    orders("canary\\ncanary");
    here.run("run job.yaml").exits(3);
    List<JsonNode> told = told("opened", CHECKED, "closed");
    assertThat(told.get(1).at("/params/passed").asBoolean(true)).isFalse();
    assertThat(failure(told)).isEqualTo("BLOCKED");
    assertThat(told.toString()).doesNotContain("canary");
  }

  @Test
  void aRefusalIsClosedAndStaysOutOfTheJson() throws Exception {
    here.set("DAGSTER_PIPES_MESSAGES", pack("{\"stdio\": \"stdout\"}"));
    assertThat(here.run("run none.yaml").exits(2).out()).contains("\"opened\"", "\"INVALID\"");

    assertThat(here.run("run none.yaml --nope").exits(2).out())
        .contains("\"opened\"", "\"INVALID\"");

    ProcessResult result = here.run("run none.yaml --json").exits(2);
    assertThat(result.at("/exitCode")).isEqualTo("2");
    assertThat(result.err()).contains("\"opened\"", "\"INVALID\"");
  }

  @Test
  void neitherALostChannelNorAMalformedParentChangesTheResult() throws Exception {
    here.script("job", "", "");
    here.set("DAGSTER_PIPES_MESSAGES", pack("{\"path\": \"gone/messages\"}"));
    assertThat(here.run("run job.yaml --lineage-parent a/b/c").exits(0).err())
        .contains("Cannot report to Dagster", "its run id is not a UUID");
  }

  @Test
  void aJavaJobAloneAnswersForItself() throws Exception {
    String classpath = CLASSES + File.pathSeparator + JARS;
    String job = SampleJob.class.getName();
    here.start(here.java("-cp", classpath, job, "work", "--pipeline.definition=java.yaml"))
        .finish()
        .exits(0);
    told("opened", MATERIALIZED, CHECKED, "closed");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void sigtermIsAnsweredOnceForAJavaJob() throws Exception {
    Workspace.Launch launch = here.start("run java.yaml -- block");
    here.awaitLine("pid", launch);
    launch.terminate().exits(75);
    List<JsonNode> told = told("opened", "closed");
    assertThat(failure(told)).isEqualTo("RETRYABLE");
    assertThat(told.toString()).contains("told to stop before the job was done");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void sigtermIsAnsweredWhereThereIsNoAttemptToRecord() throws Exception {
    here.script("job", "", "inputs: [{asset: never}]");
    Workspace.Launch launch = here.start("run job.yaml --wait");
    here.awaitLine("messages", launch);
    launch.terminate();
    assertThat(failure(told("opened", "closed"))).isEqualTo("RETRYABLE");
  }

  private void step(String runId) throws IOException {
    here.write(
        "context.json",
        """
        {"run_id": "%s", "job_name": "sales", "retry_number": 0, "asset_keys": ["gold/out"],
         "partition_key": "2026-07-03",
         "partition_time_window": {"start": "2026-07-03T00:00:00+00:00", "end": "2026-07-04T00:00:00+00:00"},
         "extras": {"penstock": {"checks": [["gold/out", "quality_gate"]]}}}
        """
            .formatted(runId));
  }

  /** A step for two days of July, as the manual's recipe describes it. */
  private void range(int first) throws IOException {
    here.write(
        "context.json",
        """
        {"run_id": "d-%1$d", "job_name": "sales", "retry_number": 0, "asset_keys": ["gold/out"],
         "partition_key": null, "partition_key_range": null, "partition_time_window": null,
         "extras": {"region": "apac", "penstock": {
           "partition_keys": ["2026-07-0%1$d", "2026-07-0%2$d"],
           "time_window": ["2026-07-0%1$dT00:00:00+00:00", "2026-07-0%3$dT00:00:00+00:00"]}}}
        """
            .formatted(first, first + 1, first + 2));
  }

  private void orders(String ids) throws IOException {
    here.write(
        "out.odcs.yaml",
        """
        apiVersion: v3.1.0
        kind: DataContract
        id: out
        version: 1.0.0
        status: active
        schema: [{name: out, properties: [{name: id, logicalType: string, unique: true}]}]
        """);
    here.script(
        "job",
        "env >seen; printf 'id\\n" + ids + "\\n' >\"$PIPELINE_OUTPUT_DIR/out.csv\"",
        "outputs: [{asset: out, partition_key: day, contract: out.odcs.yaml}]");
  }

  /** Takes the messages so far, which must have these methods. */
  private List<JsonNode> told(String... methods) throws IOException {
    List<JsonNode> messages = new ArrayList<>();
    for (String line : here.read("messages").lines().toList()) {
      messages.add(new ObjectMapper().readTree(line));
    }
    Files.delete(here.path("messages"));
    assertThat(messages).extracting(m -> m.get("method").asText()).containsExactly(methods);
    return messages;
  }

  private static String failure(List<JsonNode> told) {
    return told.get(told.size() - 1).at("/params/exception/name").asText();
  }

  private static String pack(String json) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(bytes)) {
      out.write(json.getBytes(UTF_8));
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }
}
