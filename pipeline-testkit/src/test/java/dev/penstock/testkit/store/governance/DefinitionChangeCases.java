package dev.penstock.testkit.store.governance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Cases for changes to a definition or its contract that need an approval under the policy. */
public abstract class DefinitionChangeCases extends StoreTestBase {
  @Test
  void aGateIsNotGotRoundWithItsContractLeftAsItIs() {
    deploy(checked());
    assertThat(run(checked().reportOnlyGate(), 1, writes(REPEATED)).summary())
        .contains("has the gate of gold.orders only report");

    deploy(checked().requiresQualityGate());
    Output output = daily(ASSET).contract(contract());
    for (Output evading :
        List.of(output.nullValues("1"), output.checkedElsewhere("soda"), output.format("jsonl"))) {
      assertExit(
          run(pipeline("orders").requiresQualityGate().output(evading), 2, writes(GOOD)),
          ExitCode.WAITING);
    }
  }

  @Test
  void undeployingDoesNotClearTheWayForAWeakening() {
    deploy(checked().dataClassification(Classification.CONFIDENTIAL));
    store.deployments().undeploy("orders", "for a moment");

    assertThatThrownBy(() -> deploy(checked())).hasMessageContaining("lowers data_classification");
  }

  @Test
  void theApprovalOfAWeakeningEndsWhenThatIsUndone() {
    Definition.Builder strict = checked().dataClassification(Classification.RESTRICTED);
    deploy(strict);
    assertThatThrownBy(() -> deploy(checked())).hasMessageContaining("lowers data_classification");
    as("bo").approve("orders", "for the trial");
    deploy(checked());

    deploy(checked().dataClassification(Classification.CONFIDENTIAL));
    deploy(strict);

    assertThatThrownBy(() -> deploy(checked())).hasMessageContaining("lowers data_classification");
  }

  @Test
  void aDefinitionCannotGiveUpWhatItWasPublishedOrDeployedUnder() {
    run(
        checked().dataClassification(Classification.RESTRICTED).closedAfter(Duration.ofDays(3_650)),
        3,
        writes(GOOD));

    RunResult lowered = run(checked(), 4, writes(GOOD));

    assertExit(lowered, ExitCode.WAITING);
    assertThat(lowered.summary())
        .contains(
            "waiting for approval",
            "lowers data_classification from restricted to internal, loosens closed_after");
    store
        .deployments()
        .deploy(List.of(pipeline("other").maxBackfillDaysWithoutApproval(7).build()));
    assertThat(run(pipeline("other").maxBackfillDaysWithoutApproval(8), 4, run -> {}).summary())
        .contains("loosens max_backfill_days_without_approval");
    assertExit(run(pipeline("other").maxBackfillDaysWithoutApproval(6), 4, run -> {}), ExitCode.OK);
    assertThat(store.approvals().list(1).get(0).state()).isEqualTo(Approval.State.WITHDRAWN);
  }

  @Test
  void aBreakingSchemaChangeWaitsForOneApproval() throws IOException {
    String contract = Files.readString(contract());
    run(checked(), 1, writes(GOOD));
    Definition.Builder wider =
        pipeline("orders").output(daily(ASSET).contractText(contract + "      - name: extra\n"));
    assertExit(run(wider, 2, writes("id,note,extra\n1,a,b\n")), ExitCode.OK);

    RunResult third = run(checked(), 3, writes(GOOD));
    RunResult fourth = run(checked(), 4, writes(GOOD));
    assertExit(third, ExitCode.WAITING);
    assertThat(third.wasExecuted()).isFalse();
    assertThat(third.summary())
        .contains(
            "schema_change: The contract of gold.orders would break readers (extra: the property is gone)");
    Approval approval = as("bo").approve(third.run().runId(), "nobody reads it");

    RunRecord done = run(checked(), 4, writes(GOOD)).run();
    assertThat(done.runId()).isEqualTo(fourth.run().runId());
    assertThat(done.decisions())
        .extracting(PolicyDecision::outcome, PolicyDecision::approvalId)
        .containsExactly(tuple(PolicyDecision.Outcome.APPROVED, Optional.of(approval.id())));
    assertThat(run(orders(), 5, writes(GOOD)).summary()).contains("the contract is gone");
  }

  @Test
  void aRuleThatDemandsLessBreaksReadersOnlyWhereAGateIsDemanded() throws IOException {
    String loose =
        Files.readString(contract()).replace("{name: id, primaryKey: true}", "{name: id}");
    for (Classification level : List.of(Classification.INTERNAL, Classification.CONFIDENTIAL)) {
      String name = level.name();
      run(
          pipeline(name).dataClassification(level).output(daily(name).contract(contract())),
          1,
          writes(GOOD));
      assertExit(
          run(
              pipeline(name).dataClassification(level).output(daily(name).contractText(loose)),
              2,
              writes(REPEATED)),
          level == Classification.INTERNAL ? ExitCode.OK : ExitCode.WAITING);
    }
  }
}
