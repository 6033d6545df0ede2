package dev.penstock.examples.customers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.MayHold;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import dev.penstock.testkit.TestRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@PipelineTest
class CustomerSyncTest {
  private static final String CUSTOMERS = "crm.customers";

  private TestJob sync;
  private TestJob firstDay;

  @BeforeEach
  void setUp(PipelineKit kit) {
    sync = kit.job("customers.yaml", CustomerSync::run);
    firstDay = sync.on("2026-07-01");
  }

  @Test
  void theDamagedRecordIsSetAside() {
    assertThat(firstDay.run())
        .isPublished()
        .hasProgress("records.read", 100)
        .hasProgress("records.rejected", 1)
        .hasProgress("records.written", 99)
        .hasDeadLetters("change 77");
  }

  @Test
  void theNextDayGoesOnFromTheCursor(PipelineKit kit) {
    firstDay.run();
    TestRun run = sync.on("2026-07-02").run();

    assertThat(run).hasProgress("records.read", 100).hasState("cursor", "200");
    assertThat(run)
        .output(CUSTOMERS)
        .hasRowCount(149)
        .containsRows("id,phone,seats", "1,****11,152");
    assertThat(kit.store().assets().current(CUSTOMERS).orElseThrow().storageRef())
        .isEqualTo("customers");
  }

  @Test
  void aMendedRecordIsReplayed() throws IOException {
    RunRecord first = firstDay.run().result().run();
    sync.on("2026-07-02").run();
    Path letters = Path.of(first.deadLetterFile().orElseThrow());
    Files.writeString(letters, Files.readString(letters).replace("\\\"many\\\"", "12"));

    TestRun replay = sync.request(request -> request.replay(first.runId())).run();

    assertThat(replay)
        .hasState("cursor", "200")
        .output(CUSTOMERS)
        .containsRows("id,seats", "77,12");
  }

  @Test
  void aLostPageIsFetchedAgain(PipelineKit kit) {
    kit.boundary("crm").loseReply();

    assertThat(firstDay.givenState("cursor", "90").run())
        .hasMeter("pipeline.boundary.retries", 1, "class", "TRANSIENT")
        .output(CUSTOMERS)
        .hasRowCount(10);
  }

  @Test
  void itCanBeRerunAtAnyTime() {
    firstDay.proveSafeToRerun();
    firstDay.proveIgnoresClock();
  }

  @Test
  void itSurvivesCrashes() {
    firstDay.proveSurvivesCrashes();
  }

  @Test
  void aPhoneNumberReachesOnlyTheDeadLetters() {
    firstDay.proveNoLeak("555-0187", MayHold.DEAD_LETTERS);
  }
}
