package dev.penstock.testkit.format;

import static dev.penstock.testkit.format.DumpedStory.NOON;
import static dev.penstock.testkit.format.StoryEnvironment.day;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.lineage.Lineage;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.alert.AlertMessage;
import dev.penstock.runtime.internal.model.alert.AlertState;
import dev.penstock.runtime.internal.model.alert.StoredAlert;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.cost.MonthlyCost;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.protocol.PoolStore;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.Assets;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Deployment;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Explanation;
import dev.penstock.runtime.store.Failure;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Notice;
import dev.penstock.runtime.store.Policy;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.store.stream.ScriptedStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds all of the {@link DumpedStory} in a store, through the public API. */
final class StoryAssertions {
  private final StoryEnvironment stage;
  private final ControlPlane store;

  StoryAssertions(StoryEnvironment stage) {
    this.stage = stage;
    store = stage.store();
  }

  void all() {
    runsInEveryState();
    aPublishedRun();
    runsThatWentWrong();
    assets();
    lineage();
    approvals();
    backfills();
    governance();
  }

  /** Format 1 has no alerts. Another look must find that both have been told of. */
  void alerts() {
    stage.store().alerts().notice(true);
    assertThat(stage.store().alerts().list(5))
        .extracting(
            alert -> AlertMessage.headline(alert.content()),
            StoredAlert::state,
            StoredAlert::lastError)
        .containsExactly(
            tuple(
                "watched 2026-06-01 to 2026-06-30: not published in time",
                AlertState.WAITING,
                Optional.of("it refused the connection")),
            tuple("watched quotes: stale", AlertState.SENT, Optional.empty()));
  }

  /** Format 1 has no streams. A successor settles the step that was only decided. */
  void streams() {
    assertThat(
            ((DefaultRunContext) stage.run("case-report", 1).context())
                .pins().get(0).stream().orElseThrow().describeRanges())
        .isEqualTo("0:0-1");
    ScriptedStream next = new ScriptedStream(stage.store(), stage.definition("cases"));
    next.settle(Optional.of(next.marker(next.state().decided().get(0))));
    next.finish();
    assertThat(stage.store().streams().history("cases", Optional.empty(), 10))
        .extracting(record -> record.steps().to())
        .containsExactly(ScriptedStream.at(2), ScriptedStream.at(1));
  }

  /** Format 1 has no pauses, pools or prices. */
  void holdsAndCost() {
    assertThat(stage.store().pauses().list())
        .containsExactly(new PipelinePause("pooled", "upkeep", "night-shift", NOON));
    assertThat(stage.store().pools().list().get(0).waiters())
        .extracting(PoolStore.PooledRun::runId)
        .containsExactly(stage.run("pooled", 1).runId());
    LocalDate june = LocalDate.of(2026, 6, 1);
    assertThat(stage.store().costs().byMonth(june, june, Optional.of("notice")))
        .extracting(row -> row.used().cost().orElseThrow().toString())
        .containsExactly("3.00 USD");
  }

  private void runsInEveryState() {
    assertThat(store.runs().list(100))
        .filteredOn(
            run -> !Set.of("pooled", "cases", "case-report").contains(run.context().pipelineId()))
        .extracting(
            run ->
                "%s %s %s %s"
                    .formatted(
                        run.context().pipelineId(),
                        run.context().date(),
                        run.status(),
                        run.publication()))
        .containsExactly(
            "feed 2026-07-03 SUCCEEDED PUBLISHING",
            "feed 2026-07-02 SUCCEEDED VOID",
            "feed 2026-07-01 SUCCEEDED PUBLISHED",
            "orders 2026-06-01 SUCCEEDED PUBLISHED",
            "priced 2026-07-01 RUNNING NONE",
            "priced 2026-07-02 WAITING NONE",
            "orders 2026-07-08 CANCELLED NONE",
            "orders 2026-07-07 READY NONE",
            "orders 2026-07-06 FAILED NONE",
            "orders 2026-07-05 SUCCEEDED REJECTED",
            "orders 2026-07-04 SUCCEEDED BLOCKED",
            "totals 2026-07-03 SUCCEEDED PUBLISHED",
            "orders 2026-07-03 SUCCEEDED PUBLISHED",
            "orders 2026-07-02 SUCCEEDED PUBLISHED",
            "orders 2026-07-02 SUCCEEDED SUPERSEDED",
            "orders 2026-07-01 SUCCEEDED PUBLISHED");
  }

