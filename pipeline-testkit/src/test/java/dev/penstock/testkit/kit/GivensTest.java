package dev.penstock.testkit.kit;

import static dev.penstock.testkit.kit.Jobs.ORDERS;
import static dev.penstock.testkit.kit.Jobs.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.support.LineageBackend;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import dev.penstock.testkit.TestRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@PipelineTest
class GivensTest {
  @Test
  void publishedPartitionsAreCutInTheJobsZone(PipelineKit kit) {
    Definition definition =
        Jobs.definition().input(Input.of("raw")).timezone(ZoneId.of("Asia/Singapore")).build();
    Job copy =
        run -> Jobs.write(run, Files.readString(run.input("raw").get(0).path().resolve("a")));
    TestJob job = kit.job(definition, copy).on("2026-07-03");
    assertThat(job.run()).hasExitCode(ExitCode.WAITING);

    job.givenPublished("raw", "day=2026-07-03", kit.file("a", "first"));
    kit.file("a", "changed afterwards");

    assertThat(job.run()).hasRead("raw", "day=2026-07-03").output(ORDERS).hasRows("value", "first");
  }

  @Test
  void aTestPagesNobodyEvenIfItIsGivenAnAddress(PipelineKit kit) {
    try (LineageBackend hook = new LineageBackend()) {
      kit.givenVariable("PIPELINE_CHANNEL_ONCALL", hook.url());
      Job fails =
          run -> {
            throw new JobFailure(FailureClass.BAD_DATA, "The supplier said no.");
          };

      assertThat(kit.job(Jobs.definition().notify("oncall").build(), fails).on("2026-07-03").run())
          .hasExitCode(ExitCode.FAILED);

      assertThat(hook.posts()).isEmpty();
    }
  }

  @Test
  void aWholeInputMayBeAFolder(PipelineKit kit) {
    Definition definition = Jobs.definition().input(Input.of("raw")).build();
    Job copy =
        run -> Jobs.write(run, Files.readString(run.input("raw").get(0).path().resolve("a")));

    TestJob job =
        kit.job(definition, copy).givenPublished("raw", kit.file("in/a", "x").getParent());

    assertThat(job.on("2026-07-03").run()).output(ORDERS).hasRows("value", "x");
  }

  @Test
  void anExternalInputNeedsAStandIn(PipelineKit kit) {
    Definition definition =
        Jobs.definition().input(Input.of("rates").externalLocation("s3://prod/rates")).build();
    Job copy = run -> Jobs.write(run, Files.readString(run.input("rates").get(0).path()));
    TestJob job = kit.job(definition, copy).on("2026-07-03");

    assertThatThrownBy(job::run)
        .hasMessageContaining("at s3://prod/rates. Stand in for it with givenExternal.");
    assertThatThrownBy(() -> job.givenPublished("rates", kit.folder()))
        .hasMessageEndingWith("Use givenExternal.");
    assertThatThrownBy(() -> job.givenExternal("rate", "x"))
        .hasMessageContaining("(closest: rates)");
    assertThatThrownBy(() -> job.givenState("a", "b"))
        .hasMessageContaining("no output with mode append");
    assertThat(job.givenExternal("rates", kit.file("r", "1.5")).run())
        .output(ORDERS)
        .hasRows("value", "1.5");
  }

  @Test
  void locationsAreRedirected(PipelineKit kit, @TempDir Path real) {
    Definition definition =
        Definition.builder("orders", "sales")
            .output(Output.of(ORDERS).location(real.resolve("out")))
            .maxRejected(1)
            .deadLetterLocation(real.resolve("letters"))
            .build();

    TestRun run =
        kit.job(definition, Jobs.andWrite(it -> it.records().reject("line 2", "odd", "x"))).run();

    assertThat(run).isPublished().hasDeadLetters("line 2");
    assertThat(real).isEmptyDirectory();
  }

  @Test
  void referencesSeeOnlyTheTestsVariables(PipelineKit kit) {
    TestJob job =
        Jobs.writing(kit, run -> run.context().parameter("p")).parameter("p", "${env:PATH}");
    assertThatThrownBy(job::run).hasMessageContaining("that variable is not set");

    kit.givenVariable("PATH", "given");

    assertThat(job.run()).output(ORDERS).hasRows("value", "given");
    assertThatThrownBy(() -> kit.givenVariable("PIPELINE_CONNECTION_DB", "x"))
        .hasMessageContaining("usePostgres");
  }

  /** The build sets the ambient variables. */
  @Test
  void commandsSeeTheTestsVariablesAndNoAmbientOnes(PipelineKit kit) {
    assumeTrue(System.getenv("AIRFLOW_AMBIENT") != null, "not run by Maven");
    kit.file(
        "job.sh",
        """
        echo "[$GREETING $PIPELINE_CONNECTION_AMBIENT$AIRFLOW_AMBIENT$DAGSTER_AMBIENT]" >&2
        printf 'value\\n%s\\n' "$OPENLINEAGE_DISABLED" >"$PIPELINE_OUTPUT_DIR/a.csv"
        """);
    Path definition =
        kit.file(
            "job.yaml",
            """
            pipeline: orders
            owner: sales
            runtime: command
            command: [sh, job.sh]
            outputs: [{asset: gold.orders}]
            after_publish: {command: [sh, -c, 'echo "sent $GREETING$DAGSTER_AMBIENT."'], idempotent: true}
            """);

    TestRun run = kit.givenVariable("GREETING", "hello").command(definition.toString()).run();

    assertThat(run)
        .hasPrinted("[hello ]")
        .hasPrinted("sent hello.")
        .output(ORDERS)
        .hasRows("value", "true");
    assertFails(
        kit.command(definition.toString())::proveIgnoresClock,
        "cannot move another process's clock");
  }

  @Test
  void theStoreRunsOnTheKitsClock(PipelineKit kit) {
    kit.setClock(Instant.parse("2030-01-01T00:00:00Z"));
    kit.advanceClock(Duration.ofHours(2));

    TestRun run = Jobs.writing(kit, it -> 1).run();

    assertThat(run.result().run().openedAt())
        .isEqualTo("2030-01-01T02:00:00Z")
        .isEqualTo(kit.clock().instant());
  }
}
