package dev.penstock.testkit.store.scheduling;

import static dev.penstock.testkit.store.scheduling.BackfillCases.days;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cases for when a backfill needs an approval, and what that approval covers. */
public abstract class BackfillApprovalCases extends StoreTestBase {
  @Test
  void oneDayOverTheLimitWaitsForAnApprovalWithNoRunStarted() {
    assertThat(store.backfills().open(days(pipeline("a"), 1, 31).build()).status())
        .isEqualTo(Backfill.Status.OPEN);
    Backfill waiting =
        store
            .backfills()
            .open(
                BackfillRequest.builder(
                        pipeline("b").build(), day(1).date(), day(1).date().plusDays(31))
                    .build());

    assertThat(runtime.backfill(waiting.id(), run -> {}).status())
        .isEqualTo(Backfill.Status.WAITING);
    assertThat(store.runs().list(1)).isEmpty();
    assertThatThrownBy(() -> runtime.approve(waiting.id(), "mine"))
        .hasMessageContaining("someone else has to decide");
    Approval approval = as("bo").approve(waiting.id(), "planned");

    assertThat(as("cy").backfill(waiting.id(), run -> {}).count(Backfill.Standing.PUBLISHED))
        .isEqualTo(32);
    assertThat(latestRun().decisions())
        .extracting(PolicyDecision::approvalId)
        .containsExactly(Optional.of(approval.id()));
    assertThat(latestRun().requestedBy()).isEqualTo(waiting.requestedBy());
  }

  @Test
  void oneApprovalCoversItsCorrectionsOfAClosedPeriod() {
    store.policies().apply("closed_period: {before: 2026-07-03}", "closed");
    Stream.of(1, 2, 3).forEach(day -> run(orders(), day, writes("old")));
    Backfill waiting = store.backfills().open(days(orders(), 1, 3).reprocess("new rates").build());
    assertThat(waiting.decisions())
        .extracting(PolicyDecision::message)
        .contains(
            "It would correct a closed period: gold.orders day=2026-07-01 to 2026-07-02 (2 partitions).");

    as("bo").approve(waiting.id(), "restatement");

    assertThat(runtime.backfill(waiting.id(), writes("new")).count(Backfill.Standing.PUBLISHED))
        .isEqualTo(3);
    assertThat(visible(ASSET, 1)).contains("new");
  }

  @Test
  void anotherDefinitionNeedsItsOwnApprovalToCorrectAClosedPeriod() {
    store.policies().apply("closed_period: {before: 2026-07-03}", "closed");
    run(orders(), 1, writes("old"));
    String id = store.backfills().open(days(orders(), 1, 1).reprocess("new rates").build()).id();
    as("bo").approve(id, "restatement");

    store.backfills().open(days(orders().version("2"), 1, 1).reprocess("new rates").build());

    assertThat(runtime.backfill(id, writes("new")).status()).isEqualTo(Backfill.Status.WAITING);
    as("bo").approve(id, "version 2 too");
    runtime.backfill(id, writes("new"));
    assertThat(visible(ASSET, 1)).contains("new");
  }

  @Test
  void whoeverAmendsOneCannotApproveIt() {
    Definition.Builder strict = orders().maxBackfillDaysWithoutApproval(1);
    String id = store.backfills().open(days(strict, 1, 2).build()).id();
    closing(fixture.connect("bo")).backfills().open(days(strict.version("bo's"), 1, 2).build());

    assertThatThrownBy(() -> as("bo").approve(id, "fine")).hasMessageContaining("bo asked for it");
    assertThat(as("cy").approve(id, "fine").decidedBy()).contains("cy");
  }
}
