package dev.penstock.testkit.store.asset;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.explanation.RetentionDeletion;
import dev.penstock.runtime.internal.explanation.StoredExplanation;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.launch.RunSummary;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.Explanation;
import dev.penstock.runtime.store.Notice;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cases for explaining which run, inputs and approvals produced a partition at a given time. */
public abstract class ExplainCases extends StoreTestBase {
  private static final String GOOD = "id,note\n1,a\n";
  private static final String REPEATED = "id,note\n1,a\n1,b\n";

  /** The explanations that were current at each recorded time. */
  private final Map<Instant, Map<String, String>> told = new LinkedHashMap<>();

  @Test
  void itTellsOfApprovalsAndCorrectionsUpstreamAndOfNothingLaterThanAsked() {
    Definition.Builder report =
        pipeline("report").input(Input.of(ASSET).lastPartitions(2)).output(daily("report"));
    fixture.setTime(NOON);
    run(checked(), 2, writes(GOOD));
    run(report, 2, writes("waits"));
    String rejected = step(() -> run(checked(), 3, writes(REPEATED))).run().runId();
    step(() -> as("bob").reject(rejected, "doubled"));
    String approved =
        step(() -> runtime.execute(another(checked(), 3), writes(REPEATED))).run().runId();
    step(() -> as("ann").approve(approved, "known repeat"));
    step(() -> run(report, 3, writes("first")));
    step(() -> store.assets().invalidate(ASSET, day(3), "not a repeat"));
    String corrected =
        step(() -> runtime.execute(another(checked(), 3), writes(GOOD))).run().runId();
    step(() -> runtime.execute(another(report, 3), writes("second")));
    step(() -> run(checked(), 4, writes(GOOD)));

    Explanation now = explain("report", Optional.empty());
    assertThat(now.current().orElseThrow().superseded()).hasSize(1);
    assertThat(now.upstream())
        .map(each -> each.partition().orElseThrow())
        .containsExactly(day(2), day(3));
    Explanation.Entry third = now.upstream().get(1);
    assertThat(third.runId()).contains(corrected);
    assertThat(third.withheld())
        .extracting(Explanation.Entry::runId, Explanation.Entry::publication)
        .containsExactly(tuple(Optional.of(rejected), Publication.REJECTED));
    Explanation.Entry before = third.superseded().get(0);
    assertThat(before.invalidation().map(Notice::reason)).contains("not a repeat");
    assertThat(before.approvals())
        .singleElement()
        .satisfies(
            approval -> {
              assertThat(approval.decidedBy()).contains("ann");
              assertThat(approval.reason()).contains("known repeat");
              assertThat(approval.waivedChecks())
                  .isNotEmpty()
                  .isSubsetOf(before.checks().stream().map(CheckResult::id).toList());
            });

    told.forEach(
        (time, byAsset) ->
            byAsset.forEach(
                (asset, then) ->
                    assertThat(
                            explain(asset, Optional.of(time))
                                .toJson()
                                .replace("\"asOf\": \"" + time + "\"", "\"asOf\": null"))
                        .as("%s as of %s", asset, time)
                        .isEqualTo(then)));
    assertThat(JsonCodec.read(JsonCodec.write(now), StoredExplanation.class).toJson())
        .isEqualTo(now.toJson());
  }

  @Test
  void itSaysWhenRetentionDeletedAnInputOfACurrentVersion() {
    Definition.Builder brief = pipeline("orders").output(daily(ASSET).retain(1, Duration.ZERO));
    Instant later = NOON.plusSeconds(60);
    fixture.setTime(NOON);
    run(brief, 3, writes("read"));
    String reader =
        run(pipeline("report").input(Input.of(ASSET)).output(daily("report")), 3, writes("x"))
            .run()
            .runId();
    assertThat(store.runs().find(reader).orElseThrow().context().toJson())
        .doesNotContain("deleted");
    fixture.setTime(later);
    runtime.execute(another(brief, 3), writes("newer"));

    Explanation now = explain("report", Optional.empty());

    assertThat(now.current().orElseThrow().isDeleted()).isFalse();
    assertThat(now.upstream().get(0).deletedAt()).contains(later);
    assertThat(((StoredExplanation) now).inputs().get(0).deletion().flatMap(RetentionDeletion::at))
        .contains(later);
    assertThat(now.toJson()).contains("\"deletedAt\": \"" + later + "\"");
    assertThat(explain("report", Optional.of(NOON)).upstream().get(0).isDeleted()).isFalse();
    RunRecord run = store.runs().find(reader).orElseThrow();
    assertThat(run.context().toJson()).contains("\"deleted\": true");
    assertThat(RunSummary.of(run)).contains("since deleted by retention");
  }

  @Test
  void itNamesTheApprovalOfTheBackfillThatARunWasPartOf() {
    Backfill backfill =
        store
            .backfills()
            .open(
                BackfillRequest.builder(
                        orders().maxBackfillDaysWithoutApproval(1).build(),
                        day(2).date(),
                        day(3).date())
                    .build());
    as("ann").approve(backfill.id(), "go ahead");
    runtime.backfill(backfill.id(), writes("filled"));

    Explanation latest = store.assets().explain(ASSET, Optional.empty(), Optional.empty());
    assertThat(latest.partition()).contains(day(3));
    assertThat(latest.current().orElseThrow().approvals())
        .extracting(Approval::kind, Approval::reason)
        .containsExactly(tuple(Approval.Kind.BACKFILL, Optional.of("go ahead")));
  }

  @Test
  void aLongHistoryOfItsOwnIsToldOnce() {
    store.assets().record(Arrival.of("vendor", "/drop"));
    Definition.Builder total =
        pipeline("total")
            .input(Input.of("total").onMissing(OnMissing.SKIP))
            .input(Input.of("vendor"))
            .output(Output.of("total"));
    Stream.of(1, 2, 3, 4).forEach(day -> run(total, day, writes("sum")));

    Explanation explanation = store.assets().explain("total", Optional.empty(), Optional.empty());
    assertThat(explanation.upstream())
        .map(each -> each.asset() + " " + each.superseded().size() + " " + each.runId().isPresent())
        .containsExactly("total 1 true", "vendor 0 false", "total 1 true", "total 0 true");
    assertThat(
            store.assets().explain("total", Optional.empty(), Optional.of(Instant.MIN)).current())
        .isEmpty();
    assertThatThrownBy(() -> explain("totl", Optional.empty()))
        .hasMessage(
            "Cannot explain totl day=2026-07-03: this store has no such asset (closest: total).");
  }

  /** Takes a step one minute after the previous one, and records the explanations after it. */
  private <T> T step(Supplier<T> change) {
    Instant time = NOON.plus(Duration.ofMinutes(told.size() + 1));
    fixture.setTime(time);
    T result = change.get();
    told.put(
        time,
        Stream.of(ASSET, "report")
            .collect(toMap(asset -> asset, asset -> explain(asset, Optional.empty()).toJson())));
    return result;
  }

  private Explanation explain(String asset, Optional<Instant> asOf) {
    return store.assets().explain(asset, Optional.of(day(3)), asOf);
  }
}
