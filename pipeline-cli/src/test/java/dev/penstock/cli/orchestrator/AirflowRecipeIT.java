package dev.penstock.cli.orchestrator;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.Workspace;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the manual's DAG on a real Airflow. The DAG {@code sales} is as printed, but for the path of
 * its definition. The others also have another schedule, and retry sooner.
 */
@Tag("long")
@EnabledOnOs(OS.LINUX)
@EnabledIfSystemProperty(named = "penstock.airflow", matches = ".+")
class AirflowRecipeIT {
  private static final String INTERVALS = "CronDataIntervalTimetable(\"0 0 * * *\", \"UTC\")";
  private static final String MACRO = "{{ time_flags(dag, dag_run, ti) }}";

  /** What a task that was given no interval is told to pass. */
  private static final String ADVISED =
      "--scheduled-at '{{ dag_run.data_interval_end or dag_run.run_after }}'";

  private static final String FLAKY = "[ \"$PIPELINE_ATTEMPT\" -gt 1 ] || exit 75";

  private static Workspace here;
  private static LocalAirflow airflow;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    here = new Workspace(folder);
    Files.createDirectory(here.path("dags"));
    Files.createDirectory(here.path("bin"));
    List<String> command = here.java("-jar", Workspace.TARGET + "/pipeline-cli.jar");
    here.write(
        "bin/pipeline",
        command.stream().collect(joining("' '", "#!/bin/sh\nexec '", "' \"$@\"\n")));
    assertThat(here.path("bin/pipeline").toFile().setExecutable(true)).isTrue();

