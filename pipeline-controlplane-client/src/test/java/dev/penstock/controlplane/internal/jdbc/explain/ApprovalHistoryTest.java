package dev.penstock.controlplane.internal.jdbc.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.PolicyDecision;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ApprovalHistoryTest {
  private static final StoredPolicyDecision RULING =
      new StoredPolicyDecision("rule", PolicyDecision.Outcome.APPROVED, "", Optional.of("a1"), "");

  /** It was asked for at second 10 under policy 3, and approved at second 20. */
  private static final StoredApproval APPROVAL =
      new StoredApproval(
          "a1",
          Approval.Kind.PUBLISH,
          "r1",
          "orders",
          Optional.empty(),
          List.of(),
          3,
          List.of(),
          Approval.State.APPROVED,
          "job",
          Instant.ofEpochSecond(10),
          Optional.of("lead"),
          Optional.of(Instant.ofEpochSecond(20)),
          Optional.of("fine"));

  @Test
  void anApprovalIsAbsentThenPendingThenDecided() {
    assertThat(at(9).shownFor("r1")).isEmpty();
    assertThat(at(10).shownFor("r1"))
        .extracting(Approval::state)
        .containsExactly(Approval.State.PENDING);
    assertThat(at(20).shownFor("r1")).containsExactly(APPROVAL);
  }

  @Test
  void anotherRunsApprovalShowsOnlyOnceItIsDecided() {
    assertThat(at(19).shownFor("r2")).isEmpty();
    assertThat(at(20).shownFor("r2")).containsExactly(APPROVAL);
  }

  @Test
  void theDecisionBringsItsPolicyAndItsRulings() {
    assertThat(at(19).policyVersion(4)).isEqualTo(3);
    assertThat(at(19).rulings(List.of(RULING))).isEmpty();
    assertThat(at(20).policyVersion(4)).isEqualTo(4);
    assertThat(at(20).rulings(List.of(RULING))).containsExactly(RULING);
  }

  private static ApprovalHistory at(int second) {
    return new ApprovalHistory(List.of(APPROVAL), Instant.ofEpochSecond(second));
  }
}
