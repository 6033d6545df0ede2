package dev.penstock.server.console;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.OutputAsset;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.ServerWithWorker;
import dev.penstock.server.internal.console.query.OutstandingWork;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A year of a shop's pipelines, made up with a fixed seed, for looking at the console's pages. A
 * schedule opens the runs and a worker does them, hour by hour, while the scene's clock moves.
 */
final class ConsoleYear {
  static final Instant START = Instant.parse("2026-01-01T00:10:00Z");
  static final Instant END = Instant.parse("2026-12-29T09:10:00Z");

  private static final String LIMITS =
      "runtime_config: {lease: 2h, timeout: 2h, pool: warehouse}\n";

  private final ConsoleScenario scene;
  private final Random random = new Random(7);

  ConsoleYear(ConsoleScenario scene) {
    this.scene = scene;
  }

  void build() throws Exception {
    scene.pass(Duration.between(scene.now(), START));
    scene
        .store
        .policies()
        .apply(
            "pools: {warehouse: 1, partner-api: 4}\nprices: {currency: USD, run_hour: 1.8, million_rows: 0.4}",
            "The first policy");
    scene.writeJobFile("ids.yaml", ServerWithWorker.CONTRACT);
    Definition orders =
        daily(
            "orders-load",
            "sales-data",
            "0 2",
            "{asset: shop.orders, external: true, location: 's3://shop/orders'}",
            "raw.orders");
    Definition revenue =
        daily(
            "revenue-report",
            "finance",
            "0 5",
            "{asset: clean.orders}, {asset: raw.rates}",
            "gold.revenue");
    scene.deploy(
        orders,
        revenue,
        daily("rates-load", "finance", "30 1", "", "raw.rates"),
        daily(
            "orders-clean",
            "sales-data",
            "0 3",
            "{asset: raw.orders}",
            "clean.orders",
            "clean.order_lines"),
        daily(
            "customer-value",
            "marketing",
            "0 6",
            "{asset: clean.orders}, {asset: clean.order_lines}",
            "gold.customer_value"),
        scene.define(
            "clicks-load",
            "web-platform",
            LIMITS
                + "schedule: {type: cron, expression: '5 * * * *', grain: hour}\noutputs: [{asset: raw.clicks, partition_key: hour}]"),
        scene.define(
            "funnel-weekly",
            "marketing",
            LIMITS
                + "schedule: {type: cron, expression: '0 7 * * 1', grain: week}\ninputs: [{asset: raw.clicks, mode: read_partition, partitions: {missing: skip}}]\noutputs: [{asset: gold.funnel, partition_key: week}]"));
    ControlPlane steward = scene.served.connect("data-steward");
    while (scene.now().isBefore(END)) {
      scene.pass(
          Duration.between(
              scene.now(), scene.now().truncatedTo(ChronoUnit.HOURS).plus(Duration.ofMinutes(70))));
      RuntimeStore.of(scene.store).dispatch().openDue();
      scene.work(this::run);
      if (scene.now().atZone(ZoneOffset.UTC).getHour() == 9 && isMorningOfADuty()) {
        mend(steward);
      }
    }
    backfill(orders, LocalDate.of(2025, 12, 1), 20);
    scene.runtime.backfill(
        BackfillRequest.builder(orders, LocalDate.of(2025, 11, 1), LocalDate.of(2025, 11, 30))
            .parallelism(1)
            .budget(new BigDecimal("2.50"))
            .build(),
        this::run);
    backfill(
        scene.define(
            "stock-history",
            "sales-data",
            LIMITS + "outputs: [{asset: raw.stock, partition_key: day}]"),
        LocalDate.of(2026, 11, 1),
        28);
    scene
        .store
        .backfills()
        .open(
            BackfillRequest.builder(revenue, LocalDate.of(2025, 10, 1), LocalDate.of(2025, 12, 31))
                .build());
    scene
        .store
        .assets()
        .invalidate(
            "raw.rates", new Partition("day", "2026-12-14"), "The bank corrected its rates");
    RunRecord failed =
        scene.run(
            RunRequest.builder(orders).date(LocalDate.of(2026, 12, 22)).reprocess("Late orders"),
            ConsoleScenario.fails("The export of the shop ends in the middle of a line."));
    scene.run(
        RunRequest.builder(revenue).date(LocalDate.of(2026, 12, 27)).reprocess("A new tax rule"),
        run ->
            Files.writeString(
                run.output("gold.revenue").directory().resolve("data.csv"), "id\n1\n1\n"));
    print(failed);
    Definition audit =
        scene.define(
            "ledger-export", "finance", "notify: [{channel: oncall, when: [failed, blocked]}]");
    scene
        .store
        .runs()
        .retry(
            scene
                .run(
                    RunRequest.builder(audit),
                    ConsoleScenario.fails("The ledger is closed for the night."))
                .runId(),
            "It is open again");
    scene.pass(Duration.ofMinutes(12));
    RuntimeStore.of(steward)
        .pauses()
        .pause("funnel-weekly", "The marketing warehouse is being moved");
    steward.close();
  }