  private void aPublishedRun() {
    RunRecord run = stage.run("orders", 1);
    assertThat(run.context().interval())
        .isEqualTo(
            new Interval(
                Instant.parse("2026-06-30T16:00:00Z"), Instant.parse("2026-07-01T16:00:00Z")));
    assertThat(run.context().pipelineVersion()).contains("1.2.0");
    assertThat(run.context().inputAssets())
        .extracting(InputAsset::storageRef)
        .containsExactly("s3://crm/orders");
    assertThat(run.progress())
        .containsEntry("records.read", 2L)
        .containsEntry("records.rejected", 1L);
    assertThat(Path.of(run.deadLetterFile().orElseThrow())).content().contains("no id");
    assertThat(run.requestedBy()).isEqualTo("night-shift");
    assertThat(run.endedAt()).contains(NOON);
    assertThat(run.attempts())
        .extracting(Attempt::worker, Attempt::gitSha, Attempt::outcome)
        .containsExactly(tuple("1@worker", Optional.of("0a1b2c3"), Attempt.Outcome.SUCCEEDED));
    assertThat(run.outputs())
        .extracting(Materialization::files, Materialization::recordCount, Materialization::quality)
        .containsExactly(tuple(Map.of("data.csv", 12L), Optional.of(1L), QualityStatus.PASSED));
    assertThat(store.effects().list(run.runId(), 5))
        .extracting(Effect::name, Effect::state)
        .containsExactly(tuple("receipt", Effect.State.LANDED));
    assertThat(stage.run("feed", 1).state()).isEqualTo(Map.of("cursor", "page-7"));
  }

  private void runsThatWentWrong() {
    assertThat(stage.run("orders", 7).failure().orElseThrow())
        .extracting(Failure::failureClass, Failure::message, Failure::isRetryable)
        .containsExactly(FailureClass.TRANSIENT, "The supplier said no.", true);
    assertThat(stage.run("orders", 4).outputs().get(0).checks())
        .filteredOn(check -> check.outcome() == CheckOutcome.FAILED)
        .extracting(CheckResult::id, CheckResult::severity, CheckResult::observed)
        .containsExactly(tuple("primary_key", Severity.ERROR, Optional.of(BigDecimal.ONE)));
    assertThat(store.effects().unknown(5))
        .extracting(Effect::runId)
        .containsExactly(stage.run("orders", 6).runId());
    assertThat(stage.run("priced", 1).leaseExpiresAt()).contains(NOON.plusSeconds(120));
    RunRecord waiting = stage.run("priced", 2);
    assertThat(waiting.waitingFor())
        .containsExactly("rates (nothing is published under that name)");
    assertThat(waiting.context().parameters()).isEqualTo(Map.of("currency", "SGD"));
  }

  private void assets() {
    Assets assets = store.assets();
    assertThat(assets.list())
        .filteredOn(asset -> !asset.name().equals("silver.cases"))
        .extracting(Asset::name, Asset::producer)
        .containsExactly(
            tuple("gold.orders", Optional.of("orders")),
            tuple("gold.totals", Optional.of("totals")),
            tuple("rates", Optional.empty()),
            tuple("silver.feed", Optional.of("feed")));
    assertThat(Stream.of(1, 2, 3, 4).map(day -> assets.status("gold.orders", day(day)).state()))
        .containsExactly(
            AssetState.FRESH, AssetState.INVALID, AssetState.DEGRADED, AssetState.UNKNOWN);
    assertThat(assets.staleRuns("gold.orders"))
        .extracting(stale -> stale.run().runId())
        .containsExactly(stage.run("totals", 3).runId());
    assertThat(assets.find("rates").flatMap(Asset::deprecation).orElseThrow())
        .extracting(Notice::by, Notice::at, Notice::reason)
        .containsExactly("night-shift", NOON, "the bank stops it");
    assertThat(assets.current("rates", day(1)).orElseThrow())
        .extracting(
            Materialization::storageRef, Materialization::recordCount, Materialization::isFenced)
        .containsExactly("s3://bank/rates", Optional.of(170L), false);
    assertThat(assets.consumers("gold.totals"))
        .extracting(AssetConsumer::name, AssetConsumer::contact)
        .containsExactly(tuple("dashboard", "analytics"));
  }

