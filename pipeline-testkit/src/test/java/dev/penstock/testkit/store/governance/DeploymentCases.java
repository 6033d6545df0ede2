package dev.penstock.testkit.store.governance;

import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Deployment;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Cases for deploying pipelines to the store. */
public abstract class DeploymentCases extends StoreTestBase {
  @Test
  void deployingIsVersionedAndSafeToRepeat() throws Exception {
    assertThat(store.deployments().diff(orders().build())).containsExactly("it is not deployed");
    together(4, i -> deploy(orders()));
    Definition.Builder changed = orders().version("2").input(Input.of("raw")).cron("0 2 * * *");

    assertThat(store.deployments().diff(orders().build())).isEmpty();
    assertThat(store.deployments().diff(changed.build()))
        .containsExactlyInAnyOrder(
            "version: (none) -> 2",
            "inputs[raw]: added",
            "schedule.type: external -> cron",
            "schedule.expression: (none) -> 0 2 * * *");
    assertThat(deploy(changed).get(0).revision()).isEqualTo(2);
    assertThat(actions("orders")).containsExactly("pipeline.deployed", "pipeline.deployed");
    assertThat(store.deployments().history("orders", 5))
        .extracting(Deployment::revision)
        .containsExactly(2, 1);
  }

  @Test
  void aSecondProducerIsRefusedAndNothingBesideItIsDeployed() {
    deploy(orders());
    Definition.Builder rival = pipeline("rival").output(daily(ASSET));

    assertThatThrownBy(() -> deploy(pipeline("innocent"), rival))
        .hasMessageStartingWith("Cannot publish gold.orders from rival: it is produced by orders.");
    assertThatThrownBy(() -> run(rival, 3, writes(GOOD)))
        .hasMessageContaining("it is produced by orders");
    assertThatThrownBy(
            () -> deploy(pipeline("a").output(daily("x")), pipeline("b").output(daily("x"))))
        .hasMessageContaining("x is produced by a");

    assertThat(store.deployments().list()).hasSize(1);
    assertExit(run(orders(), 3, writes(GOOD)), ExitCode.OK);
  }

  @Test
  void cyclesAreRefused() {
    deploy(link("a", "z", "x"), link("b", "x", "y"), link("bystander", "y", "w"));

    assertThatThrownBy(() -> deploy(link("c", "y", "z")))
        .hasMessage(
            "Cannot deploy a cycle: a reads from c reads from b reads from a. Remove one of those inputs.");
    assertThatThrownBy(() -> deploy(link("self", "s", "s"))).hasMessageContaining("missing: skip");
    deploy(
        pipeline("self")
            .input(Input.of("s").lastPartitions(2).onMissing(OnMissing.SKIP))
            .output(daily("s")));
  }

  @Test
  void anAssetWithConsumersIsDeprecatedBeforeItIsRemoved() {
    fixture.setTime(NOON);
    store.policies().apply("deprecation: {notice: P7D}", "a week");
    deploy(orders(), link("report", ASSET, "report"));

    assertThatThrownBy(() -> deploy(pipeline("orders")))
        .hasMessageContaining(
            "gold.orders would no longer be produced, and is read by report. First: pipeline assets deprecate");
    assertThatThrownBy(() -> store.deployments().undeploy("orders", "gone"))
        .hasMessageContaining("deprecation:");
    store.assets().addConsumer(ASSET, "board", "finance");
    store.assets().deprecate(ASSET, "use gold.sales");
    assertThatThrownBy(() -> deploy(link("late", ASSET, "late")))
        .hasMessageContaining("takes no new readers");
    assertThatThrownBy(() -> deploy(pipeline("orders")))
        .hasMessageContaining(
            "is read by board, report. Its notice runs until 2026-07-17T12:00:00Z.");
    fixture.setTime(NOON.plus(Duration.ofDays(7)));
    store.deployments().undeploy("report", "unread");
    store.deployments().undeploy("orders", "gone");
    store.deployments().undeploy("orders", "gone");

    assertThat(store.deployments().list()).isEmpty();
    assertThat(actions("orders")).containsOnlyOnce("pipeline.undeployed");
  }

  @Test
  void aChangeThatIsApprovedForItsDeploymentAlsoRuns() throws IOException {
    Definition.Builder wider =
        pipeline("orders")
            .output(
                daily(ASSET).contractText(Files.readString(contract()) + "      - name: extra\n"));
    deploy(wider);
    run(wider, 1, writes("id,note,extra\n1,a,b\n"));
    assertThat(store.deployments().validate(List.of(checked().build())))
        .extracting(PolicyDecision::outcome)
        .containsExactly(PolicyDecision.Outcome.NEEDS_APPROVAL);
    assertThat(store.approvals().list(5)).isEmpty();

    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(() -> deploy(checked()))
          .isInstanceOfSatisfying(
              PipelineException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.WAITING));
    }
    assertThat(store.approvals().list(5)).hasSize(1);
    as("bo").approve("orders", "announced");

    assertThat(deploy(checked()).get(0).decisions())
        .extracting(PolicyDecision::outcome)
        .containsExactly(PolicyDecision.Outcome.APPROVED);
    assertExit(run(checked(), 2, writes(GOOD)), ExitCode.OK);
  }

  @Test
  void anotherStoreHoldsAPromotedDefinitionAgainstItsOwnPolicy() throws IOException {
    ControlPlane production = closing(closing(newStore("production")).connect());
    production.policies().apply("required_fields: {fields: [version]}", "releases only");

    assertThatThrownBy(
            () -> production.deployments().deploy(List.of(deploy(checked()).get(0).definition())))
        .hasMessageContaining("'version' is required");
    Deployment staged = deploy(checked().version("1")).get(0);
    assertThat(
            production.deployments().deploy(List.of(staged.definition())).get(0).definitionDigest())
        .isEqualTo(staged.definitionDigest());
  }

  private static Definition.Builder link(String name, String input, String output) {
    return pipeline(name).input(Input.of(input)).output(daily(output));
  }
}
