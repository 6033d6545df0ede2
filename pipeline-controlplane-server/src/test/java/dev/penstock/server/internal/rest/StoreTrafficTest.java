package dev.penstock.server.internal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.calls.AssetCalls;
import dev.penstock.controlplane.internal.calls.CallRelay;
import dev.penstock.controlplane.internal.calls.HttpProblem;
import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.controlplane.internal.http.HttpStore;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.AlertStore;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What real work sends to the store's calls, and gets back, is as the document says. */
class StoreTrafficTest {
  private static final LocalDate DAY = LocalDate.of(2026, 7, 1);

  /** The runtime outlives a failed heartbeat or clean-up, and would hide these. */
  private final List<AssertionError> mistakes = new CopyOnWriteArrayList<>();

  private final Partition partition = new Partition("date", DAY.toString());

  @Test
  void ofJobsBackfillsApprovalsAndQueries(@TempDir Path folder) throws IOException {
    try (ShopScenario shop = new ShopScenario(folder)) {
      StoreCalls admin = over(shop.admin);
      StoreCalls worker = over(shop.worker);
      admin.outbox().subscribe("mail", EnumSet.allOf(RunEvent.Type.class));
      Definition orders = shop.define("orders", "schedule: {timezone: Asia/Singapore}");
      Definition totals =
          shop.define(
              "totals",
              "inputs: [{asset: orders.sales}, {asset: rates, external: true, location: /data/rates}]");
      assertThat(admin.deployments().deploy(List.of(orders, totals))).hasSize(2);

      produce(shop, worker, orders);
      read(over(shop.reader));
      administer(admin);
      alert(shop, admin);

      assertThat(mistakes).isEmpty();
      assertThat(shop.succeeded)
          .map(operation -> operation.replace("POST " + StoreCall.ROOT, "").replace('/', '.'))
          .contains(
              "workers.launch",
              "workers.renew",
              "workers.decide",
              "workers.fail",
              "dispatch.offer",
              "upkeep.held",
              "consent.approve",
              "backfills.open",
              "assets.explain",
              "assets.impact")
          .hasSizeGreaterThan(StoreCall.ALL.size() / 2);
    }
  }

  @Test
  void ofTransfers(@TempDir Path from, @TempDir Path to) throws IOException {
    try (ShopScenario source = new ShopScenario(from);
        ShopScenario target = new ShopScenario(to)) {
      source.deploy("orders");
      String file =
          source
              .admin
              .send("POST", StoreCall.ROOT + "maintenance/exportTo", new byte[0])
              .http()
              .body();

      target
          .admin
          .send("POST", StoreCall.ROOT + "maintenance/importFrom?name=moved", file.getBytes(UTF_8))
          .ok();

      assertThat(target.served.direct().deployments().find("orders")).isPresent();
    }
  }

  private static void alert(ShopScenario shop, StoreCalls admin) throws IOException {
    Definition told = shop.define("told", "notify: [{channel: a}, {channel: b}]");
    DefaultPipelineRuntime.forProcess(admin, shop.served.settings())
        .execute(
            RunRequest.builder(told).date(DAY).parameter("amount", "fail").build(),
            ShopScenario::job);
    AlertStore alerts = admin.alerts();
    alerts.notice(true);
    assertThat(alerts.due(false)).containsExactlyInAnyOrder("a", "b");
    alerts.sent(alerts.take("a", Set.of(), 0, false).orElseThrow().id());
    alerts.failed(
        alerts.take("b", Set.of(), 0, false).orElseThrow().id(), "it refused the connection");
    assertThat(alerts.list(5)).hasSize(2);
    assertThat(alerts.discard(Optional.empty(), Optional.of("b"), "retired")).isEqualTo(1);
  }

  private void produce(ShopScenario shop, StoreCalls worker, Definition orders) {
    DefaultPipelineRuntime engine =
        DefaultPipelineRuntime.forProcess(worker, shop.served.settings());
    RunRequest.Builder request =
        RunRequest.builder(orders).date(DAY).launcher("airflow", "sales", "manual", 1);
    RunResult failed =
        engine.execute(request.parameter("amount", "fail").build(), ShopScenario::job);
    RunResult blocked =
        engine.execute(
            request.parameter("amount", "-1").build(),
            run -> {
              AttemptStore.AttemptLease lease =
                  new AttemptStore.AttemptLease(run.context().runId(), 1);
              assertThat(
                      worker
                          .workers()
                          .renew(
                              lease,
                              new AttemptProgress(
                                  Map.of("rows", 1L),
                                  List.of(),
                                  Optional.empty(),
                                  Optional.empty())))
                  .isEqualTo(AttemptStore.LeaseRenewal.HELD);
              ShopScenario.job(run);
            });
    assertThat(List.of(failed.exitCode(), blocked.exitCode()))
        .containsExactly(ExitCode.FAILED, ExitCode.BLOCKED);
    assertThat(
            DefaultPipelineRuntime.forProcess(over(shop.approver), shop.served.settings())
                .approve(blocked.run().runId(), "a refund")
                .state())
        .isEqualTo(Approval.State.APPROVED);

    RunOptions ask =
        new RunOptions(
            Optional.of(
                new Interval(
                    Instant.parse("2026-07-01T00:00:00Z"), Instant.parse("2026-07-02T00:00:00Z"))),
            Map.of("amount", "3"),
            Optional.empty(),
            Optional.empty(),
            false,
            false,
            Optional.empty());
    BackfillRequest backfill =
        BackfillRequest.builder(orders, DAY.plusDays(1), DAY.plusDays(2))
            .parameter("amount", "5")
            .build();
    assertThat(worker.backfills().plan(backfill).total()).isEqualTo(2);
    String id = worker.backfills().open(backfill).id();
    shop.work(worker, "orders");
    assertThat(worker.backfills().find(id).orElseThrow().status())
        .isEqualTo(Backfill.Status.COMPLETE);
    assertThat(worker.backfills().runs(id, Set.of(Backfill.Standing.PUBLISHED), 5)).hasSize(2);

    String runId = worker.runs().request("totals", UniqueIds.next(), ask).runId();
    shop.work(worker, "totals");
    assertThat(worker.runs().find(runId).orElseThrow().publication())
        .isEqualTo(Publication.PUBLISHED);
    assertThat(worker.runs().retry(failed.run().runId(), "the source is back").status())
        .isEqualTo(RunStatus.READY);
    assertThat(
            worker
                .assets()
                .record(Arrival.of("prices", "/data/prices").partition(partition).recordCount(2))
                .isFenced())
        .isFalse();
    assertThat(worker.assets().addConsumer("totals.sales", "board", "finance")).isTrue();
    assertThat(worker.outbox().take("mail", 100, Duration.ofMillis(1_500))).isNotEmpty();
    assertThat(engine.recover()).isEmpty();
  }