  private void lineage() {
    assertThat(store.assets().lineage("gold.totals").edges())
        .extracting(AssetGraph.Edge::producer)
        .contains("totals", "orders", "airflow/extract");
    Explanation totals =
        store.assets().explain("gold.totals", Optional.of(day(3)), Optional.empty());
    assertThat(totals.upstream())
        .extracting(entry -> entry.partition().orElseThrow(), entry -> entry.approvals().size())
        .containsExactlyInAnyOrder(tuple(day(1), 0), tuple(day(2), 0), tuple(day(3), 1));
    assertThat(totals.toJson()).contains("day=2026-06-30", "wrong prices");
    assertThat(Lineage.events(store, stage.run("orders", 1).runId()))
        .last()
        .asString()
        .contains("\"eventType\":\"COMPLETE\"", "\"name\":\"mail\"", "gold.orders");
  }

  private void approvals() {
    Optional<String> lead = Optional.of("duty-lead");
    assertThat(store.approvals().list(10))
        .extracting(Approval::kind, Approval::state, Approval::decidedBy, Approval::reason)
        .containsExactly(
            tuple(Approval.Kind.BACKFILL, Approval.State.APPROVED, lead, Optional.of("planned")),
            tuple(
                Approval.Kind.PUBLISH, Approval.State.REJECTED, lead, Optional.of("a bad extract")),
            tuple(
                Approval.Kind.PUBLISH, Approval.State.PENDING, Optional.empty(), Optional.empty()),
            tuple(
                Approval.Kind.PUBLISH,
                Approval.State.APPROVED,
                lead,
                Optional.of("known repeats")));
    assertThat(store.approvals().pending(10))
        .extracting(Approval::subject, Approval::waivedChecks)
        .containsExactly(tuple(stage.run("orders", 4).runId(), List.of("primary_key")));
  }

  private void backfills() {
    List<Backfill> backfills = store.backfills().list(10);
    assertThat(backfills)
        .extracting(Backfill::status, Backfill::to, Backfill::total)
        .containsExactly(
            tuple(Backfill.Status.OPEN, LocalDate.of(2026, 6, 4), 4),
            tuple(Backfill.Status.COMPLETE, LocalDate.of(2026, 6, 1), 1));
    assertThat(backfills.get(0).decisions())
        .extracting(PolicyDecision::rule, PolicyDecision::outcome)
        .containsExactly(tuple("backfill", PolicyDecision.Outcome.APPROVED));
    assertThat(
            store.backfills().runs(backfills.get(1).id(), Set.of(Backfill.Standing.PUBLISHED), 5))
        .extracting(run -> run.context().reason())
        .containsExactly(Reason.BACKFILL);
  }

  private void governance() {
    assertThat(store.policies().history(5))
        .extracting(Policy::version, Policy::yaml, Policy::reason)
        .contains(tuple(1, DumpedStory.POLICY, Optional.of("short backfills")));
    assertThat(stage.store().costs().byMonth(day(1).date(), day(1).date(), Optional.of("totals")))
        .extracting(MonthlyCost::owner, row -> row.used().usage().runs())
        .containsExactly(tuple("finance-data", 1L));
    assertThat(store.deployments().list())
        .filteredOn(each -> !each.definition().pipelineId().equals("watched"))
        .extracting(each -> each.definition().owner(), Deployment::revision, Deployment::deployedAt)
        .containsExactly(tuple("sales-data", 1, NOON), tuple("finance-data", 1, NOON));
    assertThat(store.deployments().diff(stage.definition("orders"))).isEmpty();
    assertThat(store.audit().subject("gold.orders").action("asset.invalidated").list(5))
        .extracting(AuditEntry::actor, AuditEntry::at)
        .containsExactly(tuple("night-shift", NOON));
  }
}
