package dev.penstock.testkit.store.governance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.store.Audit;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cases for what a policy refuses, what it requires an approval for, and what it records. */
public abstract class PolicyCases extends StoreTestBase {
  private static final String ORDERS =
      "pipeline: orders\noutputs: [{asset: gold.orders, partition_key: day, contract: orders.odcs.yaml}]\n";

  @Test
  void confidentialOutputNeedsAGateThatBlocks() {
    assertThatThrownBy(
            () -> run(orders().dataClassification(Classification.CONFIDENTIAL), 3, writes(GOOD)))
        .hasMessage(
            "Cannot run orders: policy version 0 refuses.\n  gate: gold.orders is confidential, but has no gate to pass. Give it a 'contract'.");
    assertThatThrownBy(
            () ->
                run(
                    checked()
                        .dataClassification(Classification.RESTRICTED)
                        .reportOnlyGate()
                        .piiLoggingAllowed(true),
                    3,
                    writes(GOOD)))
        .hasMessageContainingAll(
            "gate: gold.orders is restricted, but its gate only reports",
            "no_pii_logging: orders is restricted");

    assertThat(store.runs().list(1)).isEmpty();
    assertThat(store.audit().subject("orders").action("refused").list(5))
        .hasSize(2)
        .allSatisfy(entry -> assertThat(entry.detail()).contains("policy version 0", "gate:"));
    RunRecord run =
        run(checked().dataClassification(Classification.RESTRICTED), 3, writes(GOOD)).run();
    assertThat(run.publication()).isEqualTo(Publication.PUBLISHED);
    assertThat(run.decisions())
        .extracting(PolicyDecision::rule)
        .containsExactly("no_pii_logging", "gate", "lineage");
  }

  @Test
  void aPolicyIsVersionedAndSpeaksInItsAuthorsWords() {
    String policy =
        """
        naming: {pipelines: 'team-[a-z]+', assets: '(silver|gold)\\.\\w+', message: See the handbook.}
        required_fields: {fields: [version]}
        classification: {minimums: [{assets: 'GOLD.*', at_least: confidential}]}
        lineage: {from: confidential, needs_inputs: true}
        """;
    assertThat(store.policies().apply(policy, "audit finding").version()).isEqualTo(1);
    assertThat(store.policies().apply(policy, "again").version()).isEqualTo(1);

    assertThatThrownBy(() -> run(checked(), 3, writes(GOOD)))
        .hasMessageContainingAll(
            "policy version 1",
            "orders does not. Rename it. See the handbook.",
            "'version' is required",
            "gold.orders must be at least confidential, but is declared internal");
    Definition.Builder fit =
        pipeline("team-a")
            .version("1")
            .dataClassification(Classification.CONFIDENTIAL)
            .output(daily(ASSET).contract(contract()));
    assertThatThrownBy(() -> run(fit, 3, writes(GOOD)))
        .hasMessageContaining("does not say what it is made from");
    assertThat(
            run(fit.input(Input.of("crm").externalTable("crm.orders")), 3, writes(GOOD))
                .run()
                .policyVersion())
        .isEqualTo(1);
    assertThatThrownBy(
            () ->
                store
                    .policies()
                    .apply("backfil: {}\ngate: {from: secret}\nnaming: {assets: '['}", "typos"))
        .hasMessageContainingAll(
            "3 problems",
            "line 1: unknown key 'backfil' (closest: backfill)",
            "line 2: from 'secret'",
            "line 3");
    assertThat(store.policies().history(5))
        .extracting(each -> each.reason().orElse(""))
        .containsExactly("audit finding", "");
  }

  @Test
  void aLongWindowOfPartitionsIsApprovedOnce() {
    Definition.Builder wide = pipeline("orders").output(daily(ASSET).lastPartitions(32));
    RunResult waiting = run(wide, 1, writes(GOOD));
    assertExit(waiting, ExitCode.WAITING);

    as("bo").approve(waiting.run().runId(), "late data");

    assertExit(run(wide, 1, writes(GOOD)), ExitCode.OK);
    assertExit(run(wide, 2, writes(GOOD)), ExitCode.OK);
  }