  private Definition daily(String name, String owner, String time, String inputs, String... outputs)
      throws IOException {
    return scene.define(
        name,
        owner,
        "%sschedule: {type: cron, expression: '%s * * *'}\ninputs: [%s]\noutputs: [%s]"
            .formatted(
                LIMITS,
                time,
                inputs,
                Stream.of(outputs)
                    .map(asset -> "{asset: " + asset + ", partition_key: day, contract: ids.yaml}")
                    .collect(Collectors.joining(", "))));
  }

  /** Writes files for a daily pipeline, since the gate can hold back only what is staged. */
  private void run(Run run) throws Exception {
    String pipeline = run.context().pipelineId();
    boolean hourly = pipeline.equals("clicks-load");
    double growth = 1 + run.context().date().getDayOfYear() / 500.0;
    double size =
        growth
            * (run.context().date().getDayOfWeek().getValue() > 5 ? 0.7 : 1)
            * (0.85 + 0.3 * random.nextDouble());
    scene.pass(
        Duration.ofMillis(Math.round(size * (hourly ? 25_000 : 30_000 * pipeline.length()))));
    double luck =
        random.nextDouble() * (hourly ? 10 : run.context().reason() == Reason.BACKFILL ? 0.2 : 1);

    if (luck < 0.012) {
      throw new JobFailure(
          FailureClass.BAD_DATA, "The source file has 9 columns, and 10 were expected.");
    }
    long rows = Math.round(size * (hourly ? 40_000 : 120 * pipeline.length()));
    if (hourly) {
      ConsoleScenario.reports(rows).run(run);
      return;
    }
    for (OutputAsset each : run.context().outputAssets()) {
      String ids =
          LongStream.range(0, rows).mapToObj(id -> id + "\n").collect(Collectors.joining());
      Files.writeString(
          run.output(each.asset()).directory().resolve("data.csv"),
          "id\n" + ids + (luck < 0.022 ? "7\n" : ""));
    }
  }

  /** Nobody has been on duty for the last ten days, so some things need attention. */
  private boolean isMorningOfADuty() {
    return scene.now().isBefore(END.minus(Duration.ofDays(10)));
  }

  /** Approves or rejects what is blocked, and retries what failed. */
  private void mend(ControlPlane steward) {
    PipelineRuntime deciding =
        PipelineRuntime.builder(steward)
            .home(scene.served.settings().home())
            .variables(Map.of())
            .build();
    for (Approval approval : steward.approvals().pending(50)) {
      if (random.nextInt(3) > 0) {
        deciding.approve(approval.id(), "The source confirms these rows");
      } else {
        deciding.reject(approval.id(), "The source sent a file twice");
        scene.store.runs().retry(approval.subject(), "The source has sent it again");
      }
    }
    for (RunRecord failed : new OutstandingWork(scene.served.direct()).unresolved(50)) {
      scene.store.runs().retry(failed.runId(), "The source has mended its export");
    }
  }

  private void print(RunRecord run) throws IOException {
    String lines =
        IntStream.rangeClosed(1, 40)
            .mapToObj(
                part ->
                    "09:41:%02d INFO  Read part %s of 41 of s3://shop/orders/2026-12-22: %s rows\n"
                        .formatted(part, part, 300 + random.nextInt(90)))
            .collect(Collectors.joining());
    scene.print(run.runId(), lines + "09:41:41 ERROR Part 41 ends in the middle of a line.\n");
  }

  private void backfill(Definition definition, LocalDate from, int days) {
    scene.runtime.backfill(
        BackfillRequest.builder(definition, from, from.plusDays(days - 1L)).parallelism(1).build(),
        this::run);
  }
}
