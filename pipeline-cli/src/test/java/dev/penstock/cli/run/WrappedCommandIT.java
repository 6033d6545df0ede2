package dev.penstock.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class WrappedCommandIT extends WorkspaceTestBase {
  @Test
  void isToldAboutItsRun() throws Exception {
    here.set("PIPELINE_OUTPUT_STALE", "of an enclosing run");
    here.set("PIPELINE_STORE_PASSWORD", "hunter2");
    here.write("secret", "hunter2");
    here.set("PIPELINE_STORE_PASSWORD_FILE", "secret");
    here.set("PIPELINE_TOKEN_FILE", "secret");
    here.script(
        "job",
        """
        env >variables
        echo "$@" >arguments
        cp "$PIPELINE_RUN_CONTEXT" context
        [ "$PIPELINE_OUTPUT_DIR" = "$PIPELINE_OUTPUT_GOLD_SALES" ]
        echo 1 >"$PIPELINE_OUTPUT_DIR/data"
        """,
        """
        inputs: [{asset: raw.sales, external: true, location: in.csv}]
        outputs: [{asset: gold.sales, partition_key: day}]
        schedule: {timezone: Asia/Singapore}
        """);
    String id =
        here.run("run job.yaml --date 2026-07-03 --param sales-area=a=b --json -- -x y")
            .exits(0)
            .at("/runId");

    assertThat(here.read("variables").lines())
        .contains(
            "PIPELINE_RUN_ID=" + id,
            "PIPELINE_ATTEMPT=1",
            "PIPELINE_DATE=2026-07-03",
            "PIPELINE_INTERVAL_START=2026-07-02T16:00:00Z",
            "PIPELINE_INTERVAL_END=2026-07-03T16:00:00Z",
            "PIPELINE_TIMEZONE=Asia/Singapore",
            "PIPELINE_CALLER_DIR=" + here.path(""),
            "PIPELINE_PARAM_SALES_AREA=a=b",
            "PIPELINE_INPUT_RAW_SALES=" + here.path("in.csv"))
        .noneMatch(line -> line.matches("PIPELINE_(OUTPUT_STALE|STORE_PASSWORD|TOKEN)(_FILE)?=.*"));
    assertThat(here.read("arguments")).isEqualTo("-x y\n");
    assertThat(here.read("context")).contains(id, "gold.sales", "day=2026-07-03");
  }

  @Test
  void writesAndReadsWindowsAsFoldersOfPartitions() throws Exception {
    here.script(
        "days",
        "for day in \"$PIPELINE_OUTPUT_DIR\"/*; do basename \"$day\" >\"$day/data\"; done",
        "outputs: [{asset: days, partition_key: day, partitions: {last: 3}}]");
    here.script(
        "week",
        "cat \"$PIPELINE_INPUT_DAYS\"/*/data",
        "inputs: [{asset: days, partitions: {last: 3, missing: skip}}]");
    assertThat(
            here.run("run days.yaml --date 2026-07-03 --json")
                .exits(0)
                .each("/outputs", "partition"))
        .containsExactly("day=2026-07-01", "day=2026-07-02", "day=2026-07-03");

    assertThat(here.run("run week.yaml --date 2026-07-04").exits(0).out())
        .startsWith("day=2026-07-02\nday=2026-07-03\nweek");
    assertThat(here.run("run week.yaml --date 2026-07-05").exits(0).out())
        .startsWith("day=2026-07-03\nweek");
  }

  @Test
  void exit75IsRetriedUpToMaxAttempts() throws Exception {
    here.script("job", "exit 75", "runtime_config: {max_attempts: 2}");
    ProcessResult first = here.run("run job.yaml --json").exits(75);
    assertThat(first.at("/status")).isEqualTo("READY");
    assertThat(first.at("/failure/class")).isEqualTo("TRANSIENT");

    ProcessResult last = here.run("run job.yaml --json").exits(1);
    assertThat(last.at("/runId")).isEqualTo(first.at("/runId"));
    assertThat(last.at("/status")).isEqualTo("FAILED");
    assertThat(last.at("/attempt")).isEqualTo("2");
  }

  @Test
  void withJsonItsOutputGoesToStandardError() throws Exception {
    here.script("job", "echo chatter", "");
    ProcessResult result = here.run("run job.yaml --json").exits(0);
    assertThat(result.at("/status")).isEqualTo("SUCCEEDED");
    assertThat(result.err()).contains("chatter");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void anAsciiLocaleDamagesNoText() throws Exception {
    here.set("LC_ALL", "C");
    here.script("job", "echo \"$CITY\" >city", "version: Zürich");
    String city = "export CITY=\"$(printf 'Z\\303\\274rich')\"; \"$@\" run job.yaml --json";
    assertThat(here.shell(city).exits(0).at("/pipelineVersion")).isEqualTo("Zürich");
    assertThat(here.read("city")).isEqualTo("Zürich\n");
    assertThat(here.shell(city + " --param city=$CITY").exits(2).at("/error"))
        .contains("Cannot read argument 5", "LC_ALL=C.UTF-8");
  }
}