  @Test
  void aPolicyThatTightensDuringARunIsAppliedBeforeItPublishes() {
    PausedLaunch running = pause(request(orders(), 3).build(), writes(GOOD));
    store.policies().apply("gate: {from: internal}", "every output is gated");

    RunResult result = running.finish();

    assertExit(result, ExitCode.FAILED);
    assertThat(result.run().policyVersion()).isEqualTo(1);
    assertThat(result.run().decisions())
        .extracting(PolicyDecision::outcome)
        .containsExactly(PolicyDecision.Outcome.REFUSED);
    assertThat(visible(ASSET, 3)).isEmpty();
  }

  @Test
  void outputWhoseLineageMustBeRecordedCannotBeMerelyReported() {
    store.policies().apply("lineage: {from: internal}", "we trace all");

    RunResult result = run(orders(), 3, run -> run.output(ASSET).report("/elsewhere", 1));

    assertExit(result, ExitCode.FAILED);
    assertThat(result.summary()).contains("lineage: The job wrote an output by itself");
  }

  @Test
  void reconciliationIsDemandedWhereTheDefinitionAsks() throws IOException {
    assertThatThrownBy(() -> run(checked().publishRequiresReconciliation(), 3, writes(GOOD)))
        .hasMessageContaining("gold.orders must be reconciled, but no rule that blocks");
    String reconciled =
        Files.readString(contract())
            + "    quality: [{type: custom, engine: penstock, implementation: {metric: reconciliation}}]\n";
    Definition.Builder fit =
        pipeline("orders")
            .publishRequiresReconciliation()
            .output(daily(ASSET).contractText(reconciled));

    assertExit(
        run(
            fit,
            3,
            run -> {
              run.records().read(2);
              writes(GOOD).run(run);
            }),
        ExitCode.BLOCKED);
    assertExit(
        run(
            fit,
            3,
            run -> {
              run.records().read(1);
              writes(GOOD).run(run);
            }),
        ExitCode.OK);
  }

  @Test
  void onlyACorrectionOfAClosedPartitionNeedsAnApproval() {
    fixture.setTime(NOON);
    store
        .policies()
        .apply("closed_period: {before: 2026-07-03, assets: ['gold.*']}", "June is closed");
    Definition definition = yaml(ORDERS);
    Stream.of(2, 3, 4).forEach(day -> assertExit(run(definition, day, writes(GOOD)), ExitCode.OK));
    assertExit(
        runtime.execute(
            RunRequest.builder(definition).date(day(3).date()).reprocess("open").build(),
            writes(GOOD)),
        ExitCode.OK);

    RunRequest correction =
        RunRequest.builder(definition).date(day(2).date()).reprocess("late invoice").build();
    RunResult waiting = runtime.execute(correction, writes(GOOD));
    assertThat(waiting.summary())
        .contains("closed_period: It would correct a closed period: gold.orders day=2026-07-02.");
    as("bo").approve(waiting.run().runId(), "finance agrees");
    assertExit(runtime.execute(correction, fails(FailureClass.BAD_DATA)), ExitCode.FAILED);
    assertExit(run(definition, 2, writes("id,note\n2,late\n")), ExitCode.OK);

    assertExit(runtime.execute(correction, writes(GOOD)), ExitCode.WAITING);
    assertExit(
        runtime.execute(another(checked().closedAfter(Duration.ofDays(5)), 4), writes(GOOD)),
        ExitCode.WAITING);
  }

  @Test
  void oneRunOverManyPartitionsIsABackfill() {
    Definition.Builder generous = orders().maxBackfillDaysWithoutApproval(400);
    Function<Integer, RunRequest> days =
        count ->
            RunRequest.builder(generous.build())
                .interval(new Interval(Instant.EPOCH, Instant.EPOCH.plus(Duration.ofDays(count))))
                .build();

    assertThat(runtime.execute(days.apply(32), writes(GOOD)).summary())
        .contains("backfill: It covers 32 days, and up to 31 need no approval.");
    assertExit(runtime.execute(days.apply(2), writes(GOOD)), ExitCode.OK);
  }

