package dev.penstock.server.internal.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Asking for runs and backfills, and what the state refuses. */
class RunAndBackfillRequestsTest {
  private static final String DAY = "{'date': '2026-07-01', 'parameters': {'amount': '%s'}%s}";

  private static ShopScenario shop;

  @BeforeAll
  static void start(@TempDir Path folder) {
    shop = new ShopScenario(folder);
  }

  @AfterAll
  static void stop() {
    shop.close();
  }

  @Test
  void opensARunOnceUnlessItIsReprocessed() throws IOException {
    shop.deploy("once");
    ValidatingApiClient.Reply opened =
        shop.worker.post("/pipelines/once/runs", DAY.formatted(1, ""));
    String runId = opened.is(201).get("runId").asText();
    shop.work("once");

    ValidatingApiClient.Reply found =
        shop.worker.post("/pipelines/once/runs", DAY.formatted(1, ""));
    JsonNode again =
        shop.worker
            .post("/pipelines/once/runs", DAY.formatted(1, ", 'reprocess': 'late data'"))
            .is(201);

    assertThat(opened.http().headers().firstValue("Location")).contains("/api/v1/runs/" + runId);
    assertThat(found.ok().get("runId").asText()).isEqualTo(runId);
    assertThat(found.http().headers().firstValue("Location")).isEmpty();
    assertThat(again.get("reason").asText()).isEqualTo("REPROCESSING");
    assertThat(again.get("requestedBy").asText()).isEqualTo("night-shift");
  }

  @Test
  void anIdempotencyKeyFindsItsRunHoweverThatEnded() throws IOException {
    shop.deploy("keyed");
    ValidatingApiClient keyed = shop.worker.with("Idempotency-Key", "job 17");
    String runId =
        keyed
            .post("/pipelines/keyed/runs", DAY.formatted("fail", ""))
            .is(201)
            .get("runId")
            .asText();
    shop.work("keyed");

    JsonNode repeat = keyed.post("/pipelines/keyed/runs", DAY.formatted("fail", "")).ok();

    assertThat(UUID.fromString(runId).version()).isEqualTo(8);
    assertThat(UUID.fromString(runId).variant()).isEqualTo(2);
    assertThat(repeat.get("runId").asText()).isEqualTo(runId);
    assertThat(repeat.get("status").asText()).isEqualTo("FAILED");
    assertThat(keyed.post("/pipelines/keyed/runs", DAY.formatted(2, "")).refused(409))
        .endsWith("Choose a new key.");
    assertThat(
            shop.worker
                .post("/pipelines/keyed/runs", DAY.formatted("fail", ""))
                .is(201)
                .get("reason")
                .asText())
        .isEqualTo("RETRY");
  }

  @Test
  void anIdempotencyKeyIsOneActorsForOnePipeline() throws IOException {
    shop.deploy("left");
    shop.deploy("right");

    shop.worker
        .with("Idempotency-Key", "1")
        .post("/pipelines/left/runs", DAY.formatted(1, ""))
        .is(201);
    shop.worker
        .with("Idempotency-Key", "1")
        .post("/pipelines/right/runs", DAY.formatted(1, ""))
        .is(201);
    shop.admin
        .with("Idempotency-Key", "1")
        .post("/pipelines/left/runs", DAY.formatted(2, ""))
        .is(201);
    assertThat(
            shop.worker
                .with("Idempotency-Key", "k".repeat(256))
                .post("/pipelines/left/runs", DAY.formatted(3, ""))
                .refused(400))
        .contains("1 to 255 characters");
  }

  @Test
  void aKeyNamesOneRun() throws IOException {
    shop.deploy("named");
    String key = ", 'key': 'delivery-7'";

    shop.worker.post("/pipelines/named/runs", DAY.formatted(1, key)).is(201);

    assertThat(shop.worker.post("/pipelines/named/runs", DAY.formatted(2, key)).refused(409))
        .endsWith("Choose a new key.");
  }

  @Test
  void readsTimesInThePipelinesZone() throws IOException {
    shop.deploy("east", "schedule: {timezone: Asia/Singapore}");
    String runs = "/pipelines/east/runs";

    JsonNode run =
        shop.worker.post(runs, "{'from': '2026-07-01', 'to': '2026-07-02T16:00:00Z'}").is(201);

    assertThat(run.get("dataIntervalStart").asText()).isEqualTo("2026-06-30T16:00:00Z");
    assertThat(run.get("outputAssets")).hasSize(2);
    assertThat(shop.worker.post(runs, "").refused(400))
        .isEqualTo("Cannot ask for a run: east writes partitions. Give date, or from and to.");
    assertThat(shop.worker.post(runs, "{'from': '2026-07-01'}").refused(400))
        .contains("both from and to");
    assertThat(
            shop.worker
                .post(runs, "{'date': '2026-07-01', 'from': '2026-07-01', 'to': '2026-07-02'}")
                .refused(400))
        .contains("either date");
    assertThat(shop.worker.post(runs, "{'from': '2026-07-02', 'to': '2026-07-01'}").refused(400))
        .contains("it is empty");
    assertThat(
            shop.worker.post(runs, "{'from': '2026-07-01T05:00', 'to': '2026-07-02'}").refused(400))
        .contains("falls inside one");
  }

