package dev.penstock.testkit.kit;

import static dev.penstock.testkit.kit.Jobs.CRM;
import static dev.penstock.testkit.kit.Jobs.ORDERS;
import static dev.penstock.testkit.kit.Jobs.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.boundary.Boundary;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import dev.penstock.testkit.TestRun;
import java.net.ConnectException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@PipelineTest
class FaultsTest {
  private static final Boundary SLOW =
      Boundary.builder("slow")
          .backOff(Duration.ofDays(1), Duration.ofDays(1))
          .budget(Duration.ofDays(30))
          .failureThreshold(1, Duration.ofDays(30))
          .build();

  private final AtomicInteger made = new AtomicInteger();

  @Test
  void aFaultMeetsTheCallsThatItNames(PipelineKit kit) {
    kit.boundary("crm").onCall(2).times(3).fail();

    TestRun run =
        Jobs.writing(
                kit,
                it ->
                    CRM.in(it).read(made::incrementAndGet) + CRM.in(it).read(made::incrementAndGet))
            .run();

    assertThat(run).hasMeter("pipeline.boundary.retries", 3).output(ORDERS).hasRows("value", "3");
  }

  @Test
  void aLostReplyHasLanded(PipelineKit kit) {
    kit.boundary("crm").loseReply();

    TestRun run = Jobs.writing(kit, it -> CRM.in(it).write(made::incrementAndGet)).run();

    assertThat(run).hasFailed(FailureClass.OUTCOME_UNKNOWN, "It may have landed");
    assertThat(made).hasValue(1);
  }

  @Test
  void aGivenExceptionIsClassified(PipelineKit kit) {
    kit.boundary("crm").fail(new SQLException("no", "28P01"));

    assertThat(Jobs.writing(kit, it -> CRM.in(it).read(() -> 1)).run())
        .hasFailed(FailureClass.AUTH, "crm");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void pausesAreSkippedAndThresholdsEndWithTheLaunch(boolean inRun, PipelineKit kit) {
    TestJob job = Jobs.writing(kit, it -> (inRun ? SLOW.in(it) : SLOW).read(() -> 1));
    kit.boundary("slow").times(4).fail();

    assertThat(job.run()).hasFailed(FailureClass.TRANSIENT, "after 4 tries");
    assertThat(job.run()).isPublished();
    assertThat(SLOW.read(() -> 1)).isOne();
  }

  @Test
  void skippedPausesCountAgainstTheTimeout(PipelineKit kit) {
    Definition definition = Jobs.definition().timeout(Duration.ofHours(25)).build();
    Job job =
        run ->
            SLOW.in(run)
                .read(
                    () -> {
                      throw new ConnectException();
                    });

    assertThat(kit.job(definition, job).on("2026-07-03").run())
        .hasFailed(FailureClass.TRANSIENT, "no time left");
  }

  @Test
  void aFaultThatDoesNotFireFailsAtTheEnd() {
    PipelineKit kit = PipelineKit.open();
    kit.boundary("crn").fail();
    kit.boundary("crm").onCall(2).loseReply();
    Jobs.writing(kit, it -> CRM.in(it).read(() -> 1)).run();
    Path folder = kit.folder();

    assertFails(
        kit::close,
        "at crn from call 1 fired 0 of 1 time: no call went through a boundary of that name (closest: crm).",
        "at crm from call 2 fired 0 of 1 time: the boundary got 1 call after it was scripted.");
    assertThat(folder).doesNotExist();
  }
}