  private void read(StoreCalls reader) {
    AssetCalls assets = reader.assets();
    assertThat(
            assets
                .explain("totals.sales", Optional.of(partition), Optional.of(Instant.now()))
                .upstream())
        .isNotEmpty();
    assertThat(assets.impact("orders.sales").edges()).hasSize(1);
    assertThat(assets.impact("orders.sales", partition).edges()).hasSize(1);
    assertThat(assets.lineage("totals.sales").edges()).hasSize(2);
    assertThat(assets.list()).hasSize(3);
    assertThat(assets.history("orders.sales", 10)).hasSize(3);
    assertThat(assets.currentVersions("orders.sales", 10)).hasSize(3);
    assertThat(assets.statuses("orders.sales", 10)).hasSize(3);
    assertThat(assets.consumers("totals.sales")).hasSize(1);
    assertThat(assets.find("orders.sales")).isPresent();
    assertThat(assets.status("orders.sales", partition).asset()).isEqualTo("orders.sales");
    assertThat(assets.current("orders.sales", partition)).isPresent();
    assertThat(reader.deployments().find("orders")).isPresent();
    assertThat(reader.deployments().history("orders", 10)).isNotEmpty();
    assertThat(reader.runs().list(10)).hasSize(6);
    assertThat(reader.deployments().list()).hasSize(2);
    assertThat(reader.approvals().list(10)).hasSize(1);
    assertThat(reader.backfills().list(10)).hasSize(1);
    assertThat(reader.audit().action("run").list(3)).hasSize(3);
    assertThat(reader.outbox().backlog("mail").events()).isPositive();
    assertThat(reader.greeting().hello(Optional.empty(), HttpStore.FORMAT).actor())
        .isEqualTo("dashboard");
  }

  private void administer(StoreCalls admin) {
    assertThat(admin.assets().invalidate("orders.sales", partition, "wrong rates").state())
        .isEqualTo(AssetState.INVALID);
    assertThat(admin.assets().staleRuns("orders.sales")).hasSize(1);
    assertThat(admin.assets().deprecate("totals.sales", "moved").deprecation()).isPresent();
    String policy = "{pools: {warehouse: 1}, prices: {currency: USD, run_hour: 1}}";
    assertThat(admin.policies().apply(policy, "less load").version()).isEqualTo(1);
    assertThat(admin.pools().list()).hasSize(1);
    assertThat(admin.streams().list()).isEmpty();
    assertThat(admin.streams().peek("orders").holder()).isEmpty();
    assertThat(admin.pauses().pause("orders", "upkeep").pause()).isIn(admin.pauses().list());
    assertThat(admin.pauses().resume("orders", Optional.empty(), false).wasPaused()).isTrue();
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    assertThat(admin.costs().byMonth(today.minusDays(1), today, Optional.empty())).isNotEmpty();
    assertThat(admin.costs().ofRun(admin.runs().list(1).get(0).runId()).cost()).isPresent();
    assertThat(
            admin
                .tokens()
                .create(
                    "billing",
                    AccessToken.Role.READER,
                    new TokenScope(List.of("b*")),
                    UniqueIds.digest(AccessToken.newSecret()))
                .revokedAt())
        .isEmpty();
    assertThat(admin.tokens().revoke("billing", "moved")).hasSize(1);
    assertThat(admin.maintenance().planPrune(Duration.ofDays(400)).runs()).isZero();
  }

  /** The store as a client encodes it, through a client that checks both ways. */
  private StoreCalls over(ValidatingApiClient api) {
    CallRelay relay =
        (call, arguments) -> {
          try {
            ValidatingApiClient.Reply reply =
                api.sendJson("POST", call.path(), new String(WireCodec.write(arguments), UTF_8));
            byte[] body = reply.http().body().getBytes(UTF_8);
            if (reply.http().statusCode() != 200) {
              throw ((HttpProblem) WireCodec.read(body, HttpProblem.class)).toException();
            }
            return WireCodec.read(body, call.result());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          } catch (AssertionError e) {
            mistakes.add(e);
            throw e;
          }
        };
    return relay.asStore(() -> {});
  }
}