  @Test
  void whatALaunchChangesWithoutRunningIsAuditedToo() {
    run(orders(), 3, writes(GOOD));
    Definition.Builder report = pipeline("report").input(Input.of("absent"));
    String waiting = run(report, 3, run -> {}).run().runId();
    store.policies().apply("naming: {pipelines: '[a-z]+'}", "tidy");

    run(pipeline("orders").output(daily(ASSET).retain(1, Duration.ZERO)), 3, writes(GOOD));
    run(report, 3, run -> {});
    PausedLaunch holder = pause(request(orders(), 4).build(), writes(GOOD));
    Stream.of(1, 2).forEach(unused -> assertExit(run(orders(), 4, writes(GOOD)), ExitCode.BUSY));
    store.runs().cancel(holder.runId(), "stop");
    holder.finish();

    assertThat(actions(ASSET)).contains("asset.retained");
    assertThat(actions(waiting)).endsWith("policy.decided");
    assertThat(actions("orders")).containsExactly("refused.launch", "refused.report");
  }

  @Test
  void theAuditLogIsFilteredByActorSubjectActionAndTime() {
    fixture.setTime(NOON);
    RunRecord blocked = run(checked(), 3, writes(REPEATED)).run();
    fixture.setTime(NOON.plusSeconds(60));
    assertThatThrownBy(() -> store.runs().cancel(blocked.runId(), "late"))
        .isInstanceOf(PipelineException.class);
    as("Bo").reject(blocked.runId(), "no");
    Audit audit = store.audit();

    assertThat(audit.actor("bo").list(10))
        .extracting(AuditEntry::action)
        .containsSubsequence("run.rejected", "approval.rejected");
    assertThat(audit.subject(blocked.runId()).until(NOON.plusSeconds(60)).list(10))
        .extracting(AuditEntry::action)
        .containsExactly("run.blocked", "run.started", "run.opened");
    AuditEntry refusal = audit.since(NOON.plusSeconds(60)).action("refused").list(10).get(0);
    assertThat(refusal.action() + " " + refusal.detail())
        .startsWith("refused.cancel Cannot cancel run");
    assertThat(audit.before(refusal.id()).list(1).get(0).action()).isEqualTo("run.blocked");
    assertThat(audit.action("ru").list(10)).isEmpty();
  }

  @Test
  void anActorIsFoundInAnyLetterCaseOfAnyAlphabet() {
    RunRecord blocked = run(checked(), 3, writes(REPEATED)).run();
    as("Émile.Жук.Νίκος.Yılmaz").reject(blocked.runId(), "no");

    for (String spelling :
        List.of("Émile.Жук.Νίκος.Yılmaz", "émile.жук.νίκος.yılmaz", "ÉMILE.ЖУК.ΝΊΚΟΣ.YILMAZ")) {
      assertThat(store.audit().actor(spelling).list(10))
          .extracting(AuditEntry::actor)
          .containsOnly("Émile.Жук.Νίκος.Yılmaz");
    }
    assertThat(store.audit().actor("Emile.Жук.Νίκος.Yılmaz").list(10)).isEmpty();
  }

  @Test
  void aPipelinesAuditEntriesIncludeThoseOfItsRunsAndBackfills() {
    store.deployments().deploy(List.of(orders().build()));
    String first = run(orders(), 3, writes(GOOD)).run().runId();
    run(pipeline("other"), 3, run -> {});
    LocalDate day = LocalDate.of(2020, 1, 1);
    String backfill =
        store.backfills().open(BackfillRequest.builder(orders().build(), day, day).build()).id();
    Audit orders = store.audit().subject("orders");

    List<AuditEntry> all = orders.list(100);

    assertThat(all).extracting(AuditEntry::subject).containsOnly("orders", first, backfill);
    assertThat(all).extracting(AuditEntry::id).isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(orders.before(all.get(0).id()).list(2)).isEqualTo(all.subList(1, 3));
    assertThat(orders.action("run.published").list(5))
        .extracting(AuditEntry::subject)
        .containsExactly(first);
  }
}
