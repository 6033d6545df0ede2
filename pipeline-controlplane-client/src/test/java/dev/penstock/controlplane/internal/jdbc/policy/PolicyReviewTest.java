package dev.penstock.controlplane.internal.jdbc.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PolicyReviewTest implements PolicyFacts {
  private static final Instant JUNE = Instant.parse("2026-06-01T00:00:00Z");
  private static final PipelineSpec ORDERS =
      ((LoadedDefinition)
              Definition.builder("orders", "sales")
                  .output(Output.of("gold.orders").partitionKey("day"))
                  .build())
          .spec();

  private final Map<String, String> grants = new HashMap<>();
  private final Set<AssetSlot> published = new HashSet<>();

  @Test
  void theWrittenDefaultsAreTheBuiltInOnes() {
    assertThat(PolicyReader.read(PolicyReader.DEFAULTS)).isEqualTo(PolicyDocument.DEFAULTS);
  }

  @Test
  void aBackfillOverTheLimitNeedsAnApprovalThatCoversOnlyThatBackfill() {
    String policy = "backfill: {max_days: 3}";
    assertThat(backfill(policy, "first", 3).unapproved()).isEmpty();
    List<StoredPolicyDecision> asked = backfill(policy, "first", 4).unapproved();
    assertThat(asked)
        .extracting(StoredPolicyDecision::message)
        .containsExactly("It covers 4 days, and up to 3 need no approval.");

    grants.put(asked.get(0).scope(), "approval");
    assertThat(backfill(policy, "first", 4).unapproved()).isEmpty();
    assertThat(backfill(policy, "second", 4).unapproved()).hasSize(1);
  }

  @Test
  void onlyAPublishedPartitionInAClosedPeriodIsACorrection() {
    String policy = "closed_period: {before: 2026-06-03}";
    published.add(new AssetSlot("gold.orders", "day=2026-06-03"));
    assertThat(backfill(policy, "first", 3).unapproved()).isEmpty();

    published.add(new AssetSlot("gold.orders", "day=2026-06-02"));
    assertThat(backfill(policy, "first", 3).unapproved())
        .extracting(StoredPolicyDecision::message)
        .containsExactly("It would correct a closed period: gold.orders day=2026-06-02.");
  }

  @Test
  void anApproverMustBeListedAndMustNotHaveAskedInAnyLetterCase() {
    String policy = "approvals: {approvers: [lead, deputy]}";
    List<String> requesters = List.of("author", "Deputy");

    assertThat(review(policy).approver("LEAD", requesters).refusal("approve")).isEmpty();
    assertThat(review(policy).approver("deputy", requesters).refusal("approve").orElseThrow())
        .endsWith("Deputy asked for it, so someone else has to decide.");
    assertThat(review(policy).approver("guest", requesters).refusal("approve").orElseThrow())
        .endsWith("guest is no approver. Ask one of: lead, deputy.");
  }

  private PolicyReview backfill(String policy, String id, int days) {
    Interval whole = new Interval(JUNE, JUNE.plus(Duration.ofDays(days)));
    return review(policy).backfill(id, ORDERS, whole, ORDERS.slots(Optional.of(whole)));
  }

  private PolicyReview review(String policy) {
    return new PolicyReview(new CurrentPolicy(1, PolicyReader.read(policy)), this);
  }

  @Override
  public Instant now() {
    return JUNE.plus(Duration.ofDays(30));
  }

  @Override
  public Optional<String> grant(String scope) {
    return Optional.ofNullable(grants.get(scope));
  }

  @Override
  public boolean isPublished(AssetSlot slot) {
    return published.contains(slot);
  }

  @Override
  public EarlierDefinitions earlier(PipelineSpec spec) {
    return new EarlierDefinitions(Optional.empty(), Map.of());
  }

  @Override
  public Optional<AssetRow> asset(String name) {
    return Optional.empty();
  }

  @Override
  public List<String> consumers(String asset) {
    return List.of();
  }
}