    String page = Files.readString(Path.of("../docs/guides/orchestrators.md"));
    String recipe = page.split("```python\n", -1)[1].split("```", -1)[0];
    assertThat(recipe).contains(INTERVALS, MACRO, "minutes=3");
    deploy("sales", recipe, "");
    String hasty = recipe.replace("minutes=3", "seconds=1");
    deploy("bare", hasty.replace(INTERVALS, "\"0 2 * * *\""), "");
    deploy("flaky", hasty.replace(INTERVALS, "None"), FLAKY);
    deploy("broken", hasty.replace(INTERVALS, "None"), "exit 1");
    deploy(
        "fed",
        "from airflow.sdk import Asset\n" + hasty.replace(INTERVALS, "[Asset(\"raw\")]"),
        FLAKY);
    deploy("advised", hasty.replace(INTERVALS, "None").replace(MACRO, ADVISED), "");
    airflow = new LocalAirflow(here, Path.of(System.getProperty("penstock.airflow")));
    for (String dag : List.of("sales", "bare", "flaky", "broken", "fed", "advised")) {
      airflow.call("PATCH", "dags/" + dag, "{'is_paused': false}");
    }
  }

  @AfterAll
  static void stop() throws IOException {
    here.close();
  }

  @Test
  void aScheduledRunCoversTheDayBeforeUnderBothTimetables() throws Exception {
    for (String dag : List.of("sales", "bare")) {
      DagRun run = DagRun.await(dag, "scheduled", 1);
      assertThat(run.days()).as(dag).containsExactly(run.dayBefore());
    }
  }

  @Test
  void aBackfillCoversAirflowsIntervalOrElseTheDayBefore() throws Exception {
    for (String dag : List.of("sales", "bare")) {
      airflow.call(
          "POST",
          "backfills",
          "{'dag_id': '%s', 'from_date': '2026-07-04T00:00:00Z', 'to_date': '2026-07-04T12:00:00Z'}"
              .formatted(dag));
    }
    assertThat(DagRun.await("sales", "backfill", 1).days()).containsExactly("2026-07-04");
    assertThat(DagRun.await("bare", "backfill", 1).days()).containsExactly("2026-07-03");
  }

  @Test
  void aRunWithNoLogicalDateCoversTheDayBeforeItWasTriggered() throws Exception {
    for (String dag : List.of("sales", "bare", "advised")) {
      DagRun run = undated(dag, "2026-07-10T09:30:00.123456Z");
      assertThat(run.days()).as(dag).containsExactly("2026-07-09");
    }
    assertThat(here.path("lake/sales/current/day=2026-07-09/rows.txt")).exists();

    DagRun later = undated("sales", "2026-07-10T10:00:00Z");
    assertThat(later.days()).as("what a second run did").isEmpty();
  }

  @Test
  void aManualRunWithALogicalDateCoversWhatTheManualSays() throws Exception {
    // The typed run is for the same day, and would wait three minutes if it found that running.
    assertThat(DagRun.await("sales", "scheduled", 1).ending()).startsWith("success");
    for (String dag : List.of("sales", "bare")) {
      DagRun run = trigger(dag, "'logical_date': '2026-08-04T00:00:00Z'");
      assertThat(run.days()).as(dag).containsExactly("2026-08-03");
      airflow.run("dags", "trigger", dag, "-r", "typed", "-l", "2026-09-04T00:00:00+00:00");
    }
    assertThat(new DagRun("bare", "typed").days()).containsExactly("2026-09-03");
    DagRun typed = new DagRun("sales", "typed");
    assertThat(typed.ending()).isEqualTo("success on try 1");
    assertThat(typed.read().get("data_interval_start").asText()).startsWith(typed.dayBefore());
    assertThat(here.path("lake/sales/current/day=" + typed.dayBefore())).exists();
    assertThat(here.path("lake/sales/current/day=2026-09-03")).doesNotExist();
  }

  @Test
  void aRetryResumesTheRunAndAClearedTaskFindsItDone() throws Exception {
    DagRun run = undated("flaky", "2026-07-10T23:59:59Z");
    assertThat(run.ending()).isEqualTo("success on try 2");
    run.clear();

    assertThat(run.ending()).isEqualTo("success on try 3");
    assertThat(run.days()).containsExactly("2026-07-09", "2026-07-09");
    assertThat(run.penstockRuns()).hasSize(1);
  }

  @Test
  void eachEventOfAnAssetIsOneRun() throws Exception {
    String event = "{'asset_id': " + airflow.get("assets").at("/assets/0/id") + "}";
    List<String> penstockRuns = new ArrayList<>();
    for (int number = 1; number <= 2; number++) {
      airflow.call("POST", "assets/events", event);
      DagRun run = DagRun.await("fed", "asset_triggered", number);
      assertThat(run.ending()).isEqualTo("success on try 2");
      run.clear();

      assertThat(run.ending()).isEqualTo("success on try 3");
      assertThat(run.read().get("logical_date").isNull()).isTrue();
      assertThat(run.days()).containsExactly(run.dayBefore(), run.dayBefore());
      penstockRuns.addAll(run.penstockRuns());
    }
    assertThat(penstockRuns).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void aFailedJobIsNotRetried() throws Exception {
    DagRun run = undated("broken", "2026-07-10T09:30:00Z");

    assertThat(run.ending()).isEqualTo("failed on try 1");
    assertThat(run.attempts()).hasSize(1);
  }

  private record DagRun(String dag, String id) {
    /** Waits until the DAG has that many runs of the type, and gives the last of them. */
    static DagRun await(String dag, String type, int number) throws Exception {
      String path = "dags/" + dag + "/dagRuns?order_by=id&run_type=" + type;
      Workspace.await(path, () -> airflow.get(path).get("dag_runs").size() >= number);
      JsonNode run = airflow.get(path).get("dag_runs").get(number - 1);
      return new DagRun(dag, run.get("dag_run_id").asText());
    }

    JsonNode read() throws Exception {
      return airflow.get(path());
    }

    String dayBefore() throws Exception {
      LocalDate day = OffsetDateTime.parse(read().get("run_after").asText()).toLocalDate();
      return day.minusDays(1).toString();
    }

    /** Waits for the run to end. */
    String ending() throws Exception {
      Workspace.await(path(), () -> read().get("state").asText().matches("success|failed"));
      JsonNode task = airflow.get(path() + "/taskInstances/orders");
      return task.get("state").asText() + " on try " + task.get("try_number");
    }

    /** The day of each attempt that the job made, once the run has succeeded. */
    List<String> days() throws Exception {
      assertThat(ending()).as(path()).startsWith("success");
      return attempts().stream().map(attempt -> attempt[2]).toList();
    }

    List<String> penstockRuns() throws IOException {
      return attempts().stream().map(attempt -> attempt[1]).distinct().toList();
    }

    List<String[]> attempts() throws IOException {
      return here.read(dag + ".log")
          .lines()
          .map(line -> line.split(" "))
          .filter(attempt -> attempt[0].equals(id))
          .toList();
    }

    void clear() throws Exception {
      airflow.call("POST", path() + "/clear", "{'dry_run': false}");
    }

    private String path() {
      return "dags/" + dag + "/dagRuns/" + id;
    }
  }

  private static DagRun undated(String dag, String time) throws Exception {
    return trigger(dag, "'logical_date': null, 'run_after': '" + time + "'");
  }

  private static DagRun trigger(String dag, String fields) throws Exception {
    JsonNode run = airflow.call("POST", "dags/" + dag + "/dagRuns", "{" + fields + "}");
    return new DagRun(dag, run.get("dag_run_id").asText());
  }

  /** Writes a DAG, and a pipeline whose job notes each attempt and then runs {@code mishap}. */
  private static void deploy(String name, String recipe, String mishap) throws IOException {
    here.write(
        "dags/" + name + ".py",
        recipe
            .replace("\"sales\"", '"' + name + '"')
            .replace("/etc/jobs/orders.yaml", here.path(name + ".yaml").toString()));
    here.write(name + ".log", "");
    here.script(
        name,
        """
        echo "$AIRFLOW_CTX_DAG_RUN_ID $PIPELINE_RUN_ID $PIPELINE_DATE" >>%s.log
        %s
        echo row >"$PIPELINE_OUTPUT_DIR/rows.txt"
        """
            .formatted(name, mishap),
        "outputs: [{asset: %1$s, location: lake/%1$s, partition_key: day}]".formatted(name));
  }
}