  @Test
  void listsTheRunsOfAPipelineThatIsNotDeployed() throws IOException {
    RunRequest request =
        RunRequest.builder(shop.define("loose", ""))
            .date(LocalDate.of(2026, 7, 1))
            .parameter("amount", "1")
            .launcher("airflow", "sales", "manual", 1)
            .build();
    Map<String, String> environment =
        Map.of("OPENLINEAGE_PARENT_ID", "airflow/sales/0197c5a0-0000-7000-8000-000000000001");
    RunResult result =
        PipelineRuntime.builder(shop.served.direct())
            .home(shop.served.settings().home())
            .variables(environment)
            .build()
            .execute(request, ShopScenario::job);

    JsonNode run = shop.reader.get("/pipelines/loose/runs").ok().at("/items/0");

    assertThat(run.get("runId").asText()).isEqualTo(result.run().runId());
    assertThat(run.at("/launcher/system").asText()).isEqualTo("airflow");
    assertThat(run.at("/attempts/0/lineageParent/job").asText()).isEqualTo("sales");
    assertThat(shop.worker.post("/pipelines/loose/runs", DAY.formatted(1, "")).refused(404))
        .contains("no pipeline 'loose' is deployed");
  }

  @Test
  void aFinishedRunRefusesToBeSteeredOrDecided() throws IOException {
    shop.deploy("done");
    String run = "/runs/" + shop.run("done", "2026-07-01", "1");

    assertThat(shop.worker.because(run + "/cancel", "late").refused(409)).contains("already ended");
    assertThat(shop.worker.because(run + "/retry", "again").refused(409))
        .contains("it is SUCCEEDED");
    assertThat(shop.approver.because(run + "/approve", "fine").refused(409))
        .contains("has asked for no approval");
  }

  @Test
  void aDecisionMayBeRepeatedButNotReversedOrMadeByWhoAsked() throws IOException {
    shop.deploy("held");
    String run =
        "/runs/"
            + shop.admin
                .post("/pipelines/held/runs", DAY.formatted(-1, ""))
                .is(201)
                .get("runId")
                .asText();
    shop.work("held");

    assertThat(shop.admin.because(run + "/approve", "mine").refused(409))
        .contains("someone else has to decide");
    JsonNode rejected = shop.approver.because(run + "/reject", "a typo").ok();
    assertThat(shop.approver.because(run + "/reject", "a typo").ok()).isEqualTo(rejected);
    assertThat(shop.approver.because(run + "/approve", "after all").refused(409))
        .contains("it was rejected by data-steward");
  }

  @Test
  void doesNotApproveWhatChangedAfterItsChecks() throws IOException {
    shop.deploy("edited");
    String runId = shop.run("edited", "2026-07-01", "-1");
    Files.delete(Path.of(shop.show(runId).at("/outputs/0/storageRef").asText(), "sales.csv"));

    assertThat(shop.approver.because("/runs/" + runId + "/approve", "fine").refused(409))
        .contains("no longer what was checked");
    assertThat(shop.show(runId).get("publication").asText()).isEqualTo("BLOCKED");
  }

  @Test
  void plansOpensAndFindsABackfill() throws IOException {
    shop.deploy("range");
    String ask =
        "{'pipeline': 'range', 'from': '2026-06-01', 'to': '2026-06-02', 'parameters': {'amount': '1'},"
            + " 'parallelism': 2, 'reprocess': 'new rates', 'triggerDownstream': true, 'dryRun': %s}";

    assertThat(shop.worker.post("/backfills", ask.formatted(true)).ok().get("status").asText())
        .isEqualTo("PLANNED");
    JsonNode opened = shop.worker.post("/backfills", ask.formatted(false)).is(201);
    assertThat(shop.worker.post("/backfills", ask.formatted(false)).ok()).isEqualTo(opened);
    shop.work("range");

    String path = "/backfills/" + opened.get("backfillId").asText();
    JsonNode done = shop.reader.get(path).ok();
    assertThat(Stream.of("/counts/published", "/parallelism", "/reprocess", "/triggerDownstream"))
        .map(field -> done.at(field).asText())
        .containsExactly("2", "2", "new rates", "true");
    assertThat(shop.worker.because(path + "/cancel", "late").refused(409))
        .contains("it is complete");
    assertThat(shop.approver.because(path + "/approve", "fine").refused(409))
        .contains("has asked for no approval");
    assertThat(
            shop.worker
                .post(
                    "/backfills", "{'pipeline': 'range', 'from': '2026-06-02', 'to': '2026-06-01'}")
                .refused(400))
        .endsWith("Swap them.");
    assertThat(
            shop.worker
                .post(
                    "/backfills", "{'pipeline': 'range', 'from': '1026-06-01', 'to': '2026-06-01'}")
                .refused(400))
        .contains("50,000 runs");
  }

  @Test
  void policyRefusesAsTheStateDoes(@TempDir Path folder) throws IOException {
    try (ShopScenario strict = new ShopScenario(folder)) {
      strict.deploy("orders");
      strict.admin.putPolicy("naming: {pipelines: 'gold-.*'}").ok();

      assertThat(strict.worker.post("/pipelines/orders/runs", DAY.formatted(1, "")).refused(409))
          .contains("naming");
      assertThat(
              strict
                  .worker
                  .post(
                      "/backfills",
                      "{'pipeline': 'orders', 'from': '2026-06-01', 'to': '2026-06-01'}")
                  .refused(409))
          .contains("naming");
      assertThat(strict.admin.putPolicy("namin: {}").refused(400))
          .contains("line 1", "closest: naming");
    }
  }
}
